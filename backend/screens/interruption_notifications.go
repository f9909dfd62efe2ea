package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// notificationRequest drops from the top, with two answers.
func notificationRequest() choice[interruption] {
	t := interrupting(traits{name: "notifications"}, shop.Popup{}, shop.Home, shop.Results, shop.Product)
	return choice[interruption]{t, func(p *painter, screen *wire.Screen) {
		s := newStack(16, 16, cardWidth-32, 4)
		p.addMessage(s, wire.Start, "Stay in the loop", "May we tell you when a parcel is on its way?")
		s.row(16, p.eitherOrder(p.outlined(p.button(IDPopupDismiss, "Don't allow", dismiss(), 40)), p.button(IDPopupAccept, "Allow", dismiss(), 40))...)
		screen.Overlay, screen.Back = p.dialog(s), dismiss().String()
		screen.Overlay.Box[1] = gap + 6*p.draw("dialog place", 8)
	}}
}
