package tasks

import (
	"cmp"
	"fmt"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// scrollPercent is how much of a list's height one scroll action moves it.
const scrollPercent = 70

// walker uses the real screens as a finger would, and notes each step. After its
// first failure it does nothing.
type walker struct {
	session shop.Session
	screen  wire.Screen
	offset  int
	steps   []Step
	err     error
}

func newWalker(s shop.Session) *walker {
	w := &walker{}
	w.arrive(s)
	return w
}

func (w *walker) arrive(s shop.Session) {
	screen := screens.Render(s)
	if screen.Key != w.screen.Key {
		w.offset = 0
	}
	w.session, w.screen = s, screen
	if s.State.Popup {
		w.tap(shop.Op{Verb: shop.Dismiss})
	}
}

func (w *walker) tap(op shop.Op) {
	name := op.String()
	// A card and its picture may open a product too, but only its title can be named.
	w.do(Step{Move: Tap, Op: op}, func(n *wire.Node) bool { return n.Tap == name && (op.Verb != shop.Open || n.ID == screens.IDTitle) })
}

func (w *walker) submit(verb shop.Verb, text string) {
	w.do(Step{Move: Type, Op: shop.Op{Verb: verb}, Text: text}, func(n *wire.Node) bool { return n.Submit == string(verb) })
}

// look brings a product into view: its whole card, where that opens it.
func (w *walker) look(sku string) {
	opens := shop.Op{Verb: shop.Open, Arg: sku}.String()
	step := Step{Move: Look, ID: screens.IDTitle, Label: w.session.Catalog.Product(sku).Title}
	w.do(step, func(n *wire.Node) bool { return n.Tap == opens && (n.ID == screens.IDItem || n.ID == screens.IDTitle) })
}

func (w *walker) do(step Step, wanted func(*wire.Node) bool) {
	if w.err != nil {
		return
	}
	root := &w.screen.Root
	if w.screen.Overlay != nil {
		root = w.screen.Overlay
	}
	at, found := locate(root, wanted)
	if !found {
		w.err = fmt.Errorf("the %s screen has no control to %s %s%s", w.screen.Name, step.Move, step.Op, step.Label)
		return
	}
	if step.ID == "" {
		step.ID = at.node.ID
		// An id that is shared, or belongs to a list, does not name the control alone.
		if _, shared := locate(root, func(n *wire.Node) bool { return n.ID == step.ID && n != at.node }); shared || step.Move == Tap && at.list != nil {
			step.Label = cmp.Or(at.node.Description, at.node.Text)
		}
	}
	step.Scrolls = w.scrollTo(at)
	w.steps = append(w.steps, step)
	if step.Move != Look {
		w.arrive(w.session.Do(step.Op, step.Text))
	}
}

// place is a node, with its distance from the top of the list that it scrolls in, if any.
type place struct {
	node, list *wire.Node
	top        int
}

func locate(n *wire.Node, wanted func(*wire.Node) bool) (place, bool) {
	if !n.Disabled && wanted(n) {
		return place{node: n}, true
	}
	for i := range n.Children {
		child := &n.Children[i]
		at, found := locate(child, wanted)
		if !found {
			continue
		}
		if at.list == nil {
			at.top += child.Box[1]
			if n.Kind == wire.Scroll {
				at.list = n
			}
		}
		return at, true
	}
	return place{}, false
}

// scrollTo counts the scrolls until the node's far edge is in view: down if positive.
func (w *walker) scrollTo(at place) (scrolls int) {
	if at.list == nil {
		return 0
	}
	height, end := at.list.Box[3], 0
	for _, child := range at.list.Children {
		end = max(end, child.Box[1]+child.Box[3]-height)
	}
	stride := height * scrollPercent / 100
	for w.offset = min(w.offset, end); at.top < w.offset; scrolls-- {
		w.offset = max(w.offset-stride, 0)
	}
	for ; scrolls >= 0 && w.offset < end && at.top+at.node.Box[3] > w.offset+height; scrolls++ {
		w.offset = min(w.offset+stride, end)
	}
	return scrolls
}

// Turns counts the actions that steps take, scrolling included. Finishing is not
// one of them: it is allowed after the last turn.
func Turns(steps []Step) int {
	turns := 0
	for _, step := range steps {
		turns += max(step.Scrolls, -step.Scrolls)
		if step.Move == Tap || step.Move == Type || step.Move == Confirm {
			turns++
		}
	}
	return turns
}
