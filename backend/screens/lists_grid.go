package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/wire"
)

const tileWidth = (cardWidth - 6) / 2

func itemGrid() choice[itemLayout] {
	return choice[itemLayout]{traits{name: "grid", extra: extra{percent: 5}}, func(p *painter, list *stack, skus []string, isAd []bool) {
		for i := 0; i < len(skus); i += 2 {
			list.row(6, p.tiles(skus[i:min(i+2, len(skus))], isAd[i:], tileWidth, 96+12*p.vary("tile picture", 4))...)
		}
	}}
}

// tiles have one height whatever they hold, so that their row stays even. isAd may be nil.
func (p *painter) tiles(skus []string, isAd []bool, width, pictureHeight int) []wire.Node {
	tiles, lines := make([]wire.Node, len(skus)), 0
	for _, sku := range skus {
		lines = max(lines, p.title(p.product(sku), 3, width-2*gap).Lines)
	}
	for i, sku := range skus {
		product, s := p.product(sku), newStack(gap, gap, width-2*gap, 7)
		if isAd != nil && isAd[i] {
			s.row(0, p.text(IDSponsored, LabelSponsored, small, p.faint))
		}
		p.addPack(s, product)
		s.row(4, p.picture(product, "", wire.Box{3: pictureHeight + gap - s.y}))
		s.row(0, p.titleOf(product, lines))
		s.row(0, p.rating(product))
		s.row(4, p.withPrime(product, p.price(product.Price, large))...)
		p.addTileAction(s, p.itemAction(product))
		tiles[i] = wide(width, p.item(product, s))
	}
	height := slices.MaxFunc(tiles, func(a, b wire.Node) int { return a.Box[3] - b.Box[3] }).Box[3]
	for i := range tiles {
		tiles[i].Box[3] = height
	}
	return tiles
}

// addTileAction has a tile's button, if there is one, fill the tile or keep to one side.
func (p *painter) addTileAction(s *stack, action []wire.Node) {
	switch place := p.vary("tile button", 3); {
	case len(action) == 0:
	case place == 0 || action[0].Tap == "":
		s.row(gap, aligned(wire.Center, stretched(action[0])))
	case place == 1:
		s.row(gap, action...)
	default:
		s.apart(gap, nil, action)
	}
}

// stretched lets a node fill its row. An icon alone stays in its middle.
func stretched(n wire.Node) wire.Node {
	if n.ArtBox != nil {
		n.ArtBox, n.Art = nil, shrunk(66, n.Art)
	}
	return wide(0, n)
}
