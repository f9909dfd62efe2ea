package tasks

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// CheapCart meets several needs within one budget, as cheaply as it can.
const CheapCart Kind = "t5"

func cheapCart() kindDef {
	return kindDef{
		Traits: Traits{ScoresCost: true}, tier: true, turns: 14,
		shape: shape{1, maxItems, "query quantity", "budget" + bandFields},
		firstItem: func(d *draft, p *catalog.Product) Item {
			it := Item{Query: d.query(p), Quantity: d.between(1, 3)}
			d.addQualityBand(&it)
			return it
		},
		drawRest: (*draft).budgetMore,
		spoil:    (*draft).unstockAffordable,
		plan:     (*planner).fill,
		request:  writer.cheapCartRequest,
		criteria: func(_ *catalog.Catalog, _ Spec, it *Item) { it.Best = catalog.PriceLow },
		solve:    (*solver).priceCart,
	}
}

func (d *draft) addQualityBand(it *Item) {
	it.Prime = d.percent(40)
	if !it.Prime || d.percent(20) {
		it.MinRating = pick[Stars](d.dice, 4, 4, 4.5)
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
	d.unstockBest()
}

// unstockAffordable mostly leaves in stock the matches that would break the budget.
// If there are none, it then changes nothing.
func (d *draft) unstockAffordable(it Item, cheapest *catalog.Product) {
	if d.percent(85) {
		most := cheapest.Price + (d.Goal.Budget.Cents()-d.Solution.Cheapest)/catalog.Cents(it.Quantity)
		if first(candidates(d.catalog, it), func(p *catalog.Product) bool { return p.Price > most && d.Setup.Stock.InStock(p.SKU) }) == nil {
			return
		}
		it.MaxPrice = Dollars(most) / 100
	}
	d.unstockAll(it, cheapest)
}

func (s *solver) priceCart() error {
	lines := s.lines()
	s.Solution.Cheapest = shop.Subtotal(s.catalog, lines)
	cheapest := func(i int) Sight {
		return Sight{SKUs: []string{lines[i].SKU}, Survey: new(s.criteria(s.catalog, s.Goal.Items[i]))}
	}
	s.blockIfOverBudget(lines, 0, cheapest)
	// A shopper may as well filter by what there is to spend, and find nothing.
	noneWithin := func(i int, amount catalog.Cents, known Proof) {
		if capped := s.Goal.Items[i]; s.Goal.Budget > 0 && amount > 0 && amount < shop.Subtotal(s.catalog, lines[i:i+1]) {
			capped.MaxPrice = Dollars(max(amount/catalog.Cents(capped.Quantity), 1)) / 100
			s.Solution.Proofs = append(s.Solution.Proofs, append(known, Sight{Survey: &capped}))
		}
	}
	for i := range lines {
		left := s.Goal.Budget.Cents()
		noneWithin(i, left, nil)
		var others Proof
		for j := range lines {
			if j != i {
				left, others = left-shop.Subtotal(s.catalog, lines[j:j+1]), append(others, cheapest(j))
			}
		}
		noneWithin(i, left, others)
	}
	return nil
}
