package expert

import (
	"cmp"
	"fmt"
	"math"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// place is a node, with its distance from the top of the list if it scrolls in that.
type place struct {
	node   *wire.Node
	listed bool
	top    int
}

func (at place) bottom() int { return at.top + at.node.Box[3] }

// places visits a node and all below it in reading order, until visit returns false.
func (at place) places(visit func(place) bool) bool {
	if !visit(at) {
		return false
	}
	for i := range at.node.Children {
		child := place{node: &at.node.Children[i], listed: at.listed || at.node.Kind == wire.Scroll}
		if child.listed {
			child.top = at.top + child.node.Box[1]
		}
		if !child.places(visit) {
			return false
		}
	}
	return true
}

// matches returns the wanted places, at or below this one.
func (at place) matches(wanted func(*wire.Node) bool) (found []place) {
	at.places(func(p place) bool {
		if wanted(p.node) {
			found = append(found, p)
		}
		return true
	})
	return found
}

// front is the layer that takes input.
func (p *Position) front() place { return place{node: cmp.Or(p.Screen().Overlay, &p.Screen().Root)} }

func (p *Position) list() *wire.Node {
	bands := p.Screen().Root.Children
	for i := range bands {
		if bands[i].Kind == wire.Scroll {
			return &bands[i]
		}
	}
	return &wire.Node{}
}

// overflow is how far a list can be scrolled.
func overflow(list *wire.Node) (end int) {
	for i := range list.Children {
		box := list.Children[i].Box
		end = max(end, box[1]+box[3]-list.Box[3])
	}
	return end
}

// Reach finds a step's element on the screen, and the scrolls that bring all of it into view.
func (p *Position) Reach(step Step) (Step, error) { return p.reach(step, true) }

func (p *Position) reach(step Step, named bool) (Step, error) {
	if step.Op.Verb == "" || !named && p.Offset == 0 && !mayNeedScrolling(step.Op, p.Session.State.Page.Screen) {
		return step, nil
	}
	found := p.front().matches(step.isFor())
	if len(found) == 0 {
		return step, fmt.Errorf("the %s screen has no control to %s %s", p.Screen().Name, step.Move, step.Op)
	}
	at := found[0]
	bottom := at.bottom()
	if step.Move == Look {
		// A card is read from its title to its foot, where its price and its stock are.
		card := found[len(found)-1]
		at, bottom = card.matches(func(n *wire.Node) bool { return n.ID == screens.IDTitle })[0], card.bottom()
	}
	if at.listed {
		step.Scrolls = p.scrollsTo(at.top, bottom)
	}
	if named {
		step.ID = at.node.ID
		// An id that is shared, or belongs to a list, does not name the control alone.
		if step.Move != Type && (at.listed || len(p.front().matches(func(n *wire.Node) bool { return n.ID == step.ID })) > 1) {
			step.Label = cmp.Or(at.node.Description, at.node.Text)
		}
	}
	return step, nil
}

// isFor recognises the node that a step is for.
func (s Step) isFor() func(*wire.Node) bool {
	op := s.Op.String()
	switch s.Move {
	case Look:
		return func(n *wire.Node) bool {
			return n.ID == screens.IDItem && len(place{node: n}.matches(func(child *wire.Node) bool { return child.Tap == op })) > 0
		}
	case Type:
		return func(n *wire.Node) bool { return n.Submit == op }
	default:
		// A card may open its product too, but only the title can be named.
		return func(n *wire.Node) bool {
			return n.Tap == op && isNamed(n) && (s.Op.Verb != shop.Open || n.ID != screens.IDItem)
		}
	}
}

func isNamed(n *wire.Node) bool { return n.ID != "" && (n.Text != "" || n.Description != "") }

// scrollsTo counts the scrolls until a part of the list is in view: down if positive.
func (p *Position) scrollsTo(top, bottom int) (scrolls int) {
	list, offset := p.list(), p.Offset
	for ; top < offset; scrolls-- {
		offset = p.scrolled(offset, false)
	}
	for end := overflow(list); scrolls >= 0 && offset < end && bottom > offset+list.Box[3]; scrolls++ {
		offset = p.scrolled(offset, true)
	}
	return scrolls
}

// scrolled returns the offset after one scroll. A front end measures the swipe in
// its own pixels, and a unit more or less can decide whether another is needed.
func (p *Position) scrolled(offset int, down bool) int {
	list := p.list()
	stride := list.Box[3] * api.ScrollPercent / 100
	if p.scale > 0 {
		height := pixels(list.Box[1]+list.Box[3], p.scale) - pixels(list.Box[1], p.scale)
		stride = max(1, int(math.Round(float64(height*api.ScrollPercent/100)/p.scale)))
	}
	if down {
		return min(offset+stride, overflow(list))
	}
	return max(offset-stride, 0)
}

func pixels(units int, scale float64) int { return int(math.Round(float64(units) * scale)) }

// Choices returns a step for each control that is in view, and each way that the list can be scrolled.
// Those that type have no Text.
func (p *Position) Choices() (steps []Step) {
	for _, at := range p.front().matches(func(n *wire.Node) bool { return n.Submit != "" || n.Tap != "" && isNamed(n) }) {
		step := Step{Move: Tap, ID: at.node.ID, Label: cmp.Or(at.node.Description, at.node.Text), Op: shop.ParseOp(at.node.Tap)}
		if at.node.Submit != "" {
			step = Step{Move: Type, ID: at.node.ID, Op: shop.ParseOp(at.node.Submit)}
		}
		if !at.listed || p.scrollsTo(at.top, at.bottom()) == 0 {
			steps = append(steps, step)
		}
	}
	for _, scrolls := range []int{1, -1} {
		if !p.Session.State.Popup && p.scrolled(p.Offset, scrolls > 0) != p.Offset {
			steps = append(steps, Step{Move: Look, Scrolls: scrolls})
		}
	}
	return steps
}
