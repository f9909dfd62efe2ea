package tasks

import (
	"github.com/cartproof/cartproof/backend/answer"
	"github.com/cartproof/cartproof/backend/catalog"
)

// BudgetFallback adds the highest-rated match within a budget or, failing that, the cheapest, and says its price.
const BudgetFallback Kind = "VU-BUDGET-FALLBACK"

func budgetFallback() kindDef {
	return kindDef{
		Traits: Traits{SoftBudget: true}, turns: 20,
		shape: shape{1, 1, "query max_price", "prime min_rating quantity best"},
		firstItem: func(d *draft, p *catalog.Product) Item {
			// If any match within the budget would do, so would the cheapest, whatever the budget.
			return Item{
				Query: d.query(p), Quantity: 1, Best: catalog.TopRated,
				MaxPrice: roundDown(p.Price * catalog.Cents(d.between(50, 130)) / 100), Prime: d.percent(20),
			}
		},
		drawRest: (*draft).unstockBest,
		spoil: func(d *draft, it Item, p *catalog.Product) {
			it.MaxPrice = 0
			d.unstockAll(it, p)
		},
		plan:    (*planner).fill,
		request: writer.budgetFallbackRequest,
		check: func(g Goal) error {
			if g.Items[0].Quantity != 1 {
				return reject(itemField(0, "quantity"), "%s adds one unit", BudgetFallback)
			}
			if best := g.Items[0].Best; best != "" && best != catalog.TopRated {
				return reject(itemField(0, "best"), "in %s it is %q, or left out", BudgetFallback, catalog.TopRated)
			}
			return nil
		},
		criteria: func(c *catalog.Catalog, s Spec, it *Item) {
			if it.Best == "" || first(candidates(c, *it), func(p *catalog.Product) bool { return s.Setup.Stock.InStock(p.SKU) }) == nil {
				it.MaxPrice, it.Best = 0, catalog.PriceLow
			}
		},
		solve: func(s *solver) error {
			if p := s.catalog.Product(s.Solution.Targets[0].SKU); p.Price > s.Goal.Items[0].MaxPrice.Cents() {
				s.Solution.Answer = &answer.Key{Value: float64(p.Price) / 100, Unit: answer.Dollars}
			}
			return nil
		},
	}
}
