package screens

import "github.com/cartproof/cartproof/backend/shop"

const topIconsName = "top-icons"

// topIcons puts the destinations beside the logo, which leads Home.
func topIcons() choice[func(*painter, *bars)] {
	return choice[func(*painter, *bars)]{traits{name: topIconsName}, func(p *painter, b *bars) {
		for _, d := range p.destinations(shop.Home) {
			p.beside(b, "icons", p.barIcon(d))
		}
	}}
}
