package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// pageSwitcher makes the bar's title a drop-down of the destinations.
func pageSwitcher() choice[func(*painter, *bars)] {
	rules := func(ui *shop.Interface) { hideInMenu(ui, shop.Wishlist, shop.Orders, shop.Cart) }
	return choice[func(*painter, *bars)]{traits{name: "page-switcher", unseen: true, extra: extra{percent: 10}, rules: rules}, func(p *painter, b *bars) {
		current := "Browsing"
		for _, d := range p.destinations() {
			if d.screen == p.State.Page.Screen {
				current = d.label
			}
		}
		title := described("Switch page: "+current, aligned(wire.Start, p.button(IDMenu, current, show(menuPanel), 36)))
		title.Kind, title.Fill, title.Border, title.Ink, title.Pad, title.Size = wire.Select, 0, p.onBar, p.onBar, inset, p.size(regular+1)
		b.title = p.fitted(0, trailing(p.symbol(chevronDownIcon(), p.onBar), 16, title))
		p.sheet(menuPanel, "Switch page", centred, func(content, _ *stack) { p.addDestinationRows(content, touchSize) })
	}}
}
