package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/typeface"
	"github.com/cartproof/cartproof/backend/wire"
)

const thumbnail = 84

// itemLayout adds products to a list, with whether each is an advertisement.
type itemLayout func(p *painter, list *stack, skus []string, isAd []bool)

func layoutAxis() axis[itemLayout] {
	return axis[itemLayout]{"lists", []choice[itemLayout]{itemRows(), itemGrid()}}
}

// addItems lists products. An advertised one may come again further down, as a result.
func (p *painter) addItems(list *stack, skus, ads []string) {
	list.nodes = slices.Grow(list.nodes, len(skus)+3) // a pager may follow
	layout, isAd := layoutAxis().of(p), make([]bool, len(skus))
	if p.isClassic() && p.Setup.Look.Grid {
		layout = itemGrid().draw
	}
	for _, ad := range ads {
		isAd[slices.Index(skus, ad)] = true
	}
	layout(p, list, skus, isAd)
}

func (p *painter) item(product *catalog.Product, s *stack) wire.Node {
	n := p.cardOf(p.squeeze(s))
	n.ID = IDItem
	return p.tappable(opening(product), "Product", n)
}

// tappable gives a card an operation, and a name for when the screen's edge has cut off its words.
// The name tells no more than the part that is in view.
func (p *painter) tappable(op, name string, card wire.Node) wire.Node {
	if card.Tap = op; !p.isClassic() {
		card.Description = name
	}
	return card
}

func opening(product *catalog.Product) string {
	return shop.Op{Verb: shop.Open, Arg: product.SKU}.String()
}

// title has the lines that it needs at that width. Classic, whose font is the device's, gives it a fixed number.
func (p *painter) title(product *catalog.Product, classicLines, width int) wire.Node {
	if p.isClassic() {
		return p.titleOf(product, classicLines)
	}
	return p.titleOf(product, typeface.Lines(p.face, product.Title, p.size(regular), false, width))
}

func (p *painter) titleOf(product *catalog.Product, lines int) wire.Node {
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
