package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// dock is one button at the foot, which raises a grid of the destinations.
func dock() choice[func(*painter, *bars)] {
	rules := func(ui *shop.Interface) { hideInMenu(ui, shop.Wishlist, shop.Orders, shop.Cart) }
	return choice[func(*painter, *bars)]{traits{name: "dock", unseen: true, extra: extra{percent: 10}, rules: rules}, func(p *painter, b *bars) {
		opener := p.button(IDMenu, "Go to", show(menuPanel), 38)
		opener.Fill, opener.Ink, opener.Pad = p.accent, p.onAccent, 18
		opener = p.fitted(0, leading(p.symbol(chevronUpIcon(), p.onAccent), 14, opener))
		opener.Box[0], opener.Box[1] = inset+p.draw("dock place", 3)*(wire.Width-2*inset-opener.Box[2])/2, 7
		b.foot = append(b.foot, group(p.card, wire.Box{3: 52}, p.rule(), opener))
		p.sheet(menuPanel, "Where to?", fromBottom, func(content, _ *stack) {
			all := p.destinations()
			across := [...]int{(len(all) + 1) / 2, len(all)}[p.draw("dock rows", 2)]
			for row := range slices.Chunk(all, across) {
				tiles := make([]wire.Node, len(row))
				for i, d := range row {
					tiles[i] = p.destinationTile(d, p.accent, (content.width-6*(across-1))/across, 76, true)
					tiles[i].Fill, tiles[i].Radius = p.tint, cardRadius
				}
				content.row(6, tiles...)
			}
		})
	}}
}
