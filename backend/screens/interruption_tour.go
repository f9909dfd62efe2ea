package screens

import (
	"fmt"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// tour has pages that must all be turned.
func tour() choice[interruption] {
	const pages = 3
	t := interrupting(traits{name: "tour", unseen: true}, shop.Popup{Pages: pages}, shop.Home)
	return choice[interruption]{t, func(p *painter, screen *wire.Screen) {
		page := [pages]struct {
			mark               icon
			title, words, next string
		}{
			{lensIcon(), "Find it fast", "Search by name, brand or kind of product.", "Next"},
			{heartIcon(), "Keep it for later", "What you save waits for you until you want it.", "Next"},
			{truckIcon(), "Follow your parcel", "Everything that you have bought is in one place.", "Got it"},
		}[p.State.PopupPage]
		s := p.inDialog()
		s.row(inset, drawing(p.symbol(page.mark, p.accent), wire.Box{3: 72}))
		p.addMessage(s, wire.Center, page.title, page.words)
		s.row(20, p.text("", fmt.Sprintf("%d of %d", p.State.PopupPage+1, pages), regular, p.faint), wide(110, p.button(IDPopupDismiss, page.next, dismiss(), 40)))
		screen.Overlay = p.dialog(s)
	}}
}
