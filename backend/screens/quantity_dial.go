package screens

import (
	"strconv"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// quantityDial has the quantities on a band that scrolls sideways.
func quantityDial() choice[func(*painter, counter) []wire.Node] {
	t := traits{name: "dial", unseen: true, extra: extra{percent: 5}, rules: countedBy(shop.Listed, "")}
	return choice[func(*painter, counter) []wire.Node]{t, func(p *painter, c counter) []wire.Node {
		const size = 42
		var marks []wire.Node
		for _, o := range c.options() {
			mark := at(wire.Box{0, 0, size, size - 4}, p.optionChip(o))
			if mark.Size, mark.Bold, mark.Border = p.size(large), o.on, 0; !o.on {
				mark.Fill = 0
			}
			marks = append(marks, mark)
		}
		// A mark that is cut in half shows that there are more.
		dial := strip(c.name, 4*size+size/2, 0, marks...)
		dial.Fill = p.tint
		if c.line == nil {
			return []wire.Node{dial}
		}
		return []wire.Node{wide(48, bold(p.text(IDLineQuantity, "Qty "+strconv.Itoa(c.value), regular-1, p.ink))), dial}
	}}
}
