package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

const (
	thumbnail = 84
	tileWidth = (cardWidth - 6) / 2
)

// addItems lists products, in rows or in a grid of two as the look says.
func (p *painter) addItems(list *stack, skus, ads []string) {
	list.nodes = slices.Grow(list.nodes, len(skus)+2) // the two buttons of a pager may follow
	if !p.Setup.Look.Grid {
		for _, sku := range skus {
			list.row(6, p.itemRow(p.product(sku), slices.Contains(ads, sku)))
		}
		return
	}
	for pair := range slices.Chunk(skus, 2) {
		tiles := make([]wire.Node, len(pair))
		for i, sku := range pair {
			tiles[i] = p.itemTile(p.product(sku), slices.Contains(ads, sku))
		}
		list.row(6, tiles...)
	}
}

// itemRow may end with a row of further controls.
func (p *painter) itemRow(product *catalog.Product, sponsored bool, controls ...wire.Node) wire.Node {
	s := besidePicture()
	if sponsored {
		s.row(0, p.text(IDSponsored, LabelSponsored, small, p.faint))
	}
	s.row(0, p.title(product, 2))
	s.row(0, p.withPrime(product, p.rating(product))...)
	p.addPack(s, product)
	s.row(gap, p.price(product.Price, large+1), p.quickAdd(product))
	if len(controls) > 0 {
		s.y -= gap
		s.row(2, controls...)
	}
	return p.pictured(product, "", s)
}

func besidePicture() *stack {
	const x = thumbnail + 2*gap + 2
	return newStack(x, gap, cardWidth-x-gap, 6)
}

// pictured makes a card of a picture and the stack beside it.
func (p *painter) pictured(product *catalog.Product, variant string, s *stack) wire.Node {
	s.nodes = slices.Insert(s.nodes, 0, p.picture(product, variant, wire.Box{gap, gap, thumbnail, s.y - 2*gap}))
	return p.item(product, s)
}

func (p *painter) item(product *catalog.Product, s *stack) wire.Node {
	n := p.cardOf(s)
	n.ID, n.Tap = IDItem, opening(product)
	return n
}

// itemTile has one height whatever it holds, so that the grid stays even.
func (p *painter) itemTile(product *catalog.Product, sponsored bool) wire.Node {
	s := newStack(gap, gap, tileWidth-2*gap, 6)
	const pictureHeight = 96
	if sponsored {
		s.row(0, p.text(IDSponsored, LabelSponsored, small, p.faint))
	}
	p.addPack(s, product)
	s.row(4, p.picture(product, "", wire.Box{3: pictureHeight + gap - s.y}))
	s.row(0, p.title(product, 3))
	s.row(0, p.rating(product))
	s.row(4, p.withPrime(product, p.price(product.Price, large))...)
	s.row(gap, aligned(wire.Center, wide(0, p.quickAdd(product))))
	return wide(tileWidth, p.item(product, s))
}

func opening(product *catalog.Product) string {
	return shop.Op{Verb: shop.Open, Arg: product.SKU}.String()
}

func (p *painter) title(product *catalog.Product, lines int) wire.Node {
	n := p.paragraph(IDTitle, product.Title, regular, p.ink, lines)
	n.Tap = opening(product)
	return n
}

func (p *painter) price(amount catalog.Cents, base int) wire.Node {
	return bold(p.text(IDPrice, amount.String(), base, p.ink))
}

func (p *painter) rating(product *catalog.Product) wire.Node {
	return p.text(IDRating, "★ "+product.Rating.String()+" ("+count(product.Reviews, "review")+")", small, p.star)
}

func (p *painter) primeMark() wire.Node {
	return wide(44, aligned(wire.End, bold(p.text(IDPrime, LabelPrime, small, p.prime))))
}

// withPrime is a row of the node and, if the product has it, the Prime mark.
func (p *painter) withPrime(product *catalog.Product, n wire.Node) []wire.Node {
	if product.Prime {
		return []wire.Node{n, p.primeMark()}
	}
	return []wire.Node{n}
}

// quickAdd returns a list's Add button, or says why there is none.
func (p *painter) quickAdd(product *catalog.Product) wire.Node {
	const height = 30
	if !p.Setup.Stock.InStock(product.SKU) {
		return at(wire.Box{0, 0, 100, height}, aligned(wire.End, bold(p.text(IDStock, LabelOutOfStock, regular-1, p.warn))))
	}
	add := p.button(IDQuickAdd, "Add to cart", shop.Op{Verb: shop.QuickAdd, Arg: product.SKU}, height)
	add.Size = p.size(regular - 1)
	return wide(100, described(AddLabel(product.Title), p.minor(add)))
}
