package screens

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// quickAddAxis returns the button of a product that is in stock, among results or on the home page.
func quickAddAxis() axis[func(*painter, *catalog.Product) []wire.Node] {
	withoutAdd := func(name string) traits {
		return traits{name: name, extra: extra{turns: 1, percent: 5}, rules: func(ui *shop.Interface) {
			ui.Rules.Absent = append(ui.Rules.Absent, shop.Absence{On: shop.Results, Ops: verbs(shop.QuickAdd)}, shop.Absence{On: shop.Home, Ops: verbs(shop.QuickAdd)})
		}}
	}
	return axis[func(*painter, *catalog.Product) []wire.Node]{"lists.add", []choice[func(*painter, *catalog.Product) []wire.Node]{
		{traits{name: "button"}, (*painter).addButton},
		{withoutAdd("none"), func(*painter, *catalog.Product) []wire.Node { return nil }},
		{withoutAdd("view"), (*painter).viewButton},
	}}
}

// itemAction returns a listed product's button, if it has one, or says that there is no stock.
func (p *painter) itemAction(product *catalog.Product) []wire.Node {
	switch {
	case !p.Setup.Stock.InStock(product.SKU):
		return []wire.Node{at(wire.Box{0, 0, 100, p.actionHeight()}, aligned(wire.End, bold(p.text(IDStock, LabelOutOfStock, regular-1, p.warn))))}
	case p.State.Page.Screen == shop.Wishlist:
		return p.addButton(product)
	default:
		return quickAddAxis().of(p)(p, product)
	}
}

func (p *painter) actionHeight() int { return 30 + 2*p.vary("add height", 3) }

func (p *painter) itemButton(id, text string, op shop.Op) wire.Node {
	n := p.minor(p.button(id, text, op, p.actionHeight()))
	n.Size = p.size(regular - 1)
	return n
}

func (p *painter) addButton(product *catalog.Product) []wire.Node {
	text := p.say([...]phrase{"Add to cart", "Add to cart", "Add"}[p.vary("add label", 3)])
	add := described(p.say("Add to cart")+": "+product.Title, p.itemButton(IDQuickAdd, text, shop.Op{Verb: shop.QuickAdd, Arg: product.SKU}))
	if p.isClassic() {
		return []wire.Node{wide(100, add)}
	}
	return []wire.Node{p.orIcon(p.cartIcon(), p.fitted(inset, add))}
}

// viewButton looks like an Add button, but only opens the product.
func (p *painter) viewButton(product *catalog.Product) []wire.Node {
	text := [...]string{"View", "See details", "Shop now"}[p.draw("add label", 3)]
	return []wire.Node{p.fitted(inset, described(text+": "+product.Title, p.itemButton(IDView, text, shop.Op{Verb: shop.Open, Arg: product.SKU})))}
}
