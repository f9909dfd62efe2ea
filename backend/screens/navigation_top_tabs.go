package screens

import "github.com/cartproof/cartproof/backend/wire"

// topTabs has a row of tabs under the name.
func topTabs() choice[func(*painter, *bars)] {
	return choice[func(*painter, *bars)]{traits{name: "top-tabs"}, func(p *painter, b *bars) {
		tabs, height := p.destinations(), 38+2*p.draw("tabs height", 4)
		band, width := group(p.bar, wire.Box{3: height + 3}), wire.Width/len(tabs)
		var underline []wire.Node
		for i, d := range tabs {
			tab := p.destinationTile(d, p.onBar, width, height, false)
			if !p.iconsAlone {
				tab = p.goingTo(d, at(tab.Box, aligned(wire.Center, p.text("", p.counted(d), regular, p.onBar))))
				tab.Kind, tab.Bold = wire.Button, tab.Selected
				tab = p.shrunkToFit(tab)
			}
			if tab.Box[0] = i * width; tab.Selected {
				underline = append(underline, group(p.onBar, wire.Box{i*width + inset, height, width - 2*inset, 3}))
			}
			band.Children = append(band.Children, tab)
		}
		band.Children = append(band.Children, underline...)
		b.below, b.leadsHome = append(b.below, band), true
	}}
}
