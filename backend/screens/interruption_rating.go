package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// ratingRequest is closed by a faint link, or by a tap beside it.
func ratingRequest() choice[interruption] {
	t := interrupting(traits{name: "rating"}, shop.Popup{}, shop.Results, shop.Product, shop.Cart)
	return choice[interruption]{t, func(p *painter, screen *wire.Screen) {
		s := p.inDialog()
		s.row(inset, drawing(p.logo(p.accent, p.card), wire.Box{3: 48}))
		p.addMessage(s, wire.Center, "Enjoying the app?", "A rating in your app store helps others to find "+p.shopName+".")
		s.row(gap, aligned(wire.Center, p.text("", "★ ★ ★ ★ ★", huge+4, p.star)))
		later := p.link(IDPopupDismiss, [...]string{"Not now", "Maybe later", "No, thanks"}[p.draw("refusal", 3)], dismiss())
		later.Ink, later.Box[3] = p.faint, touchSize
		s.row(inset, later)
		screen.Overlay, screen.Back, screen.Outside = p.dialog(s), dismiss().String(), dismiss().String()
	}}
}
