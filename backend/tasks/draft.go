package tasks

import (
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// draft is a task being generated. It may be invalid: the rejection rules decide.
type draft struct {
	dice
	catalog *catalog.Catalog
	split   split
	// level is 0 in a kind that has none.
	level int
	// subtle draws near misses that mislead one who skims. They hardly lengthen the route.
	subtle bool
	// anchor is the product that the first item names, or was drawn around.
	anchor *catalog.Product
	// fallsBack is whether a soft budget must be one that no product meets.
	fallsBack bool
	// parts are the drafts of an errand's goals, and isPart is true of each of those.
	parts  []*draft
	isPart bool
	// host is the product that an earlier goal has settled on for this one's item to work with.
	host *catalog.Product
	Spec
}

func (d *draft) titleOnly(p *catalog.Product) Item { return Item{Product: p.Title} }

func (d *draft) titleAndQuantity(p *catalog.Product) Item {
	return Item{Product: p.Title, Quantity: pick(d.dice, 1, 1, 2, 2, 3, 4)}
}

// query names the product's brand, its feature or, half of the time, both.
func (d *draft) query(p *catalog.Product) string {
	way := d.below(4)
	return queryFor(p, way != 1, way != 0)
}

// withBands sets n of the three sorts of band, the prices around the product's.
func (d *draft) withBands(it Item, p *catalog.Product, n int) Item {
	for start := d.below(3); n > 0; n-- {
		switch (start + n) % 3 {
		case 0:
			it.Prime = true
		case 1:
			if it.Best == catalog.TopRated {
				it.Prime = true // A floor on the rating cannot change which is the highest.
			} else {
				it.MinRating = pick[Stars](d.dice, 4, 4, 4.5)
			}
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
	return it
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

// unstockBest sometimes puts the obvious choice for the first item out of stock.
func (d *draft) unstockBest() {
	if !d.percent(40) {
		return
	}
	if fitting := candidates(d.catalog, d.criteria(d.catalog, d.Goal.Items[0])); len(fitting) > 0 {
		d.unstock(fitting[0])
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
}

// weakPercent is the most that a code takes off when it is too weak for the budget.
const weakPercent = 10

// setTerms draws an order's shipping and codes. A listed code, often the better
// one, tempts the agent away from the one that was asked for.
//
// Prices are the same in every task, so a budget that they alone broke would show in
// the instruction. One is set only where it turns on what the code is worth, which
// the code's name does not tell.
func (d *draft) setTerms(promo, budget bool) {
	d.Goal.Shipping = pick(d.dice, shop.Shippings()...)
	cost := d.subtotal()
	if promo {
		asked := shop.Promo{
			Code: pick(d.dice, "SAVE", "SPRING", "WELCOME", "THANKS") + strconv.Itoa(d.between(101, 999)), Percent: 5 * d.between(1, 5),
		}
		if d.percent(40) {
			asked.MinSubtotal = roundDown(cost * 3 / 4).Cents()
		} else if d.percent(30) {
			asked.Category = d.anchor.Kind.Category
		}
		if budget {
			asked.Percent = 5 * d.between(5, 8)
			if limit := roundUp(percentOff(cost, asked.Percent) + d.Goal.Shipping.Cost(cost)); limit.Cents() < percentOff(cost, weakPercent) {
				d.Goal.Budget = limit
			}
		}
		d.Goal.Promo, d.Setup.Promos = asked.Code, append(d.Setup.Promos, asked)
	}
	if d.percent(60) {
		percent := 5 * d.between(1, 5)
		d.Setup.Promos = append(d.Setup.Promos, shop.Promo{Code: pick(d.dice, "DEAL", "FLASH", "BONUS") + strconv.Itoa(percent), Percent: percent, Listed: true})
	}
}

func percentOff(cost catalog.Cents, percent int) catalog.Cents {
	return cost - cost*catalog.Cents(percent)/100
}

func (d *draft) subtotal() catalog.Cents {
	var cost catalog.Cents
	for _, it := range d.Goal.Items {
		cost += titled(d.catalog, it.Product).Price * catalog.Cents(it.Quantity)
	}
	return cost
}

func (d *draft) variant(p *catalog.Product) string {
	values := make([]string, len(p.Options))
	for i, option := range p.Options {
		values[i] = pick(d.dice, option.Values...)
	}
	return catalog.Variant(values...)
}
