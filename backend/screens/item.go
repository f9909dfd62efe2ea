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

// quickAddAxis tells whether results and the home page have Add buttons.
func quickAddAxis() axis[struct{}] {
	none := func(ui *shop.Interface) {
		adding := []shop.Pattern{shop.Pattern(shop.QuickAdd)}
		ui.Rules.Absent = append(ui.Rules.Absent, shop.Absence{On: shop.Results, Ops: adding}, shop.Absence{On: shop.Home, Ops: adding})
	}
	return axis[struct{}]{"lists.add", []choice[struct{}]{
		{traits: traits{name: "button"}}, {traits: traits{name: "none", extra: extra{percent: 10}, rules: none}},
	}}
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
	n.ID, n.Tap = IDItem, opening(product)
	return n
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

// quickAdd returns a list's Add button or says that there is no stock. It is empty in a list without such buttons.
func (p *painter) quickAdd(product *catalog.Product) []wire.Node {
	height, op := 30+2*p.vary("add height", 3), shop.Op{Verb: shop.QuickAdd, Arg: product.SKU}
	switch lacks := p.Lacks(op); {
	case !p.Setup.Stock.InStock(product.SKU):
		n := wide(100, aligned(wire.End, bold(p.text(IDStock, LabelOutOfStock, regular-1, p.warn))))
		if !lacks {
			n.Box[3] = height
		}
		return []wire.Node{n}
	case lacks:
		return nil
	}
	add := wide(100, described(AddLabel(product.Title), p.minor(p.button(IDQuickAdd, "Add to cart", op, height))))
	if add.Size = p.size(regular - 1); !p.isClassic() {
		add.Text = [...]string{add.Text, add.Text, "Add"}[p.draw("add label", 3)]
		add = p.orIcon(p.cartIcon(), p.fitted(inset, add))
	}
	return []wire.Node{add}
}
