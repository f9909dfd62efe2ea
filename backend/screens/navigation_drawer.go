package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// drawer slides in from one side. Most such shops leave the cart in the bar.
func drawer() choice[func(*painter, *bars)] {
	hidesCart := func(ui *shop.Interface) bool { return ui.Draw("cart in the drawer", 3) == 0 }
	rules := func(ui *shop.Interface) {
		if hidesCart(ui) {
			hideInMenu(ui, shop.Wishlist, shop.Orders, shop.Cart)
		} else {
			hideInMenu(ui, shop.Wishlist, shop.Orders)
		}
	}
	return choice[func(*painter, *bars)]{traits{name: "drawer", extra: extra{percent: 10}, rules: rules}, func(p *painter, b *bars) {
		if !hidesCart(&p.Setup.UI) {
			b.end = append(b.end, p.barIcon(p.cartDestination()))
		}
		opener, side := p.iconButton(IDMenu, "Menu", menuIcon(), p.onBar, show(menuPanel)), fromLeft
		if p.draw("drawer side", 3) == 0 {
			b.end, side = append(b.end, opener), fromRight
		} else {
			b.start = append(b.start, opener)
		}
		p.sheet(menuPanel, p.shopName, side, func(content, foot *stack) {
			air := inset + 2*p.draw("greeting height", 8)
			greeting := newStack(inset, air, content.width-2*inset, 2)
			greeting.row(0, bold(p.text("", "Welcome back", large, p.ink)))
			greeting.row(air, p.text("", "What are you shopping for?", regular-1, p.faint))
			card := p.cardOf(greeting)
			card.Fill = p.tint
			content.row(inset, card)
			p.addDestinationRows(content, 46+2*p.draw("row height", 4))
			foot.row(inset, aligned(wire.Center, p.text("", freeShipping(), regular-1, p.faint)))
		})
	}}
}
