package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/wire"
)

// homeAxis has the ways to list the categories.
func homeAxis() axis[func(*painter, *stack)] {
	return axis[func(*painter, *stack)]{"home", []choice[func(*painter, *stack)]{
		{traits{name: "tiles"}, (*painter).addCategoryTiles},
		{traits{name: "strip"}, (*painter).addCategoryStrip},
		{traits{name: "rows"}, (*painter).addCategoryRows},
	}}
}

func (p *painter) addCategoryStrip(list *stack) {
	tiles := make([]wire.Node, len(p.Catalog.Categories))
	for i, category := range p.Catalog.Categories {
		tiles[i] = p.categoryTile(category, 92+4*p.draw("tile width", 3))
	}
	list.row(6, strip("categories", list.width, 6, tiles...))
}

func (p *painter) addCategoryRows(list *stack) {
	for pair := range slices.Chunk(p.Catalog.Categories, 2) {
		cards := make([]wire.Node, len(pair))
		for i, category := range pair {
			label, picture := p.category(category)
			s := newStack(6, 6, tileWidth-12, 2)
			s.row(6, at(wire.Box{0, 0, 40, 40}, picture), bold(aligned(wire.Start, label)))
			cards[i] = p.tappable(label.Tap, "Category", wide(tileWidth, p.cardOf(s)))
		}
		list.row(6, cards...)
	}
}
