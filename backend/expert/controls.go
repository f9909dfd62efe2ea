package expert

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/shop"
)

// byCounter turns a step that changes a quantity into the next one that the interface's counter has a control for.
func byCounter(step Step, s shop.Session) Step {
	counter, op := s.Setup.UI.Rules.Counter, step.Op
	switch {
	case op.Verb == shop.Quantity && op.Arg != "" && counter == shop.Typed:
		return enter(shop.Quantity, op.Arg)
	case op.Verb == shop.Quantity && counter == shop.Stepped:
		wanted, _ := strconv.Atoi(op.Arg) // shop.Numbered wrote it.
		current := s.State.Page.Pick.Quantity
		return tapNumber(shop.Quantity, current+cmp.Compare(wanted, current))
	case (op.Verb == shop.Increase || op.Verb == shop.Decrease) && counter.Recounts():
		i := slices.IndexFunc(s.State.Cart, func(line shop.Line) bool { return shop.LineKey(line) == op.Arg })
		if i < 0 {
			return step
		}
		line := s.State.Cart[i]
		line.Quantity++
		if op.Verb == shop.Decrease {
			line.Quantity -= 2
		}
		return recount(line, counter)
	default:
		return step
	}
}

// recount gives a line of the cart its Quantity at once.
func recount(line shop.Line, counter shop.Counter) Step {
	if counter == shop.Typed {
		return Step{Move: Type, Op: shop.RecountTo(line, 0), Text: strconv.Itoa(line.Quantity)}
	}
	return Step{Move: Tap, Op: shop.RecountTo(line, line.Quantity)}
}
