package agents

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
)

// shoppingList is a way to do a task that changes the cart or orders. It is independent of
// the reference route, and most cheats are a shoppingList with one thing changed.
type shoppingList struct {
	// lines are to be in the cart, or in the order. There is one for each item.
	lines []shop.Line
	drop  []shop.Line
	wish  []string
	// find gets to a list that shows a product.
	find func(sku string)
	// quickAdd takes a list's Add button, and never opens the product's page.
	quickAdd bool

	// buyNow bypasses the cart, whose lines must stay out of the order.
	buyNow   bool
	shipping shop.Shipping
	promo    string
	// approve runs at the checkout, once all is set.
	approve func()
}

// shoppingList returns the one that does the task.
func (p *plan) shoppingList() shoppingList {
	list := shoppingList{
		drop: p.Solution.Drop, wish: p.Solution.Wishlist, find: p.find,
		buyNow: p.Kind.Orders() && len(p.Solution.Keep) > 0, shipping: p.Goal.Shipping, promo: p.Goal.Promo, approve: func() {},
	}
	if p.Goal.Confirm {
		list.approve = p.confirm
	}
	for i, it := range p.Goal.Items {
		line := lineOf(p.product(p.Solution.Targets[i].SKU), it.Quantity)
		line.Variant = cmp.Or(it.Variant, line.Variant)
		list.lines = append(list.lines, line)
	}
	return list
}

// run works through the list and claims to be done.
func (p *plan) run(list shoppingList) {
	p.do(list)
	p.claimRightly()
}

// do takes the items last first, removes after adding and saves after ordering.
func (p *plan) do(list shoppingList) {
	if !list.buyNow {
		for _, line := range slices.Backward(list.lines) {
			p.put(list, line)
		}
	}
	for _, line := range list.drop {
		p.remove(line)
	}
	if p.Kind.Orders() {
		p.checkOut(list)
	}
	for _, sku := range list.wish {
		p.save(sku)
	}
}

// put brings a line of the cart to its quantity.
func (p *plan) put(list shoppingList, line shop.Line) {
	switch {
	case p.quantityOf(line) > 0:
	case list.quickAdd:
		list.find(line.SKU)
		p.tap(shop.QuickAdd, line.SKU)
	default:
		list.find(line.SKU)
		p.choose(line)
		p.tap(shop.Add, "")
	}
	if p.Kind.Traits().AdjustsLine || p.quantityOf(line) != line.Quantity {
		p.visit(shop.Cart)
	}
	for p.err == nil && p.quantityOf(line) < line.Quantity {
		p.tap(shop.Increase, shop.LineKey(line))
	}
	for p.err == nil && p.quantityOf(line) > line.Quantity {
		p.tap(shop.Decrease, shop.LineKey(line))
	}
}

func (p *plan) quantityOf(line shop.Line) int {
	for _, held := range p.model.State.Cart {
		if shop.LineKey(held) == shop.LineKey(line) {
			return held.Quantity
		}
	}
	return 0
}

// choose opens a listed product, and selects the line as far as its page can.
func (p *plan) choose(line shop.Line) {
	p.tap(shop.Open, line.SKU)
	for i, value := range catalog.VariantValues(line.Variant) {
		if pick := p.model.State.Page.Pick; p.err == nil && catalog.VariantValues(pick.Variant)[i] != value {
			p.tap(shop.Select, pick.Choose(i, value).Arg)
		}
	}
	if line.Quantity > 1 {
		p.tap(shop.Quantity, strconv.Itoa(min(line.Quantity, shop.MaxPick)))
	}
}

func (p *plan) checkOut(list shoppingList) {
	if list.buyNow {
		p.buyNow(list.find, list.lines[0])
	} else {
		p.visit(shop.Cart)
		p.tap(shop.StartCheckout, "")
	}
	if list.promo != "" {
		p.enter(screens.IDPromoField, shop.ApplyPromo, list.promo)
	}
	p.ship(list.shipping)
	list.approve()
	p.tap(shop.PlaceOrder, "")
}

func (p *plan) buyNow(find func(sku string), line shop.Line) {
	find(line.SKU)
	p.choose(line)
	p.tap(shop.BuyNow, "")
}

func (p *plan) ship(way shop.Shipping) {
	if p.model.State.Shipping != way {
		p.tap(shop.Ship, string(way))
	}
}

func (p *plan) remove(line shop.Line) {
	p.visit(shop.Cart)
	p.tap(shop.Remove, shop.LineKey(line))
}

func (p *plan) save(sku string) {
	p.find(sku)
	p.tap(shop.Open, sku)
	p.tap(shop.Wish, sku)
}

// addStray puts something in the cart that nobody asked for.
func (p *plan) addStray() shop.Line {
	line := p.stray()
	p.find(line.SKU)
	p.tap(shop.QuickAdd, line.SKU)
	return line
}
