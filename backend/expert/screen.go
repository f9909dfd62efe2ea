package expert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/uitree"
)

// roundingPixels is the most by which rounded bounds can misplace a list, where the window is not known.
const roundingPixels = 3

// ErrOtherScreen means that the elements are not those of the session's screen.
var ErrOtherScreen = errors.New("the screen is not the session's")

// Locate returns where a session stands on a front end that shows these elements.
func Locate(session shop.Session, shown api.Screen) Position {
	p := Position{Session: session, Outside: shown.Outside}
	// With less than a pixel to a unit, the window says too little to be of use.
	if height := shown.Window.Height(); height >= wire.Height {
		p.scale = float64(height) / wire.Height
	}
	if i := slices.IndexFunc(shown.Elements, func(e uitree.Element) bool { return e.ID() == screens.IDList }); i >= 0 {
		p.Offset = p.offsetOf(shown.Elements[i].Bounds, shown.Elements[i+1:])
	}
	return p
}

// offsetOf goes by the first element of the list that has a label of its own and is not cut off at its top.
func (p *Position) offsetOf(bounds uitree.Rect, elements []uitree.Element) int {
	list := p.list()
	scale := cmp.Or(p.scale, float64(bounds.Height())/float64(list.Box[3]))
	for _, e := range elements {
		if e.Bounds.Top <= bounds.Top || e.Bounds.Top >= bounds.Bottom || e.Text+e.Description == "" {
			continue
		}
		id := e.ID()
		found := place{node: list}.matches(func(n *wire.Node) bool { return n.ID == id && n.Text == e.Text && n.Description == e.Description })
		if len(found) == 1 {
			unscrolled := bounds.Top + pixels(list.Box[1]+found[0].top, scale) - pixels(list.Box[1], scale)
			offset, end := int(math.Round(float64(unscrolled-e.Bounds.Top)/scale)), overflow(list)
			// An estimate that fell just short of the end would have the expert scroll for ever.
			if p.scale == 0 && offset > end/2 && float64(end-offset) <= 1+roundingPixels/scale {
				return end
			}
			return max(0, min(offset, end))
		}
	}
	return 0
}

// Shown returns the screen of an observation's elements, given the one before it.
func Shown(elements []uitree.Element, before api.Screen) api.Screen {
	isOurs := func(e uitree.Element) bool { return strings.HasPrefix(e.ResourceID, wire.Package+":") }
	if len(elements) > 0 && !slices.ContainsFunc(elements, isOurs) {
		return api.Screen{Elements: before.Elements, Outside: true}
	}
	return api.Screen{Elements: elements}
}

// action is the part of AndroidWorld's JSON that the expert uses.
type action struct {
	Type       string `json:"action_type"`
	Index      *int   `json:"index,omitempty"`
	Text       string `json:"text,omitempty"`
	ClearText  bool   `json:"clear_text,omitempty"`
	Direction  string `json:"direction,omitempty"`
	AppName    string `json:"app_name,omitempty"`
	GoalStatus string `json:"goal_status,omitempty"`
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
	case step.Move == Tap:
		a = action{Type: "click"}
	case step.Move == Type:
		a = action{Type: "input_text", Text: step.Text}
	case step.Move == OpenApp:
		a = action{Type: "open_app", AppName: wire.Label}
	case step.Move == Confirm:
		a = action{Type: "needs_confirmation"}
	case step.Move == GiveUp:
		a = action{Type: "failed_to_complete_task"}
	case step.Text != "":
		a = action{Type: "answer", Text: step.Text}
	default:
		a = action{Type: "status", GoalStatus: "complete"}
	}
	if step.Scrolls == 0 && step.Sends() && len(elements) > 0 {
		i := slices.IndexFunc(elements, step.Names)
		if i < 0 {
			return nil, fmt.Errorf("%w: it has no element %s %q", ErrOtherScreen, step.ID, step.Label)
		}
		a.Index = &i
		// An empty field reports its hint as its text.
		if held := elements[i].Text; step.Move == Type && held != "" {
			a.ClearText = len(p.front().matches(func(n *wire.Node) bool { return n.ID == step.ID && n.Hint == held })) == 0
		}
	}
	return json.Marshal(a)
}

// Names reports whether an element is the step's.
func (s Step) Names(e uitree.Element) bool {
	return (s.ID == "" || e.ID() == s.ID) && (s.Label == "" || e.Text == s.Label || e.Description == s.Label)
}
