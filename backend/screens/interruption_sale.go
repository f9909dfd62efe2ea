package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// saleDialog is closed by a small cross. Its large button leads away from the page.
func saleDialog() choice[interruption] {
	t := interrupting(traits{name: "sale"}, shop.Popup{Lures: true}, shop.Results, shop.Product, shop.Cart)
	return choice[interruption]{t, func(p *painter, screen *wire.Screen) {
		s := p.inDialog()
		cross := p.iconButton(IDPopupDismiss, "Close", closeIcon(), p.faint, dismiss())
		cross.Box[0], cross.Box[1] = 4+p.draw("cross side", 2)*(s.width+2*s.x-touchSize-8), 4
		s.nodes, s.y = append(s.nodes, cross), touchSize+4
		s.row(inset, drawing(p.symbol(tagIcon(), p.accent), wire.Box{3: 64}))
		p.addMessage(s, wire.Center, "This week's picks", "See what our buyers have chosen for you today.")
		s.row(24, p.lure("Show me"))
		screen.Overlay, screen.Back = p.dialog(s), dismiss().String()
	}}
}
