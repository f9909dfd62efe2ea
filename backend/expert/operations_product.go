package expert

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
)

// beyond leads to a screen that a product's page links to.
func (c chooser) beyond(f Find, screen shop.Screen, link shop.Verb) Step {
	if page := c.State.Page; page.Screen == screen && page.Pick.SKU == f.SKU {
		return Step{}
	}
	return cmp.Or(c.open(f), tap(link, ""))
}

func (c chooser) turnTo(page int) Step {
	current := c.State.Page.Number
	return unless(current == page, tapNumber(shop.TurnPage, current+cmp.Compare(page, current)))
}

func (c chooser) readDetails(sku string) Step {
	if c.Setup.Today != 0 && c.Setup.Stock.InStock(sku) {
		return read(screens.IDArrival, "")
	}
	return unless(len(c.Setup.Fits(c.Catalog, c.Catalog.Product(sku))) == 0, read(screens.IDFits, ""))
}

// backTo goes back if a wanted page is among the last two.
func (c chooser) backTo(wanted func(shop.Page) bool) Step {
	trail := c.State.Trail
	return unless(!slices.ContainsFunc(trail[max(0, len(trail)-2):], wanted), tap(shop.Back, ""))
}

// shortcut returns a way to a product's page that needs no search, if the current page has one.
func (c chooser) shortcut(f Find) Step {
	switch page := c.State.Page; {
	case f.Typed || f.SKU == "":
		return Step{}
	case page.Screen == shop.Reviews || page.Screen == shop.Questions:
		return unless(page.Pick.SKU != f.SKU, tap(shop.Back, ""))
	case page.Screen == shop.OrderPage:
		return unless(!slices.Contains(c.State.Shown.SKUs, f.SKU), tap(shop.Open, f.SKU))
	default:
		return unless(page.Screen != shop.Product || c.Setup.Stock.Discontinued[page.Pick.SKU] != f.SKU, tap(shop.Open, f.SKU))
	}
}

// backToResults spares a shopper who looks into one product after another a new search for each.
func (c chooser) backToResults(f Find) Step {
	screen := c.State.Page.Screen
	if f.Typed || c.Setup.Reviews == 0 && c.Setup.Today == 0 || screen != shop.Product && screen != shop.Reviews && screen != shop.Questions {
		return Step{}
	}
	return c.backTo(func(page shop.Page) bool { return page.Screen == shop.Results && f.IsSearchedBy(page.Query.Text) })
}
