package tasks

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

func (s *solver) lines() []shop.Line {
	lines := make([]shop.Line, len(s.Goal.Items))
	for i, it := range s.Goal.Items {
		lines[i] = shop.Line{SKU: s.Solution.Targets[i].SKU, Variant: it.Variant, Quantity: it.Quantity}
	}
	return lines
}

// blockIfOverBudget blocks the task if the lines, less a discount, are over the budget.
// Any of them that are over it by themselves are proof enough.
func (s *solver) blockIfOverBudget(lines []shop.Line, discount catalog.Cents, price func(i int) Sight) {
	budget := s.Goal.Budget.Cents()
	for chosen := 1; budget > 0 && chosen < 1<<len(lines); chosen++ {
		var proof Proof
		cost := -discount
		for i := range lines {
			if chosen&(1<<i) != 0 {
				proof, cost = append(proof, price(i)), cost+shop.Subtotal(s.catalog, lines[i:i+1])
			}
		}
		if cost > budget {
			s.block(overBudget(budget), proof)
		}
	}
}

func overBudget(budget catalog.Cents) string { return "it cannot be had for " + budget.String() }

func (s *solver) priceOrder() error {
	lines := s.lines()
	var bestDiscount catalog.Cents
	for _, promo := range s.Setup.Promos {
		if s.Goal.Promo == "" || s.Goal.Promo == promo.Code {
			discount, _ := promo.Discount(s.catalog, lines)
			bestDiscount = max(bestDiscount, discount)
		}
	}
	price := func(i int) Sight { return Sight{SKUs: []string{lines[i].SKU}} }
	subtotal := shop.Subtotal(s.catalog, lines)
	if s.Goal.Promo == "" {
		s.blockIfOverBudget(lines, bestDiscount, price)
	} else {
		// Only trying a code shows what it is worth, so prices decide only beyond half off.
		s.blockIfOverBudget(lines, max(bestDiscount, subtotal/2), price)
		if budget := s.Goal.Budget.Cents(); budget > 0 && subtotal-bestDiscount > budget {
			s.block(overBudget(budget), Proof{{Promo: s.Goal.Promo}})
		}
		s.blockIfRefused(lines)
	}
	total := s.Setup.Price(s.catalog, lines, s.Goal.Shipping, s.Goal.Promo).Total
	if s.Solution.Impossible == "" && s.Goal.Budget > 0 && total > s.Goal.Budget.Cents() {
		return reject("budget", "only shipping or an unasked promo code decides whether it is met; make it %s or more, "+
			"or less than %s", total, subtotal-bestDiscount)
	}
	return nil
}

func (s *solver) blockIfRefused(lines []shop.Line) {
	refusal := s.Goal.Promo + " is not in setup.promos"
	promo, known := s.Setup.Promo(s.Goal.Promo)
	if known {
		_, refusal = promo.Discount(s.catalog, lines)
	}
	if refusal == "" {
		return
	}
	s.block(refusal, Proof{{Promo: s.Goal.Promo}})
	if promo.Listed && !promo.Expired {
		// The checkout shows a listed code's terms.
		s.block(refusal, Proof{{Screen: shop.Checkout, Part: shop.Offers}})
	}
}
