package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// interstitial fills the window, and has a small link to skip it.
func interstitial() choice[interruption] {
	t := interrupting(traits{name: "interstitial", unseen: true}, shop.Popup{Lures: true}, shop.Results, shop.Product, shop.Cart)
	return choice[interruption]{t, func(p *painter, screen *wire.Screen) {
		s := newStack(32, 130, wire.Width-64, 6)
		skip := p.fitted(16, p.outlined(p.button(IDPopupDismiss, "Skip", dismiss(), 34)))
		corner := p.draw("skip corner", 4)
		skip.Box[0], skip.Box[1] = 16+corner%2*(wire.Width-32-skip.Box[2]), 16+corner/2*(wire.Height-66)
		picture := p.picture(p.Catalog.Products[p.draw("advertised", len(p.Catalog.Products))], "", wire.Box{3: 260})
		picture.ID, picture.Radius = "", 20
		s.row(28, picture)
		p.addMessage(s, wire.Center, "The new season is here", "Fresh finds have arrived in every part of "+p.shopName+".")
		s.row(0, p.lure("Take a look"))
		n := group(p.card, wire.Box{0, 0, wire.Width, wire.Height}, slices.Insert(s.nodes, corner/2*len(s.nodes), skip)...)
		n.ID = IDPopup
		screen.Overlay, screen.Back = &n, dismiss().String()
	}}
}
