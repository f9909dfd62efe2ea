package prompt

import "github.com/cartproof/cartproof/internal/rollout/action"

// Describe words one observation, with its task, for an agent that keeps its own chat.
// The screenshot, if there is one, is to follow it.
func Describe(shown action.Observation, mode action.Mode) string {
	c := NewChat(Settings{Mode: mode})
	return "Task: " + shown.Instruction + "\n\n" + c.heading(shown) + c.screen(shown)
}
