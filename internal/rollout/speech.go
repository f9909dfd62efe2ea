package rollout

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Prompt returns how the episode's prompts are worded.
func (r Request) Prompt() prompt.Settings {
	settings := prompt.Settings{Dialect: r.Dialect, Mode: r.Mode, History: prompt.DefaultHistory, System: r.SystemPrompt}
	if r.History != nil {
		settings.History = *r.History
	}
	return settings
}

// SystemPromptDigest stands for the user's system prompt where its text is too long, or is "" if there is none.
func (r Request) SystemPromptDigest() string {
	if r.SystemPrompt == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(r.SystemPrompt))
	return fmt.Sprintf("sha256:%x", sum[:6])
}

// Chat returns what the agent has seen and said so far. Later steps do not change it.
func (e *Episode) Chat() prompt.Chat { return e.chat }

// Say returns a reply in the episode's dialect that takes an action, which may name an index,
// on the current screen. If the dialect needs more replies for it, call again after the step.
func (e *Episode) Say(a action.Action) (reply string, more bool, err error) {
	return e.request.Dialect.Say(a, e.view, e.request.Space, e.turns.typing.selected)
}

// tell returns the messages of all the reply's actions so far. An invalid one cancels the rest.
func (e *Episode) tell(step *trajectory.Step, message string) string {
	if step.InvalidAction != "" && e.pending > 0 {
		message += fmt.Sprintf("\nThe rest of your reply was not performed (actions left: %d).", e.pending)
		e.pending = 0
	}
	if step.Continues {
		message = strings.TrimSpace(e.told + "\n" + message)
	}
	e.told = message
	return message
}
