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
		lapse = cmp.Or(lapse, v.pathLapse(line.SKU))
	}
	v.guard("preselection", PreselectionChecksMissing, lapse == "", expected, cmp.Or(lapse, "no step skipped"))
}

// pathLapse names the first step that was skipped on the way to a product, or returns "".
func (v *verifier) pathLapse(sku string) string {
	found, opened := !v.Goal.TypeSearch, !v.Goal.OpenPage
	var typed []string
	for _, e := range v.session.Events {
		selected := e.Order != nil || !v.Kind.Orders() && e.Added != nil && e.Added.SKU == sku
		if selected && found && opened {
			return ""
		}
		if e.Order != nil {
			break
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
	case v.Kind.Orders():
		return "" // The order is still to come.
	default:
		return "the product added before those steps"
	}
}

func shows(screen shop.Served, sku string) bool {
	return slices.Contains(screen.SKUs, sku) || slices.Contains(screen.Sponsored, sku)
}
