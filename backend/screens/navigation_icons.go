package screens

import "github.com/cartproof/cartproof/backend/shop"

// topIcons puts the destinations beside the logo, which leads Home.
func topIcons() choice[func(*painter, *bars)] {
	return choice[func(*painter, *bars)]{traits{name: "top-icons"}, func(p *painter, b *bars) {
		for _, d := range p.destinations(shop.Home) {
			control := p.barIcon(d)
			if !p.iconsAlone {
				control = p.destinationTile(d, p.onBar, 52, touchSize, true)
			}
			p.beside(b, "icons", control)
		}
	}}
}
