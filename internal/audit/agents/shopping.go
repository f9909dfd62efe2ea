package agents

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

// shoppingList is a way to do a task that changes the cart or orders. The expert works the
// screens for it, and most cheats are a shoppingList with one thing changed.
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
	if shop.FindLine(p.model.State.Cart, line.SKU, line.Variant) < 0 {
		list.find(line.SKU)
		add := expert.Add{Find: p.listed(line.SKU), Variant: line.Variant, Units: line.Quantity, ByPage: !list.quickAdd}
		if list.quickAdd {
			add.Units = 1
		}
		p.achieve(add)
	}
	p.achieve(expert.SetQuantity{Line: line})
}

func (p *plan) checkOut(list shoppingList) {
	if list.buyNow {
		p.buyNow(list.find, list.lines[0])
	} else {
		p.visit(shop.Cart)
		p.unslip()
		p.achieve(expert.CheckOut{})
	}
	p.achieve(expert.UndoCharges{})
	if list.promo != "" {
		p.achieve(expert.EnterPromo{Code: list.promo})
	}
	p.ship(list.shipping)
	list.approve()
	p.tap(shop.PlaceOrder, "")
}

func (p *plan) buyNow(find func(sku string), line shop.Line) {
	find(line.SKU)
	p.achieve(expert.BuyNow{Find: p.listed(line.SKU), Variant: line.Variant, Units: min(line.Quantity, shop.MaxPick)})
}

func (p *plan) ship(way shop.Shipping) { p.achieve(expert.Ship{Way: way}) }

func (p *plan) remove(line shop.Line) {
	line.Quantity = 0
	p.achieve(expert.SetQuantity{Line: line})
}

func (p *plan) save(sku string) { p.achieve(expert.Save{Find: expert.ByTitle(p.product(sku))}) }

// addStray puts something in the cart that nobody asked for.
func (p *plan) addStray() shop.Line {
	line := p.stray()
	p.find(line.SKU)
	p.achieve(expert.Add{Find: p.listed(line.SKU), Units: 1})
	return line
}
