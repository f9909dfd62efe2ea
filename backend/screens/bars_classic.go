package screens

import (
	"strconv"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

const (
	barHeight = 56
	navHeight = 54
)

func (p *painter) topBar() wire.Node {
	page := p.State.Page
	corner := drawing(p.logo(p.onBar, p.bar), wire.Box{12, 15, 26, 26})
	if page.Screen != shop.Home {
		corner = described("Back", drawing(backIcon(p.onBar), wire.Box{2, 6, 44, 44}))
		corner.ID, corner.Tap = IDBack, string(shop.Back)
	}
	search := p.field(IDSearchField, "Search "+p.shopName, shop.Op{Verb: shop.Submit}, 0)
	search.Box, search.Radius, search.Border, search.Pad, search.Size = wire.Box{48, 8, 300, 40}, 20, p.barLine, 16, p.size(regular+1)
	switch page.Screen {
	case shop.Search:
		search.Focused = true
	case shop.Results:
		search = searchButton(search, page.Query.Text, p.ink)
		search.Description = "Search"
	default:
		search = searchButton(search, search.Hint, p.faint)
	}
	return group(p.bar, wire.Box{3: barHeight}, corner, search)
}

// searchButton looks like the field that it opens.
func searchButton(field wire.Node, text string, ink wire.Color) wire.Node {
	field.Kind, field.ID, field.Text, field.Ink = wire.Button, IDSearchBar, text, ink
	field.Hint, field.Submit, field.Tap = "", "", shop.GoTo(shop.Search).String()
	return field
}

func (p *painter) navigation() wire.Node {
	cart := "Cart"
	if n := shop.Units(p.State.Cart); n > 0 {
		cart += " (" + strconv.Itoa(n) + ")"
	}
	tabs := []struct {
		id, label string
		screen    shop.Screen
		icon      icon
	}{
		{IDNavHome, "Home", shop.Home, homeIcon()}, {IDNavWishlist, "Wishlist", shop.Wishlist, heartIcon()},
		{IDNavOrders, "Orders", shop.Orders, parcelIcon()}, {IDNavCart, cart, shop.Cart, cartIcon()},
	}
	width := wire.Width / len(tabs)
	bar := group(p.card, wire.Box{3: navHeight}, p.rule())
	for i, tab := range tabs {
		label := at(wire.Box{0, 31, width, 18}, aligned(wire.Center, p.text("", tab.label, small, p.faint)))
		if tab.screen == p.State.Page.Screen {
			label.Ink, label.Bold = p.accent, true
		}
		n := group(0, wire.Box{i * width, 1, width, navHeight - 1}, drawing(p.symbol(tab.icon, label.Ink), wire.Box{width/2 - 12, 6, 24, 24}), label)
		n.ID, n.Tap, n.Description = tab.id, shop.GoTo(tab.screen).String(), tab.label
		bar.Children = append(bar.Children, n)
	}
	return bar
}
