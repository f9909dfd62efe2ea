package expert

import (
	"cmp"
	"strconv"

	"github.com/cartproof/cartproof/backend/shop"
)

// pickQuantity returns the next step towards another quantity on a product's page.
func (c chooser) pickQuantity(units int) Step {
	switch current := c.State.Page.Pick.Quantity; c.Setup.UI.Rules.Counter {
	case shop.Typed:
		return enter(shop.Quantity, strconv.Itoa(units))
	case shop.Stepped:
		return tapNumber(shop.Quantity, current+cmp.Compare(units, current))
	default:
		return tapNumber(shop.Quantity, units)
	}
}

// recount gives a line of the cart its Quantity at once.
func recount(line shop.Line, counter shop.Counter) Step {
	if counter == shop.Typed {
		return Step{Move: Type, Op: shop.RecountTo(line, 0), Text: strconv.Itoa(line.Quantity)}
	}
	return Step{Move: Tap, Op: shop.RecountTo(line, line.Quantity)}
}
