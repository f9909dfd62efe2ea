package tasks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// plan is a route being built: its steps, and the session that each starts
// from. After its first failure it takes no more.
type plan struct {
	session shop.Session
	steps   []Step
	before  []shop.Session
	err     error
}

func (p *plan) dismiss() {
	if p.session.State.Popup {
		p.tap(shop.Op{Verb: shop.Dismiss})
	}
}

func (p *plan) tap(op shop.Op) { p.do(Step{Move: Tap, Op: op}) }

func (p *plan) submit(verb shop.Verb, text string) {
	p.do(Step{Move: Type, Op: shop.Op{Verb: verb}, Text: text})
}

func (p *plan) look(sku string) {
	p.do(Step{Move: Look, ID: screens.IDTitle, Label: p.session.Catalog.Product(sku).Title})
}

func (p *plan) do(step Step) {
	if p.err != nil {
		return
	}
	p.steps, p.before = append(p.steps, step), append(p.before, p.session)
	if step.Op.Verb == "" {
		return
	}
	// The record is not needed, and copying it at every step is slow.
	p.session.Events = nil
	p.session = p.session.Do(step.Op, step.Text)
	if p.session.Last().Refused {
		p.err = fmt.Errorf("the %s screen does not offer %s", p.session.State.Page.Screen, step.Op)
		return
	}
	p.dismiss()
}

// walk finds each step's control on the real screens, and the scrolls that reach it.
func (p *plan) walk() ([]Step, error) {
	var view viewport
	for i := 0; i < len(p.steps) && p.err == nil; i++ {
		p.find(&view, i)
	}
	return p.steps, p.err
}

// turns counts what walk would, or stops at some count above limit. Drawing screens is most
// of the cost of a task, so it draws none for the bars, which never scroll.
func (p *plan) turns(limit int) (int, error) {
	var view viewport
	for i := 0; i < len(p.steps) && p.err == nil && Turns(p.steps) <= limit; i++ {
		if verb := p.steps[i].Op.Verb; verb == shop.Go || verb == shop.Submit {
			view = viewport{}
		} else {
			p.find(&view, i)
		}
	}
	return Turns(p.steps), p.err
}

func (p *plan) find(view *viewport, i int) {
	if step := &p.steps[i]; step.Move == Look || step.Op.Verb != "" {
		p.err = view.reach(step, screens.Render(p.before[i]))
	}
}

// viewport is how far the list of a page has been scrolled.
type viewport struct {
	key    string
	offset int
}

func (v *viewport) reach(step *Step, screen wire.Screen) error {
	if screen.Key != v.key {
		*v = viewport{key: screen.Key}
	}
	root := cmp.Or(screen.Overlay, &screen.Root)
	at, found := locate(root, step.aim())
	if !found {
		return fmt.Errorf("the %s screen has no control to %s %s%s", screen.Name, step.Move, step.Op, step.Label)
	}
	step.Scrolls = v.scrollTo(at)
	if step.Move == Look {
		return nil
	}
	step.ID = at.node.ID
	// An id that is shared, or belongs to a list, does not name the control alone.
	if _, shared := locate(root, func(n *wire.Node) bool { return n.ID == step.ID && n != at.node }); shared || step.Move == Tap && at.list != nil {
		step.Label = cmp.Or(at.node.Description, at.node.Text)
	}
	return nil
}

// aim recognises the node that a step is for.
func (s Step) aim() func(*wire.Node) bool {
	op := s.Op.String()
	switch s.Move {
	case Look:
		// The whole card must be in view, with its price and its stock.
		return func(n *wire.Node) bool {
			return n.ID == screens.IDItem && slices.ContainsFunc(n.Children, func(child wire.Node) bool { return child.Text == s.Label })
		}
	case Type:
		return func(n *wire.Node) bool { return n.Submit == op }
	default:
		// A card and its picture may open a product too, but only its title can be named.
		return func(n *wire.Node) bool { return n.Tap == op && (s.Op.Verb != shop.Open || n.ID == screens.IDTitle) }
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
func (v *viewport) scrollTo(at place) (scrolls int) {
	if at.list == nil {
		return 0
	}
	height, end := at.list.Box[3], 0
	for _, child := range at.list.Children {
		end = max(end, child.Box[1]+child.Box[3]-height)
	}
	stride := height * api.ScrollPercent / 100
	for v.offset = min(v.offset, end); at.top < v.offset; scrolls-- {
		v.offset = max(v.offset-stride, 0)
	}
	for ; scrolls >= 0 && v.offset < end && at.top+at.node.Box[3] > v.offset+height; scrolls++ {
		v.offset = min(v.offset+stride, end)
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
