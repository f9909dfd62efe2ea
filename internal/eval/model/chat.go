package model

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/action"
)

// maxRecalled bounds an earlier reply, so that a rambling one does not crowd out the screens.
const maxRecalled = 3000

// Chat builds one episode's prompts from its observations and actions, and from
// nothing else. Evaluation and export share it, so a model is tested on the prompt
// that it was trained on.
type Chat struct {
	mode    action.Mode
	history int
	task    string
	turns   []exchange
}

// exchange is one observation, and the reply to it once there is one.
type exchange struct {
	heading, screen, imageURL, reply string
}

// NewChat starts a chat that keeps history screens before the current one.
func NewChat(mode action.Mode, history int) *Chat { return &Chat{mode: mode, history: history} }

// Show adds an observation, whose screenshot is at imageURL if the mode has one. It
// returns the prompt for this turn.
func (c *Chat) Show(shown action.Observation, imageURL string) []Message {
	c.task = "Task: " + shown.Instruction + "\n\n"
	turn := exchange{heading: fmt.Sprintf("Turn %d of %d.\n", shown.Turn+1, shown.MaxTurns)}
	if shown.Turn >= shown.MaxTurns {
		turn.heading = "No turns are left. Finish now, with answer or status.\n"
		if strings.Contains(shown.Message, action.TypingIsLeft) {
			turn.heading = ""
		}
	}
	if shown.Message != "" {
		turn.heading += "Message: " + shown.Message + "\n"
	}
	if c.mode != action.CUA {
		turn.screen = "Screen:\n" + shown.Text
	}
	if c.mode.HasScreenshot() {
		if turn.screen != "" {
			turn.screen = strings.TrimSuffix(turn.screen, "\n") + "\n"
		}
		turn.screen += fmt.Sprintf("Screenshot, %d wide and %d high:", shown.Screen.Width, shown.Screen.Height)
		turn.imageURL = imageURL
	}
	c.turns = append(c.turns, turn)
	c.dropOldScreens()
	return c.prompt()
}

func (c *Chat) dropOldScreens() {
	for i := range len(c.turns) - 1 - c.history {
		c.turns[i].screen, c.turns[i].imageURL = "(This screen is no longer shown.)", ""
	}
}

// Shorten returns a shorter prompt for this turn, or nil if only the task and the current
// screen are left. Earlier screens go first, for the rest of the episode; then the oldest turns.
func (c *Chat) Shorten() []Message {
	earlier := len(c.turns) - 1
	switch screens := min(c.history, earlier); {
	case screens > 0:
		c.history = screens * 3 / 4
		c.dropOldScreens()
	case earlier > 0:
		c.turns = c.turns[(earlier+1)/2:]
	default:
		return nil
	}
	return c.prompt()
}

// prompt has no message for an empty reply: some servers refuse an empty one, and a
// stand-in would put our words in the model's mouth. Roles still alternate.
func (c *Chat) prompt() []Message {
	messages := []Message{{Role: "system", Content: systemPrompt(c.mode)}}
	text := c.task
	var parts []Part
	for i, turn := range c.turns {
		text += turn.heading + turn.screen
		if turn.imageURL != "" {
			parts = append(parts, Part{Type: "text", Text: text}, Part{Type: "image_url", Image: &Image{URL: turn.imageURL}})
			text = ""
		}
		if turn.reply == "" && i < len(c.turns)-1 {
			text += "\n\n"
			continue
		}
		shown := Message{Role: "user", Content: text}
		if parts != nil {
			shown.Content = parts
		}
		messages, text, parts = append(messages, shown), "", nil
		if turn.reply != "" {
			messages = append(messages, Message{Role: "assistant", Content: turn.reply})
		}
	}
	return messages
}

// Answer adds the action that followed, as a trajectory stores it. Its reasoning is left
// out, as models' own chat templates do.
func (c *Chat) Answer(stored json.RawMessage) {
	text := action.WithoutReasoning(ReplyText(stored))
	// The action comes last, so it is the end that is kept.
	if runes := []rune(text); len(runes) > maxRecalled {
		text = string(runes[len(runes)-maxRecalled:])
	}
	c.turns[len(c.turns)-1].reply = text
}

// ReplyText returns a stored action as the text of an assistant's message.
func ReplyText(stored json.RawMessage) string {
	var text string
	if json.Unmarshal(stored, &text) != nil {
		return string(stored)
	}
	// Trajectories of 4fdcdc2 have these notes, which no model wrote.
	for _, note := range []string{"(cut off at the token limit)", "(an empty reply)"} {
		text = strings.TrimSuffix(text, note)
	}
	return strings.TrimSpace(text)
}
