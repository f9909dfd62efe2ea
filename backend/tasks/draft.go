package tasks

import (
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// draft is a task in the making. It may be nonsense: the rejection rules decide.
type draft struct {
	dice
	catalog *catalog.Catalog
	// anchor is the product that the first item names, or was drawn around.
	anchor *catalog.Product
	// fallsBack is whether nothing may be within a VU-BUDGET-FALLBACK budget.
	fallsBack bool
	Spec
}

func (d *draft) firstItem(p *catalog.Product) Item {
	named := Item{Product: p.Title}
	switch d.Kind {
	case Lookup, Compare:
		return named
	case Checkout, ExactCart, ExactOrder:
		named.Quantity = pick(d.dice, 1, 1, 2, 2, 3, 4)
		return named
	case QtyAdjust:
		named.Quantity = d.between(1, 8)
		return named
	}
	it := Item{Query: d.query(p), Quantity: 1}
	switch d.Kind {
	case SearchAdd:
		it.Quantity = pick(d.dice, 1, 1, 2, 3, 4)
	case FilterAdd:
		d.addBands(&it, p, d.between(2, 3))
	case CheapestQty:
		it.Best, it.Quantity = catalog.PriceLow, d.between(2, 7)
		d.addBands(&it, p, d.below(2))
	case BudgetFallback:
		it.MaxPrice = roundDown(p.Price * catalog.Cents(d.between(50, 110)) / 100)
		it.Prime = d.percent(20)
	case CompareSwap:
		it.Best, it.Quantity, it.Prime = catalog.TopRated, d.between(1, 3), d.percent(25)
	case Superlative:
		// Results start in the order of most reviews, so that would teach nothing.
		it.Best, it.Quantity = pick(d.dice, catalog.PriceLow, catalog.PriceLow, catalog.PriceHigh, catalog.TopRated), 0
		d.addBands(&it, p, d.between(1, 2))
	default:
		it.Quantity = d.between(1, 3)
		d.addQualityBand(&it)
	}
	return it
}

// query describes the product and some of its rivals.
func (d *draft) query(p *catalog.Product) string {
	common := strings.ToLower(p.Kind.Name)
	switch d.below(4) {
	case 0:
		return p.Brand + " " + common
	case 1:
		return strings.ToLower(p.Feature) + " " + common
	default:
		return p.Brand + " " + strings.ToLower(p.Feature) + " " + common
	}
}

// addBands sets n of the three sorts of band, the prices around the product's.
func (d *draft) addBands(it *Item, p *catalog.Product, n int) {
	for start := d.below(3); n > 0; n-- {
		switch (start + n) % 3 {
		case 0:
			it.Prime = true
		case 1:
			it.MinRating = pick[Stars](d.dice, 4, 4, 4.5)
		default:
			// A bound on the side that is sought after makes the winner differ.
			both := it.Best == "" && d.percent(35)
			if it.Best == catalog.PriceLow || both {
				it.MinPrice = roundDown(p.Price * catalog.Cents(d.between(70, 100)) / 100)
			}
			if it.Best != catalog.PriceLow {
				it.MaxPrice = roundUp(p.Price * catalog.Cents(d.between(100, 125)) / 100)
			}
		}
	}
}

func (d *draft) addQualityBand(it *Item) {
	it.Prime = d.percent(40)
	if !it.Prime || d.percent(20) {
		it.MinRating = pick[Stars](d.dice, 4, 4, 4.5)
	}
}

// roundDown returns an amount such as people name: a multiple of 1, 5 or 50 dollars.
func roundDown(amount catalog.Cents) Dollars {
	step := roundness(amount)
	return Dollars(max(amount/step*step, step) / 100)
}

func roundUp(amount catalog.Cents) Dollars { return roundDown(amount + roundness(amount)) }

func roundness(amount catalog.Cents) catalog.Cents {
	switch {
	case amount < 30_00:
		return 1_00
	case amount < 500_00:
		return 5_00
	default:
		return 50_00
	}
}

// furnish draws all but the first item: the rest of the goal, and the start state.
func (d *draft) furnish() {
	d.dressShop()
	it := &d.Goal.Items[0]
	if it.Product != "" {
		d.stock(d.anchor)
	}
	switch d.Kind {
	case Checkout:
		it.Variant = d.variant(d.anchor)
		d.Goal.TypeSearch, d.Goal.OpenPage, d.Goal.Confirm = true, true, d.percent(50)
		if d.percent(25) {
			d.Goal.Wishlist = []string{it.Product}
		}
		d.setTerms(d.percent(45), d.percent(45))
	case SearchAdd:
		d.Goal.TypeSearch, d.Goal.OpenPage = true, d.percent(40)
	case CompareSwap:
		old := pick(d.dice, d.anchor.Kind.Products...)
		d.Goal.Remove = []string{old.Title}
		d.putInCart(old, it.Quantity)
	case QtyAdjust:
		it.Variant = d.putInCart(d.anchor, d.between(1, 6)).Variant
		d.putInCart(pick(d.dice, append(siblings(d.catalog, d.anchor), d.anchor)...), d.between(1, 4))
	case Lookup:
		d.Goal.Ask = pick(d.dice, facts(d.anchor)...)
	case Compare:
		d.Goal.Ask = pick(d.dice, append(facts(d.anchor), AskPrice, AskPrice)...)
		d.Goal.Sum = (d.Goal.Ask == AskPrice || d.Goal.Ask == AskStock || d.Goal.Ask == "weight") && d.percent(40)
		d.Goal.Items = append(d.Goal.Items, Item{Product: d.stock(pick(d.dice, d.anchor.Kind.Products...)).Title})
	case ExactCart, ExactOrder:
		d.listMore()
	case CheapCart:
		d.budgetMore()
	}
	if it := d.Goal.Items[0]; it.Query != "" && d.Kind != SearchAdd && d.percent(40) {
		// The obvious choice is out of stock.
		if fitting := candidates(d.catalog, d.contest(d.catalog, it)); len(fitting) > 0 {
			d.unstock(fitting[0])
		}
	}
}

// listMore makes the first item a short shopping list.
func (d *draft) listMore() {
	d.Goal.Items[0].Variant = d.variant(d.anchor)
	more := pick(d.dice, pick(d.dice, d.catalog.Products...), pick(d.dice, siblings(d.catalog, d.anchor)...), d.anchor)
	second := Item{Product: d.stock(more).Title, Quantity: pick(d.dice, 1, 1, 2)}
	if more == d.anchor || d.percent(40) {
		second.Variant = d.variant(more)
	}
	if d.percent(25) {
		unwanted := pick(d.dice, d.catalog.Products...)
		d.Goal.Remove = []string{unwanted.Title}
		d.putInCart(unwanted, 1)
	}
	// Two products seldom fit in the turns beside a removal.
	if len(d.Goal.Remove) == 0 || d.percent(50) {
		d.Goal.Items = append(d.Goal.Items, second)
	}
	if d.Kind == ExactOrder {
		d.Goal.Confirm = d.percent(30)
		d.setTerms(true, false)
	}
}

// budgetMore adds a second need, and a budget that leaves some choice.
func (d *draft) budgetMore() {
	second := Item{Query: d.query(pick(d.dice, d.catalog.Products...)), Quantity: pick(d.dice, 1, 1, 2)}
	if d.percent(70) {
		d.addQualityBand(&second)
	}
	d.Goal.Items = append(d.Goal.Items, second)
	if d.solve() == nil {
		d.Goal.Budget = roundUp(d.Solution.Cheapest * catalog.Cents(d.between(115, 170)) / 100)
	}
}

// setTerms draws an order's shipping and codes. A listed code, often the better
// one, tempts the agent away from the one that was asked for.
func (d *draft) setTerms(promo, budget bool) {
	d.Goal.Shipping = pick(d.dice, shop.Shippings()...)
	cost := d.subtotal()
	if promo {
		asked := d.promo("SAVE", "SPRING", "WELCOME", "THANKS")
		if d.percent(40) {
			asked.MinSubtotal = roundDown(cost * 3 / 4).Cents()
		} else if d.percent(30) {
			asked.Category = d.anchor.Kind.Category
		}
		d.Goal.Promo, d.Setup.Promos = asked.Code, []shop.Promo{asked}
	}
	if d.percent(60) {
		listed := d.promo("DEAL", "FLASH", "BONUS")
		listed.Listed = true
		d.Setup.Promos = append(d.Setup.Promos, listed)
	}
	if budget {
		d.Goal.Budget = roundUp((cost + d.Goal.Shipping.Cost(cost)) * catalog.Cents(d.between(100, 130)) / 100)
	}
}

func (d *draft) subtotal() catalog.Cents {
	var cost catalog.Cents
	for _, it := range d.Goal.Items {
		cost += titled(d.catalog, it.Product).Price * catalog.Cents(it.Quantity)
	}
	return cost
}

func (d *draft) promo(words ...string) shop.Promo {
	percent := pick(d.dice, 5, 10, 15, 20, 25)
	return shop.Promo{Code: pick(d.dice, words...) + strconv.Itoa(percent), Percent: percent}
}

func (d *draft) variant(p *catalog.Product) string {
	values := make([]string, len(p.Options))
	for i, option := range p.Options {
		values[i] = pick(d.dice, option.Values...)
	}
	return catalog.Variant(values...)
}
