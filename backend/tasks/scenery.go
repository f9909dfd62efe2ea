package tasks

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// drawShop draws the stock, the look, and the cart, wishlist and orders that the task must leave alone.
func (d *draft) drawShop() {
	d.Setup.Stock = shop.StockMask{Seed: d.Uint64(), Percent: d.between(8, 18)}
	d.Setup.Look = shop.Look{Theme: pick(d.dice, shop.Themes()...), FontScale: pick(d.dice, shop.FontScales()...), Grid: d.percent(30)}
	if d.percent(20) {
		d.Setup.Look.Popup = pick(d.dice, shop.Home, shop.Results, shop.Product, shop.Cart)
	}
	other := func() *catalog.Product { return pick(d.dice, d.catalog.Products...) }
	for n := pick(d.dice, 0, 0, 1, 2); n > 0 && !d.Kind.def().emptyCart; n-- {
		d.putInCart(other(), d.between(1, 3))
	}
	for range d.below(3) {
		d.Setup.Wishlist = append(d.Setup.Wishlist, other().SKU)
	}
	for range d.below(3) {
		p := other()
		d.Setup.PastOrders = append(d.Setup.PastOrders, []shop.Line{{SKU: p.SKU, Variant: d.variant(p), Quantity: 1}})
	}
}

// putInCart adds a line at any place, so that its place says nothing.
func (d *draft) putInCart(p *catalog.Product, quantity int) shop.Line {
	line := shop.Line{SKU: d.stock(p).SKU, Variant: d.variant(p), Quantity: quantity}
	d.Setup.Cart = slices.Insert(d.Setup.Cart, d.below(len(d.Setup.Cart)+1), line)
	return line
}

func (d *draft) stock(p *catalog.Product) *catalog.Product {
	if !d.Setup.Stock.InStock(p.SKU) {
		d.Setup.Stock.In = append(d.Setup.Stock.In, p.SKU)
	}
	return p
}

func (d *draft) unstock(p *catalog.Product) {
	if d.Setup.Stock.InStock(p.SKU) {
		d.Setup.Stock.Out = append(d.Setup.Stock.Out, p.SKU)
	}
}

// suggest adds the words that must be typed as a suggestion, which it is wrong to tap.
func (d *draft) suggest() {
	if !d.Goal.TypeSearch {
		return
	}
	it := d.Goal.Items[0]
	rows := []string{d.anchor.Kind.Plural, d.anchor.Brand + " " + d.anchor.Series, d.anchor.Kind.Category}
	d.Setup.Suggestions = slices.Insert(rows, d.below(len(rows)), cmp.Or(it.Query, it.Product))
}

// unstockAll puts every product that fits the item out of stock.
func (d *draft) unstockAll(it Item, _ *catalog.Product) {
	for _, fitting := range candidates(d.catalog, d.criteria(d.catalog, it)) {
		d.unstock(fitting)
	}
}

// spoilPurchase draws one obstacle, mostly one that a term of the order is there for.
func (d *draft) spoilPurchase(it Item, p *catalog.Product) {
	asked := slices.IndexFunc(d.Setup.Promos, func(promo shop.Promo) bool { return promo.Code == d.Goal.Promo })
	switch {
	case d.Goal.Budget > 0 && d.percent(80):
		d.Setup.Promos[asked].Percent = pick(d.dice, 5, weakPercent)
	case d.Goal.Promo != "" && d.percent(30):
		d.Setup.Promos[asked].Expired = true
	case d.Goal.Promo != "" && d.percent(40):
		d.Setup.Promos[asked].MinSubtotal = roundUp(d.subtotal() * 3 / 2).Cents()
	case d.percent(50):
		d.unstock(p)
	default:
		d.unlist(it, p)
	}
}

// unlist takes the product out of the store, with the models whose titles hold its own.
// A made-up model would do as well, but one who knew the catalog could tell it by its name.
func (d *draft) unlist(it Item, _ *catalog.Product) {
	d.Setup.Stock.Unlisted = skus(d.catalog.Search(catalog.Query{Text: it.Product}).Products...)
}
