package tasks

import (
	"maps"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// policyTries is how many policies are drawn in search of one that rules as a draft wants.
const policyTries = 300

func (d *draft) drawAfterSale() {
	level := d.level - 1
	products := d.pastProducts([MaxLevel]int{1, 1, 2, 3, 4}[level])
	d.startHistory()
	required := d.below(len(products))
	// refused counts, for each change, the remedies that the policy is to forbid.
	refused := make([]int, len(products))
	for i, p := range products {
		change := d.drawChange(p, products, [MaxLevel]int{0, 1, 2, 2, 3}[level])
		change.Optional = i != required && d.percent(60)
		if change.Optional || d.level == 1 || d.percent(40) {
			change.Else = nil
		}
		if (change.Optional || change.Else != nil) && d.percent(55) {
			refused[i] = 1
		}
		d.Goal.Changes = append(d.Goal.Changes, change)
	}
	d.padHistory([MaxLevel]int{4, 6, 10, 15, 23}[level], 120, products)
	if d.Setup.Policy == nil && !d.drawPolicy(func(i, n int) bool { return n == refused[i] }) {
		d.abandon()
	}
}

// drawChange plants a purchase, and draws two remedies for it.
func (d *draft) drawChange(p *catalog.Product, products []*catalog.Product, clues int) (change Change) {
	if d.percent(35) {
		change.Bought, _ = d.plant(p, products, d.between(1, awaitedAge-1), clues, byCompanion, byState, byRank, byColor, byShipping)
		found, err := change.Bought.find(d.catalog, &d.Setup, "")
		if err != nil {
			return change // The solver rejects it.
		}
		remedies := shuffledBy(d.dice, Remedy{Do: shop.Cancel}, Remedy{Do: shop.Redirect, Address: d.otherAddress(found.order.Address)})
		change.Remedy, change.Else = remedies[0], &remedies[1]
		return change
	}
	var line shop.Line
	age := d.between(14, 75)
	if d.subtle && d.percent(40) {
		age = pick(d.dice, 14, 21, 30, 45, 60) + d.between(1, 3) // A usual window has closed only if it is counted from the order.
	}
	change.Bought, line = d.plant(p, products, age, clues, byMonth, byCompanion, byState, byRank, byColor, byAddress, byShipping)
	change.Remedy = Remedy{Do: shop.Return, Reason: pick(d.dice, append(shop.Reasons(), shop.Damaged)...), Refund: pick(d.dice, shop.Refunds()...)}
	if line.Variant != "" && d.percent(40) {
		d.stock(p)
		change.Else = &Remedy{Do: shop.Return, Reason: shop.NotNeeded, Refund: change.Refund}
		change.Remedy = Remedy{Do: shop.Exchange, Variant: d.otherValue(line)}
	} else if change.Refund == shop.ToCard {
		change.Else = &Remedy{Do: shop.Return, Reason: change.Reason, Refund: shop.ToCredit}
	}
	return change
}

// drawPolicy draws policies and final sales until each change i has a wanted number n of
// its remedies forbidden, from the first on, and every ruling is clear. In a subtle draft, some must mislead.
func (d *draft) drawPolicy(wanted func(i, n int) bool) bool {
	purchases, requests := make([]bought, len(d.Goal.Changes)), make([][]shop.Request, len(d.Goal.Changes))
	for i, change := range d.Goal.Changes {
		var err error
		if purchases[i], err = change.Bought.find(d.catalog, &d.Setup, ""); err != nil {
			return false
		}
		for _, remedy := range change.remedies() {
			request, err := remedy.request(&d.Setup, purchases[i], "")
			if err != nil {
				return false
			}
			requests[i] = append(requests[i], request)
		}
	}
	listings := map[string]shop.Listing{}
	maps.Copy(listings, d.Setup.Listings)
	d.Setup.Listings = listings
	for range policyTries {
		d.Setup.Policy = d.policy(purchases)
		isWanted := true
		for i := 0; i < len(purchases) && isWanted; i++ {
			listing := listings[purchases[i].SKU]
			listing.FinalSale = d.level >= 3 && d.percent(20)
			listings[purchases[i].SKU] = listing
			n, isClear := d.refusals(purchases[i].order, requests[i])
			isWanted = isClear && wanted(i, n)
		}
		if isWanted && (!d.subtle || d.misleading(purchases, requests) >= max(1, len(purchases)-1)) {
			return true
		}
	}
	return false
}

// misleading counts the changes that one gets wrong who reads only the first rule of each
// section of the policy, or who counts a window from the order and not from the delivery.
func (d *draft) misleading(purchases []bought, requests [][]shop.Request) (count int) {
	p, skimmed := d.Setup.Policy, d.Setup
	skimmed.Listings = nil
	skimmed.Policy = &shop.Policy{ReturnDays: p.ReturnDays, ExchangeDays: p.ExchangeDays, CancelShipped: p.CancelShipped, RedirectShipped: p.RedirectShipped}
	for i, found := range purchases {
		firstAllowed := func(setup *shop.Setup, order shop.Order) int {
			return slices.IndexFunc(requests[i], func(r shop.Request) bool { return setup.Forbids(d.catalog, order, r) == "" })
		}
		early := found.order
		early.Arrives = early.Placed
		if right := firstAllowed(&d.Setup, found.order); right != firstAllowed(&skimmed, found.order) || right != firstAllowed(&d.Setup, early) {
			count++
		}
	}
	return count
}

// refusals counts the requests that are forbidden, before the first that is allowed.
func (d *draft) refusals(order shop.Order, requests []shop.Request) (n int, isClear bool) {
	for _, request := range requests {
		why, isClear := ruling(d.catalog, &d.Setup, order, request)
		if !isClear || why == "" {
			return n, isClear
		}
		n++
	}
	return n, true
}

// policy has more exceptions at each level, mostly for the purchases' own categories.
func (d *draft) policy(purchases []bought) *shop.Policy {
	window := func() int { return pick(d.dice, 14, 21, 30, 45, 60, 90) }
	p := &shop.Policy{ReturnDays: window(), ExchangeDays: window(), CancelShipped: d.percent(40), RedirectShipped: d.percent(50)}
	if d.level == 1 {
		return p
	}
	p.RedirectStandardOnly, p.CancelDays, p.CardDays = d.percent(40), pick(d.dice, 0, 0, 1, 2, 7), pick(d.dice, 0, 14, 21, 30, 45)
	if d.level >= 3 && d.percent(70) {
		p.DamagedDays = pick(d.dice, 30, 60, 90, 120)
	}
	p.CategoryDays = map[string]int{}
	for range d.level - 1 {
		category := pick(d.dice, pick(d.dice, purchases...).product.Kind.Category, pick(d.dice, d.catalog.Categories...))
		p.CategoryDays[category] = otherThan(d.dice, p.ReturnDays, []int{0, 7, 14, 30, 60, 90, 120})
	}
	return p
}

// spoilAfterSale has the policy forbid all remedies of a change that is required.
func (d *draft) spoilAfterSale(Item, *catalog.Product) {
	changes := d.Goal.Changes
	spoilt := d.below(len(changes))
	for changes[spoilt].Optional {
		spoilt = (spoilt + 1) % len(changes)
	}
	if found, err := changes[spoilt].Bought.find(d.catalog, &d.Setup, ""); err == nil && found.order.Status.IsOpen() {
		d.Setup.Orders = slices.Clone(d.Setup.Orders)
		d.Setup.Orders[found.index].Status = shop.Shipped
	}
	d.drawPolicy(func(i, n int) bool {
		return changes[i].Optional || (n == len(changes[i].remedies())) == (i == spoilt)
	})
}
