package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

func itemRows() choice[itemLayout] {
	return choice[itemLayout]{traits{name: "rows"}, func(p *painter, list *stack, skus []string, isAd []bool) {
		for i, sku := range skus {
			list.row(6, p.itemRow(p.product(sku), isAd[i]))
		}
	}}
}

// itemRow may end with a row of further controls.
func (p *painter) itemRow(product *catalog.Product, sponsored bool, controls ...wire.Node) wire.Node {
	s := p.besidePicture()
	if sponsored {
		s.row(0, p.text(IDSponsored, LabelSponsored, small, p.faint))
	}
	s.row(0, p.title(product, 2, s.width))
	s.row(0, p.withPrime(product, p.rating(product))...)
	p.addPack(s, product)
	s.row(gap, append([]wire.Node{p.price(product.Price, large+1)}, p.itemAction(product)...)...)
	if len(controls) > 0 {
		s.y -= gap
		s.row(2, controls...)
	}
	return p.pictured(product, "", s)
}

// besidePicture is a stack for the part of a card that its picture leaves.
func (p *painter) besidePicture() *stack {
	taken := thumbnail + 6*p.vary("thumbnail", 4) + 2*gap + 2
	if p.vary("thumbnail side", 4) == 1 {
		return newStack(inset, gap, cardWidth-taken-inset, 7)
	}
	return newStack(taken, gap, cardWidth-taken-gap, 7)
}

// pictured makes a card of a picture and the stack beside it.
func (p *painter) pictured(product *catalog.Product, variant string, s *stack) wire.Node {
	p.addPicture(product, variant, s)
	return p.item(product, s)
}

// addPicture fills the side of a card that besidePicture left free.
func (p *painter) addPicture(product *catalog.Product, variant string, s *stack) {
	s.y = max(s.y, thumbnail+gap)
	if end := s.x + s.width + gap + 2; s.x == inset {
		s.nodes = append(s.nodes, p.picture(product, variant, wire.Box{end, gap, cardWidth - end - gap, s.y - 2*gap}))
	} else {
		s.nodes = slices.Insert(s.nodes, 0, p.picture(product, variant, wire.Box{gap, gap, s.x - 2*gap - 2, s.y - 2*gap}))
	}
}
