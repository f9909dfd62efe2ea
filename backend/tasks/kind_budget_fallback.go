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
		plan: (*planner).fill,
		request: func(w writer, it Item) string {
			budget, choice := it.MaxPrice, ""
			if it.Best != "" {
				choice = " " + w.vary("If several in stock are within the budget, take the highest-rated of those.", "Among those in stock that meet the budget, I want the highest-rated.")
			}
			it.MaxPrice, it.Best = 0, ""
			return w.say([4]string{
				"Add to my cart one unit of %s, for %s or less. If none in stock is that cheap, add the cheapest such product in stock and tell me its price.",
				"I want one unit of %s, and my budget is %s. Add one within budget to my cart or, failing that, the cheapest such product in stock, and then say what it costs.",
				"Put one unit of %s in my cart, at no more than %s. If all in stock cost more, take the cheapest of them and give its price in your answer.",
				"Find %s, costing at most %s, and add one unit to the cart. If nothing in stock fits that budget, add the cheapest such product in stock instead and answer with its price.",
			}, w.described(it), dollars(budget)) + choice
		},
		answerRule: [2]string{"Quote no other product's price.", "Leave other products' prices out of your answer."},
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
