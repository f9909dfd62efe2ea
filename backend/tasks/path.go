package tasks

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
)

// Path is how a line's product was reached, up to the first order. A step that
// the goal does not ask for counts as taken.
type Path struct {
	// Found is by a typed search, and Opened is its page after that.
	Found, Opened bool
	// Early counts the line's units in the cart that came before those steps.
	Early int
}

// PathTo follows a line through a session's events.
func (g Goal) PathTo(line shop.Line, events []shop.Event) Path {
	if !g.TypeSearch && !g.OpenPage {
		return Path{Found: true, Opened: true}
	}
	sku, found, opened := line.SKU, !g.TypeSearch, !g.OpenPage
	var typed []string
	// held counts the line's units in the cart, and early those of them that came before the steps.
	held, early := 0, 0
	for i := range events {
		e := &events[i]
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
			found = found || shows(&e.Served, sku) &&
				slices.ContainsFunc(typed, func(text string) bool { return strings.EqualFold(text, e.Served.Query.Text) })
		case shop.Product:
			opened = opened || found && shows(&e.Served, sku)
		}
	}
	return Path{Found: found, Opened: opened, Early: early}
}

// Lapse names the first step that was skipped, or returns "".
func (p Path) Lapse(kind Kind) string {
	switch {
	case !p.Found:
		return "no typed search that showed the product"
	case !p.Opened:
		return "no visit to the product's page"
	case p.Early > 0 && !kind.Orders():
		return "the product added before those steps"
	default:
		return ""
	}
}

// unitsAfter returns how many units of a line the cart holds after an event.
func unitsAfter(e *shop.Event, line shop.Line, held int) int {
	if e.Refused || e.Op.Verb == "" {
		return held
	}
	switch key := shop.LineKey(line); {
	case e.Added != nil && e.Op.Verb != shop.BuyNow && shop.LineKey(*e.Added) == key:
		return held + e.Added.Quantity
	case e.Recounted != nil && shop.LineKey(*e.Recounted) == key:
		return e.Recounted.Quantity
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

func shows(screen *shop.Served, sku string) bool {
	return slices.Contains(screen.SKUs, sku) || slices.Contains(screen.Sponsored, sku)
}
