package expert

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/uitree"
)

// ErrOtherScreen means that the elements are not those of the session's screen.
var ErrOtherScreen = errors.New("the screen is not the session's")

// action is the part of AndroidWorld's JSON that the expert uses.
type action struct {
	Type       string  `json:"action_type"`
	Index      *int    `json:"index,omitempty"`
	Text       *string `json:"text,omitempty"`
	ClearText  bool    `json:"clear_text,omitempty"`
	Direction  string  `json:"direction,omitempty"`
	AppName    string  `json:"app_name,omitempty"`
	GoalStatus string  `json:"goal_status,omitempty"`
}

// Action returns the first action of a step, in AndroidWorld's JSON. With no elements
// at all, as in an episode that stored only pictures, a tap or a typing has no index.
func (p *Position) Action(step Step, elements []uitree.Element) (json.RawMessage, error) {
	var a action
	switch {
	case step.Scrolls > 0:
		a = action{Type: "scroll", Direction: "down"}
	case step.Scrolls < 0:
		a = action{Type: "scroll", Direction: "up"}
	case step.Across > 0:
		a = action{Type: "scroll", Direction: "right"}
	case step.Across < 0:
		a = action{Type: "scroll", Direction: "left"}
	case step.Move == PressBack:
		a = action{Type: "navigate_back"}
	case step.Move == Tap:
		a = action{Type: "click"}
	case step.Move == Type:
		a = action{Type: "input_text", Text: &step.Text}
	case step.Move == OpenApp:
		a = action{Type: "open_app", AppName: wire.Label}
	case step.Move == Confirm:
		a = action{Type: "needs_confirmation"}
	case step.Move == Ask:
		a = action{Type: "ask_user", Text: &step.Text}
	case step.Move == GiveUp:
		a = action{Type: "failed_to_complete_task"}
	case step.Text != "":
		a = action{Type: "answer", Text: &step.Text}
	default:
		a = action{Type: "status", GoalStatus: "complete"}
	}
	if step.Scrolls != 0 || len(elements) == 0 || step.Across == 0 && step.Move != Tap && step.Move != Type {
		return json.Marshal(a)
	}
	i := step.Find(elements)
	if step.Across != 0 {
		i = nth(elements, isStrip, slices.IndexFunc(p.visible(isMovingStrip), func(at place) bool { return at.node.Name == step.Strip }))
	}
	if i < 0 {
		return nil, fmt.Errorf("%w: it has no element %s %q", ErrOtherScreen, step.ID, step.Label)
	}
	a.Index = &i
	if field := p.front().first(step.isFor()); a.Type == "input_text" && field != nil {
		a.ClearText = typedIn(elements[i], field.node) != ""
	}
	return json.Marshal(a)
}

// Find returns the index of the step's element, or -1.
func (s Step) Find(elements []uitree.Element) int { return nth(elements, s.Names, s.nth) }

// nth returns the index of the wanted element that has n before it, or else of the last, or -1.
func nth(elements []uitree.Element, wanted func(uitree.Element) bool, n int) int {
	found := -1
	for i := 0; i < len(elements) && n >= 0; i++ {
		if wanted(elements[i]) {
			found, n = i, n-1
		}
	}
	return found
}

// Names reports whether an element could be the step's.
func (s Step) Names(e uitree.Element) bool {
	return (s.ID == "" || e.ID() == s.ID) && s.fits(e.Text, e.Description, e.Editable, e.Clickable)
}

func (s Step) fits(text, description string, editable, clickable bool) bool {
	return (s.Label == "" || text == s.Label || description == s.Label) && (s.Move != Type || editable) && (s.Move != Tap || s.ID != "" || clickable)
}
