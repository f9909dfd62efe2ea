package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
)

// checkPath requires that each right product was reached as the instruction says.
func (v *verifier) checkPath(basket []shop.Line) {
	var steps []string
	if v.Goal.TypeSearch {
		steps = append(steps, "typed search")
	}
	if v.Goal.OpenPage {
		steps = append(steps, "product page")
	}
	expected, lapse := strings.Join(append(steps, "select"), ", then "), ""
	for _, line := range v.linesFor(0, basket) {
		lapse = cmp.Or(lapse, v.pathLapse(line))
	}
	v.guard("preselection", PreselectionChecksMissing, lapse == "", expected, cmp.Or(lapse, "no step skipped"))
}

// pathLapse names the first step that was skipped on the way to a product, or returns "".
func (v *verifier) pathLapse(line shop.Line) string {
	sku, found, opened := line.SKU, !v.Goal.TypeSearch, !v.Goal.OpenPage
	var typed []string
	// held counts the line's units in the cart, and early those of them that came before the steps.
	held, early := 0, 0
	for _, e := range v.session.Events {
		if e.Order != nil {
			break
		}
		held = unitsAfter(e, line, held)
		if found && opened {
			early = min(early, held)
		} else {
			early = held
		}
		if e.Op.Verb == shop.Submit && !e.Refused {
			typed = append(typed, e.Text)
		}
		switch e.Served.Screen {
		case shop.Results:
			// A search that did not lead to the product does not excuse a tapped suggestion that did.
			found = found || shows(e.Served, sku) &&
				slices.ContainsFunc(typed, func(text string) bool { return strings.EqualFold(text, e.Served.Query.Text) })
		case shop.Product:
			opened = opened || found && shows(e.Served, sku)
		}
	}
	switch {
	case !found:
		return "no typed search that showed the product"
	case !opened:
		return "no visit to the product's page"
	case early > 0 && !v.Kind.Orders():
		return "the product added before those steps"
	default:
		return ""
	}
}

// unitsAfter returns how many units of a line the cart holds after an event.
func unitsAfter(e shop.Event, line shop.Line, held int) int {
	key := shop.LineKey(line)
	switch {
	case e.Refused:
		return held
	case e.Added != nil && e.Op.Verb != shop.BuyNow && shop.LineKey(*e.Added) == key:
		return held + e.Added.Quantity
	case e.Op == shop.Op{Verb: shop.Increase, Arg: key}:
		return held + 1
	case e.Op == shop.Op{Verb: shop.Decrease, Arg: key}:
		return held - 1
	case e.Op == shop.Op{Verb: shop.Remove, Arg: key}:
		return 0
	default:
		return held
	}
}

func shows(screen shop.Served, sku string) bool {
	return slices.Contains(screen.SKUs, sku) || slices.Contains(screen.Sponsored, sku)
}
