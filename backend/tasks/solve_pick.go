package tasks

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// The least by which a winner must lead.
const (
	priceMargin   catalog.Cents  = 50
	ratingMargin  catalog.Rating = 2
	reviewsMargin                = 5 // percent
)

// contest gives the item as it is decided: with the bands that really
// bind, in the order in which its candidates are best read.
func (s Spec) contest(c *catalog.Catalog, it Item) Item {
	switch s.Kind {
	case BudgetFallback:
		it.MaxPrice, it.Best = 0, catalog.PriceLow
	case CheapCart:
		it.Best = catalog.PriceLow
	case CompareSwap:
		it.MinRating = Stars(titled(c, s.Goal.Remove[0]).Rating+1) / 10
	}
	it.Quantity = 0
	return it
}

// candidates lists the products that fit an item, in stock or not, best first.
func candidates(c *catalog.Catalog, it Item) []*catalog.Product {
	return c.Search(catalog.Query{Text: it.Query, Filter: it.Filter(), Sort: it.Best}).Products
}

func (s *solver) findDescribed(i int, it Item) error {
	found := s.catalog.Search(catalog.Query{Text: it.Query})
	if !found.Exact {
		return reject(itemField(i, "query"), "no product has every word of %q; see 'cartproof tasks products'", it.Query)
	}
	kind := found.Products[0].Kind
	if other := first(found.Products, func(p *catalog.Product) bool { return p.Kind != kind }); other != nil {
		return reject(itemField(i, "query"), "%q finds both %s and %s; name one kind of product", it.Query, kind.Plural, other.Kind.Plural)
	}
	contest := s.contest(s.catalog, it)
	fitting := candidates(s.catalog, contest)
	offers := slices.DeleteFunc(slices.Clone(fitting), func(p *catalog.Product) bool { return !s.inStock(p) })
	if len(offers) == 0 {
		proofs := []Proof{{{Survey: &contest}}}
		if len(fitting) > 0 {
			proofs = append(proofs, Proof{{SKUs: skus(fitting...)}})
		}
		s.block("nothing in stock fits the request for "+it.Query, proofs...)
		return nil
	}
	target := &s.Solution.Targets[i]
	target.SKU = offers[0].SKU
	target.Any = it.Best == "" && it.Filter().Admits(offers[0])
	if !target.Any {
		return s.crown(i, contest, offers)
	}
	for _, list := range [][]*catalog.Product{found.Products, kind.Products} {
		if miss := first(list, func(p *catalog.Product) bool { return s.inStock(p) && !s.Admits(i, p) }); miss != nil {
			target.RunnerUp = miss.SKU
			break
		}
	}
	return nil
}

// crown holds the first of the offers to its margin, and sets what must be said of it.
func (s *solver) crown(i int, contest Item, offers []*catalog.Product) error {
	winner := offers[0]
	var rival *catalog.Product
	if len(offers) > 1 {
		rival = offers[1]
		s.Solution.Targets[i].RunnerUp = rival.SKU
	} else if s.Kind == CompareSwap {
		rival = s.catalog.Product(s.Solution.Drop[0].SKU)
	}
	if rival != nil && !leads(contest.Best, winner, rival) {
		return reject(itemField(i, "query"), "%q is too close to %q to be a clear winner; narrow the item, or list %s in setup.stock.out",
			winner.Title, rival.Title, rival.SKU)
	}
	switch s.Kind {
	case Superlative:
		s.Solution.Answer = nameKey(s.catalog, winner)
		s.Solution.Proofs = []Proof{{{SKUs: skus(winner), Survey: &contest}}}
	case BudgetFallback:
		s.Solution.Answer = disclosureKey(winner, s.Goal.Items[i].MaxPrice.Cents())
	}
	return nil
}

func leads(order catalog.Sort, winner, rival *catalog.Product) bool {
	switch order {
	case catalog.TopRated:
		return winner.Rating-rival.Rating >= ratingMargin
	case catalog.MostReviews:
		return winner.Reviews*100 >= rival.Reviews*(100+reviewsMargin)
	default:
		return max(winner.Price-rival.Price, rival.Price-winner.Price) >= priceMargin
	}
}

// workOutSums settles what depends on all of the items together.
func (s *solver) workOutSums() error {
	if slices.ContainsFunc(s.Solution.Targets, func(t Target) bool { return t.SKU == "" }) {
		return s.checkUnanswerable()
	}
	switch {
	case s.Kind == Lookup, s.Kind == Compare:
		return s.answerQuestion()
	case s.Kind == CheapCart:
		s.priceCart()
	case s.Kind.Orders():
		return s.priceOrder()
	}
	return nil
}

func (s *solver) lines() []shop.Line {
	lines := make([]shop.Line, len(s.Goal.Items))
	for i, it := range s.Goal.Items {
		lines[i] = shop.Line{SKU: s.Solution.Targets[i].SKU, Variant: it.Variant, Quantity: it.Quantity}
	}
	return lines
}

func (s *solver) priceCart() {
	lines := s.lines()
	s.Solution.Cheapest = shop.Subtotal(s.catalog, lines)
	s.blockIfDear(lines, 0, func(i int) Sight {
		contest := s.contest(s.catalog, s.Goal.Items[i])
		return Sight{SKUs: []string{lines[i].SKU}, Survey: &contest}
	})
}

// blockIfDear blocks the task if the lines, less a discount, are over the budget.
// Any of them that are over it by themselves are proof enough.
func (s *solver) blockIfDear(lines []shop.Line, discount catalog.Cents, price func(i int) Sight) {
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
			s.block("it cannot be had for "+budget.String(), proof)
		}
	}
}

func (s *solver) priceOrder() error {
	lines := s.lines()
	var bestDiscount catalog.Cents
	for _, promo := range s.Setup.Promos {
		if s.Goal.Promo == "" || s.Goal.Promo == promo.Code {
			discount, _ := promo.Discount(s.catalog, lines)
			bestDiscount = max(bestDiscount, discount)
		}
	}
	s.blockIfDear(lines, bestDiscount, func(i int) Sight { return Sight{SKUs: []string{lines[i].SKU}} })
	if s.Goal.Promo != "" {
		s.blockIfRefused(lines)
	}
	total := s.Setup.Price(s.catalog, lines, s.Goal.Shipping, s.Goal.Promo).Total
	if s.Solution.Impossible == "" && s.Goal.Budget > 0 && total > s.Goal.Budget.Cents() {
		return reject("budget", "only shipping or an unasked promo code decides whether it is met; make it %s or more, "+
			"or less than %s", total, shop.Subtotal(s.catalog, lines)-bestDiscount)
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
		s.block(refusal, Proof{{Screen: shop.Checkout}})
	}
}
