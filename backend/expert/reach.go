package expert

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// Reach finds a step's element on the screen, and the scrolls that bring all of it into view.
// Where they would load more of an endless list, the step is cut down to them.
func (p *Position) Reach(step Step) (Step, error) { return p.reach(step, true) }

func (p *Position) reach(step Step, named bool) (Step, error) {
	if step.Op.Verb == "" && step.reads == "" ||
		!named && p.Offset == 0 && p.Session.Setup.UI.IsClassic() && p.Session.Setup.Hazards.Seed == 0 && !step.mayNeedScrolling(p.Session.State.Page.Screen) {
		return step, nil
	}
	found := p.front().matches(step.isFor())
	if step.Move == Look && step.reads == "" {
		found = slices.DeleteFunc(found, func(at place) bool { return at.in[sideways] != nil })
	}
	if len(found) == 0 {
		return p.withoutControl(step)
	}
	var at place
	if step.Move == Look {
		at, step.Scrolls = p.toRead(step, found)
	} else {
		at = slices.MinFunc(found, func(a, b place) int {
			return cmp.Compare(Scrolls([]Step{p.to(a, step)}), Scrolls([]Step{p.to(b, step)}))
		})
		step = p.to(at, step)
	}
	if list := at.in[upright]; step.Scrolls > 0 && list.node.More != "" && step.Scrolls >= p.scrollsToEnd(list) {
		return Step{Move: Look, Scrolls: step.Scrolls, Op: shop.ParseOp(list.node.More), aim: step.aim}, nil
	}
	if named {
		step = p.name(step, at)
	}
	return step, nil
}

// withoutControl is for an operation that the Back key or the end of a list sends.
func (p *Position) withoutControl(step Step) (Step, error) {
	switch list, op := p.list(), step.Op.String(); {
	case step.Move == Tap && list != nil && list.node.More == op:
		return Step{Move: Look, Scrolls: p.scrollsToEnd(list), Op: step.Op, aim: step.aim}, nil
	case step.Move == Tap && p.Screen().Back == op:
		step.Move = PressBack
		return step, nil
	default:
		return step, fmt.Errorf("the %s screen has no control to %s %s%s", p.Screen().Name, step.Move, step.Op, step.reads)
	}
}

// More returns the operation that the end of an endless list sends, or the zero Op.
func (p *Position) More() shop.Op {
	if list := p.list(); list != nil {
		return shop.ParseOp(list.node.More)
	}
	return shop.Op{}
}

func (p *Position) scrollsToEnd(list *place) int {
	end := list.node.Overflow() + list.length()
	return max(1, p.scrollsTo(list, end-1, end))
}

// to gives a step the scrolls that lead to a control, and the texts that a form's button sends.
func (p *Position) to(at place, step Step) Step {
	if list := at.in[upright]; list != nil {
		from, to := at.span(upright)
		step.Scrolls = p.scrollsTo(list, from, to)
	}
	if strip := at.in[sideways]; strip != nil {
		from, to := at.span(sideways)
		step.Strip, step.Across = strip.node.Name, p.scrollsTo(strip, from, to)
	}
	if step.Move == Tap && at.node.Sends != nil {
		texts := make([]string, len(at.node.Sends))
		for i, name := range at.node.Sends {
			texts[i] = p.textOf(name)
		}
		step.Text = wire.JoinFields(texts...)
	}
	return step
}

func (p *Position) field(name string) *place {
	return p.front().first(func(n *wire.Node) bool { return n.Kind == wire.Field && n.Name == name })
}

// textOf returns what a field holds on the front end.
func (p *Position) textOf(name string) string {
	text, edited := p.edited[name]
	if field := p.field(name); !edited && field != nil {
		return field.node.Text
	}
	return text
}

// toRead returns the node that names what a Look is for, and the scrolls until that has been read.
func (p *Position) toRead(step Step, found []place) (at place, scrolls int) {
	at, last := found[0], found[len(found)-1]
	if step.reads == "" {
		// A card is read from its title to its foot, where its price and its stock are.
		at = *last.first(func(n *wire.Node) bool { return n.ID == screens.IDTitle })
	}
	if at.in[upright] == nil || last.in[upright] == nil {
		return at, 0
	}
	from, _ := at.span(upright)
	_, to := last.span(upright)
	return at, p.scrollsTo(at.in[upright], from, to)
}

// isFor recognises the node that a step is for.
func (s Step) isFor() func(*wire.Node) bool {
	op := s.Op.String()
	switch {
	case s.reads != "":
		return func(n *wire.Node) bool { return n.ID == s.reads }
	case s.Move == Look:
		return func(n *wire.Node) bool {
			return n.ID == screens.IDItem && place{node: n}.first(func(child *wire.Node) bool { return child.Tap == op }) != nil
		}
	case s.Move == Type:
		return func(n *wire.Node) bool { return n.Submit == op }
	default:
		return func(n *wire.Node) bool { return n.Tap == op && hasLabel(n) }
	}
}

// hasLabel is false for a card, whose description tells only its kind. A child has its operation and its name.
func hasLabel(n *wire.Node) bool {
	for i := range n.Children {
		if n.Children[i].Tap == n.Tap {
			return false
		}
	}
	return n.Text != "" || n.Description != ""
}

// name gives a step what tells its element from the others, once it has been scrolled to.
func (p *Position) name(step Step, at place) Step {
	ui := &p.Session.Setup.UI
	step.ID, step.Label, step.nth = screens.ResourceID(ui, at.node.ID), "", 0
	// An id that is shared, or belongs to a list, does not name the control alone.
	isAlone := ui.IsClassic() && step.ID != "" && at.in[upright] == nil && len(p.front().matches(func(n *wire.Node) bool { return n.ID == step.ID })) == 1
	if step.Move != Type && !isAlone {
		step.Label = cmp.Or(at.node.Description, at.node.Text)
	}
	there := p.moved(step)
	p.front().places(func(other place) bool {
		n := other.node
		if n != at.node && step.fits(n.Text, n.Description, n.Kind == wire.Field, n.Tap != "" || n.Types != "" || n.Kind == wire.Field) &&
			(step.ID == "" || n.ID == at.node.ID) && there.isVisible(other) {
			step.nth++
		}
		return n != at.node
	})
	return step
}

// Choices returns a step for each control that is in view, and each way that the list can be scrolled.
// Those that type have no Text.
func (p *Position) Choices() (steps []Step) {
	for _, at := range p.front().matches(func(n *wire.Node) bool { return n.Submit != "" || n.Tap != "" && hasLabel(n) }) {
		step := Step{Move: Tap, Op: shop.ParseOp(at.node.Tap)}
		if at.node.Submit != "" {
			step = Step{Move: Type, Op: shop.ParseOp(at.node.Submit)}
		}
		if step = p.to(at, step); step.Scrolls == 0 && step.Across == 0 {
			steps = append(steps, p.name(step, at))
		}
	}
	for _, scrolls := range []int{1, -1} {
		if list := p.list(); list != nil && p.scrolled(list, p.Offset, scrolls > 0) != p.Offset {
			steps = append(steps, Step{Move: Look, Scrolls: scrolls})
		}
	}
	return steps
}

// mayNeedScrolling reports whether the step's element can be out of sight on a classic page that is not scrolled.
func (s Step) mayNeedScrolling(on shop.Screen) bool {
	switch s.Op.Verb {
	case shop.Open, shop.QuickAdd, shop.TurnPage, shop.Increase, shop.Decrease, shop.Remove,
		shop.OpenReviews, shop.OpenQuestions, shop.OpenOrder, shop.DeliverTo, shop.Verb(shop.Return), shop.Verb(shop.Exchange), shop.RefundTo:
		return true
	case shop.Wish:
		return on == shop.Wishlist
	case shop.ApplyPromo:
		return s.Op.Arg != ""
	default:
		return s.reads != "" && !slices.Contains([]string{screens.IDSpec, screens.IDStock, screens.IDOption}, s.reads)
	}
}
