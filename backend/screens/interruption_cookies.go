package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// cookieNotice rises from the foot, and must be answered: the Back key does nothing.
func cookieNotice() choice[interruption] {
	return choice[interruption]{interrupting(traits{name: "cookies"}, shop.Popup{}, shop.Home), func(p *painter, screen *wire.Screen) {
		s := newStack(20, 20, wire.Width-40, 4)
		p.addMessage(s, wire.Start, "Your privacy", "We use cookies to keep the shop running, and to learn which pages are of use to you.")
		answers := p.eitherOrder(p.outlined(p.button(IDPopupDismiss, "Only essential", dismiss(), touchSize)), p.button(IDPopupAccept, "Accept all", dismiss(), touchSize))
		if p.draw("answers are stacked", 2) == 0 {
			s.row(gap, answers[0])
			answers = answers[1:]
		}
		s.row(16+4*p.draw("below the answers", 5), answers...)
		n := group(p.card, wire.Box{0, wire.Height - s.y, wire.Width, s.y}, s.nodes...)
		n.ID = IDPopup
		screen.Overlay = &n
	}}
}
