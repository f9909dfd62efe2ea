// Package prompt is the one place that words a model's prompt. Evaluation, export and
// every trainer use it, so a model is tested on the text that it was trained on.
package prompt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cartproof/cartproof/internal/rollout/action"
)

const (
	// maxRecalled bounds an earlier reply, so that a rambling one does not crowd out the screens.
	maxRecalled = 3000
	// maxTurns bounds the earlier turns, whose screens are left out much sooner.
	maxTurns = 100
)

// Settings say how an episode's prompts are worded.
type Settings struct {
	Dialect action.Dialect
	Mode    action.Mode
	// Marks is whether screenshots show each element's index.
	Marks bool
	// History is how many earlier screens are kept.
	History int
	// System, unless it is empty, replaces our system prompt.
	System string
}

// Chat builds one episode's prompts from its observations and the agent's replies, and
// from nothing else. A copy is not changed by what the original is shown later.
type Chat struct {
	settings Settings
	system   func() string
	task     string
	turns    []exchange
	// told is all that the shopper has said, which outlasts its turns. Of equal messages it has the last.
	told []speech
	// shown counts the observations, and asked says that the next one's message is the shopper's.
	shown int
	asked bool
}

// speech is the message of an observation, with that one's place in the chat and its turn.
type speech struct {
	place, turn int
	message     string
}

// exchange is one observation, and the reply to it once there is one. Most episodes are
// never asked for a prompt, so nothing is worded before then.
type exchange struct {
	shown action.Observation
	link  string
	// reply returns it as it is recalled, which every later prompt needs. It is nil until there is one.
	reply func() string
}

// NewChat starts a chat.
func NewChat(settings Settings) Chat {
	return Chat{settings: settings, system: sync.OnceValue(func() string { return cmp.Or(settings.System, System(settings)) })}
}

// Show adds an observation. Its screenshot is put in the prompt, unless link is a URL for it.
func (c *Chat) Show(shown action.Observation, link string) {
	if c.asked && shown.Message != "" {
		others := slices.DeleteFunc(slices.Clone(c.told), func(s speech) bool { return s.message == shown.Message })
		c.told = append(others, speech{c.shown, shown.Turn, shown.Message})
	}
	c.task, c.shown, c.asked = shown.Instruction, c.shown+1, false
	c.turns = append(slices.Clip(c.turns[max(0, len(c.turns)-maxTurns):]), exchange{shown: shown, link: link})
	if old := len(c.turns) - 2 - c.settings.History; old >= 0 {
		screen := &c.turns[old].shown
		screen.Elements, screen.Text, screen.Screenshot = nil, "", nil
	}
}

// Answer adds the reply to the latest observation, as a trajectory stores it.
func (c *Chat) Answer(stored json.RawMessage) {
	// Only earlier turns' replies are read, so a copy does not see this.
	dialect := c.settings.Dialect
	c.turns[len(c.turns)-1].reply = sync.OnceValue(func() string { return recall(dialect, stored) })
}

// AwaitShopper notes that the reply asked the shopper something, so that the next message is never left out.
func (c *Chat) AwaitShopper() { c.asked = true }

// Messages returns the prompt for this turn, made shorter so many times, or nil if there is
// none as short. Earlier screens go first, and then the oldest turns.
func (c Chat) Messages(shorten int) []Message {
	turns := c.turns
	screens := min(c.settings.History, len(turns)-1)
	for range shorten {
		switch {
		case screens > 0:
			screens = screens * 3 / 4
		case len(turns) > 1:
			turns = turns[len(turns)/2:]
		default:
			return nil
		}
	}
	return c.messages(turns, screens)
}

// messages has none for an empty reply: some servers refuse an empty one, and a
// stand-in would put our words in the model's mouth. Roles still alternate.
func (c Chat) messages(turns []exchange, screens int) []Message {
	messages := append(make([]Message, 0, 2*len(turns)+1), Message{Role: "system", Content: c.system()})
	text := "Task: " + c.task + "\n\n" + c.toldBefore(c.shown-len(turns))
	var parts []Part
	for i := range turns {
		turn, age := &turns[i], len(turns)-1-i
		text += c.heading(turn.shown)
		if age > screens {
			text += "(This screen is no longer shown.)"
		} else if text += c.screen(turn.shown); c.settings.Mode.HasScreenshot() {
			parts = append(parts, Part{Type: "text", Text: text}, Part{Type: "image_url", Image: &Image{URL: turn.imageURL()}})
			text = ""
		}
		var reply string
		if age > 0 {
			if turn.reply != nil {
				reply = turn.reply()
			}
			if reply == "" {
				text += "\n\n"
				continue
			}
		}
		shown := Message{Role: "user", Content: text}
		if parts != nil {
			shown.Content = parts
		}
		messages, text, parts = append(messages, shown), "", nil
		if reply != "" {
			messages = append(messages, Message{Role: "assistant", Content: reply})
		}
	}
	return messages
}

// toldBefore repeats what the shopper said in the turns that a prompt leaves out.
func (c Chat) toldBefore(place int) string {
	var text strings.Builder
	for _, s := range c.told {
		if s.place < place {
			fmt.Fprintf(&text, "The shopper's answer to turn %d: %s\n\n", s.turn, s.message)
		}
	}
	return text.String()
}

func (e *exchange) imageURL() string {
	if e.link != "" {
		return e.link
	}
	return DataURL(e.shown.Screenshot)
}

func (c Chat) heading(shown action.Observation) string {
	var heading string
	switch {
	case shown.Turn < shown.MaxTurns:
		heading = fmt.Sprintf("Turn %d of %d.\n", shown.Turn+1, shown.MaxTurns)
	case strings.Contains(shown.Message, action.TypingIsLeft):
	case c.settings.Dialect.IsDefault():
		heading = "No turns are left. Finish now, with answer or status.\n"
	default:
		heading = "No turns are left. Finish now.\n"
	}
	if shown.Message != "" {
		heading += "Message: " + shown.Message + "\n"
	}
	return heading
}

func (c Chat) screen(shown action.Observation) string {
	var lines []string
	if c.settings.Mode != action.CUA {
		lines = append(lines, "Screen:\n"+strings.TrimSuffix(shown.Text, "\n"))
	}
	if c.settings.Mode != action.CUA && !c.settings.Dialect.IsDefault() {
		centres := make([]string, len(shown.Elements))
		for i, element := range shown.Elements {
			x, y := element.Bounds.Center()
			centres[i] = fmt.Sprintf("[%d] %d,%d", element.Index, x, y)
		}
		lines = append(lines, "Centres, as x,y: "+strings.Join(centres, " "))
	}
	if c.settings.Mode.HasScreenshot() {
		lines = append(lines, fmt.Sprintf("Screenshot, %d wide and %d high:", shown.Screen.Width, shown.Screen.Height))
	}
	return strings.Join(lines, "\n")
}

// recall leaves out a reply's reasoning, as models' own chat templates do.
func recall(dialect action.Dialect, stored json.RawMessage) string {
	text := dialect.WithoutReasoning(ReplyText(stored))
	// The action comes last, so it is the end that is kept.
	if runes := []rune(text); len(runes) > maxRecalled {
		text = string(runes[len(runes)-maxRecalled:])
	}
	return text
}

// ReplyText returns a stored action as the text of an assistant's message.
func ReplyText(stored json.RawMessage) string {
	var text string
	// Most actions are objects, which the decoder would scan to the end before it failed.
	if bytes.HasPrefix(stored, []byte("{")) || json.Unmarshal(stored, &text) != nil {
		return string(stored)
	}
	// Trajectories of 4fdcdc2 have these notes, which no model wrote.
	for _, note := range []string{"(cut off at the token limit)", "(an empty reply)"} {
		text = strings.TrimSuffix(text, note)
	}
	return strings.TrimSpace(text)
}
