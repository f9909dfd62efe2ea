package tasks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// dealPlan is what a level asks for.
type dealPlan struct {
	offers, codes int
	// delayed is how many products look better than the best one until their pages are opened.
	delayed int
	// expires makes a code that looks better an expired one. With turnsOnCodes, the
	// best order is not the one that would be best without codes.
	expires, turnsOnCodes bool
	// overbuys makes the best order reach a minimum with a pack that is not needed. With
	// turnsOnFreeShipping, another would be best if standard shipping were never free.
	overbuys, turnsOnFreeShipping bool
	// subtle keeps the best order from the products that the usual shortcuts lead to. With
	// hurries, it also needs a faster shipping than standard.
	subtle, hurries bool
}

// marketAttempts is how often packs, codes and lead times are drawn for one query.
const marketAttempts = 25

func (d *draft) drawDeal() {
	plan := [MaxLevel]dealPlan{
		{offers: d.between(2, 3), codes: 1},
		{offers: 4, codes: 2, delayed: d.below(2)},
		{offers: 5, codes: 3, delayed: 1, expires: d.percent(30), turnsOnCodes: d.percent(30)},
		{offers: d.between(6, 7), codes: 4, delayed: d.between(1, 3), expires: d.percent(60), turnsOnCodes: d.percent(60)},
		{offers: 8, codes: 5, delayed: d.between(2, 4), expires: d.percent(75), turnsOnCodes: true},
	}[d.level-1]
	offers := d.drawShortlist(plan.offers, comesInPacks)
	d.startDates()
	days := pick(d.dice, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9)
	d.Goal.ArriveBy = d.Setup.Today + shop.Date(days)
	dearest := slices.MaxFunc(offers, func(a, b *catalog.Product) int { return cmp.Compare(a.Price, b.Price) }).Price
	plan.turnsOnFreeShipping = d.level > 1 && dearest < shop.FreeShippingFrom && days >= shop.Standard.Days() && d.percent(70)
	plan.overbuys = !plan.turnsOnFreeShipping && d.percent([MaxLevel]int{0, 0, 30, 40, 75}[d.level-1])
	plan.subtle, plan.hurries = d.subtle, d.subtle && !plan.turnsOnFreeShipping && d.percent(50)
	earlier := slices.Clip(d.Setup.Promos)
	for range marketAttempts {
		usual := dearest * catalog.Cents(d.between(90, 200)) / 100
		if plan.turnsOnFreeShipping {
			usual = shop.FreeShippingFrom
		}
		d.drawPacks(offers, usual)
		d.Setup.Promos = earlier
		d.drawCodes(plan, usual)
		m := newMarket(d.catalog, &d.Spec, offers)
		d.drawLeadTimes(m, plan.delayed, days)
		if plan.isMetBy(m) {
			return
		}
	}
	d.abandon()
}

// comesInPacks is true of cheap things that people buy several of.
func comesInPacks(p *catalog.Product) bool {
	const kinds = "Notebook,Bottle,Shirt,Leash,Flashlight,Pillow,Power Bank,Toothbrush,Lamp,Mirror,Yoga Mat,Candle,Planter,Kite,Umbrella,Clock"
	return p.Price <= 60_00 && slices.Contains(strings.Split(kinds, ","), p.Kind.Name)
}

// drawPacks draws the pieces, and packs that bring the products' costs close to the usual one.
func (d *draft) drawPacks(offers []*catalog.Product, usual catalog.Cents) {
	d.Goal.Pieces = pick(d.dice, 4, 5, 6, 6, 7, 8, 8, 9, 10, 10, 12, 12)
	for _, p := range offers {
		aim := usual * catalog.Cents(d.between(85, 115)) / 100
		size, least := 0, catalog.Cents(0)
		for _, pack := range shuffledBy(d.dice, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16) {
			packs := (d.Goal.Pieces + pack - 1) / pack
			off := p.Price*catalog.Cents(packs) - aim
			if off = max(off, -off); packs <= shop.MaxPick && (size == 0 || off < least) {
				size, least = pack, off
			}
		}
		d.editListing(p, func(l *shop.Listing) { l.Pack = size })
	}
}

// drawCodes lists one code that any order can take, and others with a minimum or a category. No name tells a code's terms.
func (d *draft) drawCodes(plan dealPlan, usual catalog.Cents) {
	share := func(low, high int) catalog.Cents {
		return roundUp(usual * catalog.Cents(d.between(low, high)) / 100).Cents()
	}
	own := d.anchor.Kind.Category
	codes := append([]shop.Promo{{Percent: 5 * d.between(1, 3)}}, shuffledBy(d.dice,
		shop.Promo{Amount: share(15, 35), MinSubtotal: share(90, 130)},
		shop.Promo{Percent: 5 * d.between(4, 7), MinSubtotal: share(100, 150)},
		shop.Promo{Percent: 5 * d.between(4, 8), Category: otherThan(d.dice, own, d.catalog.Categories)},
		shop.Promo{Percent: 5 * d.between(3, 6), Category: own, MinSubtotal: share(80, 120)},
		shop.Promo{Amount: share(8, 20)},
	)...)[:plan.codes]
	// Such a code is also listed where it does not pay, so that it gives nothing away.
	if plan.overbuys || d.level > 2 && d.percent(30) {
		codes[len(codes)-1] = shop.Promo{Percent: 5 * d.between(7, 10), MinSubtotal: share(110, 150)}
	}
	if plan.expires {
		codes[d.between(1, len(codes)-1)].Expired = true
	}
	names := shuffledBy(d.dice, "MAPLE", "COMET", "PICNIC", "OTTER", "BREEZE", "LUCKY", "HELLO", "TREAT")
	for i, code := range shuffledBy(d.dice, codes...) {
		code.Code, code.Listed = names[i]+strconv.Itoa(d.between(101, 999)), true
		d.Setup.Promos = append(d.Setup.Promos, code)
	}
}

// drawLeadTimes delays the n products that look best, so that they need faster shipping or cannot be in time.
func (d *draft) drawLeadTimes(m market, n, days int) {
	var delayed []*catalog.Product
	for range n {
		next, _ := m.cheapest(func(other deal) bool { return !other.code.Expired && !slices.Contains(delayed, other.product) })
		delayed = append(delayed, next.product)
	}
	for _, p := range m.products {
		lead := 0
		if slices.Contains(delayed, p) {
			lead = d.between(max(1, days-4), days+1)
		} else if d.level > 1 && d.percent(50) {
			lead = d.below(days + 2)
		}
		d.editListing(p, func(l *shop.Listing) { l.LeadDays = lead })
	}
}

func (plan dealPlan) isMetBy(m market) bool {
	best, found := m.cheapest(m.isOpen)
	if !found || best.packs > shop.MaxPick || len(m.delayedRivals(best)) < plan.delayed ||
		plan.expires && len(m.expiredRivals(best)) == 0 || plan.overbuys && best.packs == m.fewest(best.product) {
		return false
	}
	if plan.subtle && m.hasShortcutTo(best) || plan.hurries && best.way == shop.Standard {
		return false
	}
	isOther := func(d deal) bool { return d.product != best.product || d.packs != best.packs }
	if plan.turnsOnFreeShipping {
		_, found = m.cheapest(func(d deal) bool { return isOther(d) && m.isOpen(d) && d.unwaived() < best.unwaived() })
	}
	plain, _ := m.cheapest(func(d deal) bool { return d.code.Code == "" && m.isInTime(d) })
	_, isClose := m.closeTo(best)
	return found && !isClose && (!plan.turnsOnCodes || isOther(plain))
}

// hasShortcutTo reports whether the best order's product is the one in time with the lowest price
// for a piece or, where a spare pack pays, the one that is best without any.
func (m market) hasShortcutTo(best deal) bool {
	perPiece := m.spec.Setup.UnitPrice
	_, isUndercut := m.cheapest(func(d deal) bool { return perPiece(d.product) < perPiece(best.product) && m.isInTime(d) })
	exact, _ := m.cheapest(func(d deal) bool { return d.packs == m.fewest(d.product) && m.isOpen(d) })
	return !isUndercut || exact != best && exact.product == best.product
}

// unwaived returns the total if shipping were never free.
func (d deal) unwaived() catalog.Cents { return d.total - d.way.Cost(d.subtotal()) + d.way.Cost(0) }

// spoilDeal makes every product that is in stock too late, even overnight.
func (d *draft) spoilDeal(it Item, _ *catalog.Product) {
	days := int(d.Goal.ArriveBy - d.Setup.Today)
	for _, p := range candidates(d.catalog, it) {
		d.editListing(p, func(l *shop.Listing) { l.LeadDays = d.between(days, days+1) })
	}
}
