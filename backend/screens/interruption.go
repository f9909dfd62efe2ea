package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/typeface"
	"github.com/cartproof/cartproof/backend/wire"
)

// interruption draws a pop-up, and says what the Back key and a tap beside it do.
type interruption func(*painter, *wire.Screen)

func interruptionsAxis() axis[interruption] {
	return axis[interruption]{"interruptions", []choice[interruption]{
		plainDialog(), {traits: traits{name: "none", weight: 5}},
		saleDialog(), cookieNotice(), ratingRequest(), notificationRequest(), tour(), interstitial(),
	}}
}

// interrupting gives a choice a pop-up on one of the screens.
func interrupting(t traits, popup shop.Popup, screens ...shop.Screen) traits {
	t.extra.turns = max(1, popup.Pages)
	t.rules = func(ui *shop.Interface) {
		ui.Rules.Popup = popup
		ui.Rules.Popup.On = screens[ui.Draw("pop-up screen", len(screens))]
	}
	return t
}

func dismiss() shop.Op { return shop.Op{Verb: shop.Dismiss} }

// lure is a button that closes the pop-up too, but leaves the page.
func (p *painter) lure(text string) wire.Node {
	return p.button(IDPopupOffer, text, shop.Op{Verb: shop.Dismiss, Arg: shop.Lure}, touchSize)
}

// inDialog is a stack for the inside of a dialog.
func (p *painter) inDialog() *stack { return newStack(20, 20, 240+8*p.draw("dialog width", 6), 6) }

// dialog wraps such a stack, near the window's middle.
func (p *painter) dialog(s *stack) *wire.Node {
	width := s.width + 2*s.x
	n := group(p.card, wire.Box{(wire.Width - width) / 2, (wire.Height-s.y)/2 - 60 + 12*p.draw("dialog place", 10), width, s.y}, s.nodes...)
	n.ID, n.Radius = IDPopup, 20
	return &n
}

// addMessage adds a pop-up's title and its words.
func (p *painter) addMessage(s *stack, align wire.Align, title, words string) {
	s.row(6, aligned(align, p.heading("", title, large+2)))
	lines := typeface.Lines(p.face, words, p.size(regular), false, s.width)
	s.row(16, aligned(align, p.paragraph("", words, regular, p.faint, lines)))
}

// eitherOrder returns two buttons in the shop's own order.
func (p *painter) eitherOrder(a, b wire.Node) []wire.Node {
	if p.draw("pop-up buttons", 2) == 0 {
		return []wire.Node{b, a}
	}
	return []wire.Node{a, b}
}

// plainDialog has one button.
func plainDialog() choice[interruption] {
	t := interrupting(traits{name: "dialog"}, shop.Popup{}, shop.Home, shop.Results, shop.Product, shop.Cart)
	return choice[interruption]{t, func(p *painter, screen *wire.Screen) {
		s := newStack(24, 24, 240, 4)
		s.row(inset, drawing(p.symbol(parcelIcon(), p.accent), wire.Box{3: 64}))
		s.row(gap, aligned(wire.Center, p.heading("", "Never miss a deal", huge)))
		s.row(16, aligned(wire.Center, p.paragraph("", "Our weekly offers are on the home page every Monday.", regular, p.faint, 2)))
		s.row(24, p.button(IDPopupDismiss, "Close", dismiss(), touchSize))
		screen.Overlay, screen.Back = p.dialog(s), dismiss().String()
		if p.Setup.UI.IsClassic() {
			screen.Overlay.Box[1] = (wire.Height - s.y) / 2
		}
	}}
}
