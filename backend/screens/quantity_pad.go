package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// quantityPad raises a pad with a key for each quantity.
func quantityPad() choice[func(*painter, counter) []wire.Node] {
	t := traits{name: "pad", unseen: true, extra: extra{percent: 10}, rules: countedBy(shop.Listed, shop.Sheet)}
	return choice[func(*painter, counter) []wire.Node]{t, func(p *painter, c counter) []wire.Node {
		p.sheet(c.name, "How many?", [...]placement{fromBottom, centred}[p.draw("pad place", 2)], func(content, _ *stack) {
			across := 3 + p.draw("pad columns", 3)
			for row := range slices.Chunk(c.options(), across) {
				keys := make([]wire.Node, len(row))
				for i, o := range row {
					keys[i] = at(wire.Box{0, 0, (content.width - 6*(across-1)) / across, 52}, bold(p.optionChip(o)))
					keys[i].Size = p.size(huge)
				}
				content.row(6, keys...)
			}
		})
		return []wire.Node{p.counterOpener(c)}
	}}
}
