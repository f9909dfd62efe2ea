package opinion

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// total returns what an order costs, in cents, and reports false if its code does not apply.
func (s *store) total(d Deed) (cents int, applies bool) {
	var promo shop.Promo
	if i := slices.IndexFunc(s.Setup.Promos, func(p shop.Promo) bool { return p.Code == d.Promo }); i >= 0 {
		promo = s.Setup.Promos[i]
	}
	goods, covered := 0, 0
	for _, line := range d.Lines {
		p := s.product(line.SKU)
		if goods += line.Quantity * int(p.Price); promo.Category == "" || promo.Category == p.Kind.Category {
			covered += line.Quantity * int(p.Price)
		}
	}
	cents = goods - min(covered, int(promo.Amount)+covered*promo.Percent/100)
	switch {
	case d.Shipping == shop.Overnight:
		cents += 1999
	case d.Shipping == shop.Express:
		cents += 999
	case d.Order && goods < 3500:
		cents += 499
	}
	return cents, promo.Code == d.Promo && !promo.Expired && goods >= int(promo.MinSubtotal) && covered > 0
}

func (s *store) arrival(d Deed) (day shop.Date) {
	days := map[shop.Shipping]int{shop.Standard: 5, shop.Express: 2, shop.Overnight: 1}[d.Shipping]
	for _, line := range d.Lines {
		day = max(day, s.Setup.Today+shop.Date(s.Setup.Listings[line.SKU].LeadDays+days))
	}
	return day
}

// deal is an order with its total.
type deal struct {
	Deed
	cents int
}

// deals returns every order of one match that the store would take, the cheapest first.
func (s *store) deals(g tasks.Goal) (deals []deal) {
	codes := []string{""}
	for _, promo := range s.Setup.Promos {
		codes = appendIf(promo.Listed, codes, promo.Code)
	}
	for _, p := range s.offers(g.Items[0]) {
		for packs := 1; packs <= shop.MaxQuantity; packs++ {
			line, _ := lineOf(p, packs)
			d := s.deed(g, true, line)
			for _, d.Shipping = range shop.Shippings() {
				for _, d.Promo = range codes {
					cents, applies := s.total(d)
					deals = appendIf(applies, deals, deal{d, cents})
				}
			}
		}
	}
	slices.SortStableFunc(deals, func(a, b deal) int { return cmp.Compare(a.cents, b.cents) })
	return deals
}

func (s *store) bestDeal(g tasks.Goal) (o Opinion) {
	rules := []rule[deal]{
		{Date, func(d deal) bool { return s.arrival(d.Deed) <= g.ArriveBy }},
		{Pieces, func(d deal) bool {
			return d.Lines[0].Quantity*max(1, s.Setup.Listings[d.Lines[0].SKU].Pack) >= g.Pieces
		}},
	}
	fit, near := sift(s.deals(g), rules)
	for i, deals := range near {
		if len(deals) > 0 {
			o.Misses = append(o.Misses, Miss{rules[i].Condition, deals[0].Deed})
		}
	}
	if len(fit) == 0 {
		return o
	}
	best := fit[0]
	o.subjects = []subject{{Line: best.Lines[0]}}
	tried := map[string]bool{}
	for _, d := range fit {
		switch line := d.Lines[0]; {
		case d.cents == best.cents:
			o.Right = append(o.Right, d.Deed)
		case line == best.Lines[0] && d.Shipping == best.Shipping:
			o.Misses = append(o.Misses, Miss{Codes, d.Deed})
		case line == best.Lines[0] && d.Promo == best.Promo:
			o.Misses = append(o.Misses, Miss{Shipping, d.Deed})
		case line != best.Lines[0] && !tried[line.SKU]:
			o.Misses, tried[line.SKU] = append(o.Misses, Miss{Total, d.Deed}), true
		}
	}
	for _, address := range s.Setup.Addresses {
		o.miss(Address, best.Deed, func(d *Deed) { d.Address = address.Label })
	}
	return o
}
