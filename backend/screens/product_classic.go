package screens

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

// classicProductPage fits all of a product into one view.
func (p *painter) classicProductPage(product *catalog.Product) body {
	b, choices, specs := body{list: inList()}, newStack(inset, 0, innerWidth, 16), inCard()
	pinnedBuyBox().draw.add(p, &b, nil)
	p.addChoices(choices, product)
	choices.y += 6
	specs.y = gap
	specs.row(2, p.heading("", p.say("Specifications"), regular))
	p.addSpecs(specs, product, 0)
	specs.y += gap

	top := newStack(inset, inset, innerWidth, 7+len(choices.nodes))
	p.addProductTitle(top, product)
	// The picture takes the room that is left, even under a notice, so that no
	// fact or choice needs a turn of scrolling.
	room := p.room() - noticeHeight - b.below.Box[3] - 3*gap
	room -= top.y + 6 + p.height(huge+2, 1) + 6 + choices.y + specs.y
	top.row(6, p.picture(product, p.State.Page.Pick.Variant, wire.Box{3: min(room, 260)}))
	top.row(6, p.priceRow(product)...)
	for _, n := range choices.nodes {
		n.Box[1] += top.y
		top.nodes = append(top.nodes, n)
	}
	top.y += choices.y
	b.list.row(gap, p.cardOf(top))
	b.list.row(gap, p.cardOf(specs))
	return b
}
