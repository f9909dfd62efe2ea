package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// bottomTabs has a tab for each destination, though some shops keep the cart at the top.
func bottomTabs() choice[func(*painter, *bars)] {
	return choice[func(*painter, *bars)]{traits{name: "bottom-tabs"}, func(p *painter, b *bars) {
		tabs := p.destinations()
		if p.draw("cart at the top", 3) == 0 {
			tabs = p.destinations(shop.Cart)
			p.beside(b, "cart", p.barIcon(p.cartDestination()))
		}
		height, floats := 50+2*p.draw("tabs height", 7), p.draw("tabs float", 3) == 0
		bar := group(p.card, wire.Box{0, 1, wire.Width, height})
		if floats {
			bar.Box, bar.Border, bar.Radius = wire.Box{inset, 6, wire.Width - 2*inset, height}, p.line, height/2
		}
		const margin = 4
		width := (bar.Box[2] - 2*margin) / len(tabs)
		for i, d := range tabs {
			ink, fill := p.faint, wire.Color(0)
			if d.screen == p.State.Page.Screen {
				if ink = p.accent; floats || p.iconsAlone {
					fill = p.tint
				}
			}
			tab := p.destinationTile(d, ink, width, height-2*margin, !p.iconsAlone)
			tab.Box[0], tab.Box[1], tab.Fill, tab.Radius = margin+i*width, margin, fill, height/2-margin
			bar.Children = append(bar.Children, tab)
		}
		band := group(0, wire.Box{3: height + 1}, p.rule(), bar)
		if floats {
			band = group(0, wire.Box{3: height + 14}, bar)
		}
		b.foot, b.leadsHome = append(b.foot, band), true
	}}
}
