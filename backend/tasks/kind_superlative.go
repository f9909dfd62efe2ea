package tasks

import (
	"github.com/cartproof/cartproof/backend/answer"
	"github.com/cartproof/cartproof/backend/catalog"
)

// Superlative asks which match comes first by price, rating or reviews.
const Superlative Kind = "t2"

func superlative() kindDef {
	return kindDef{
		Traits: Traits{Asks: true}, tier: true, turns: 8,
		shape: shape{1, 1, "query best", bandFields},
		firstItem: func(d *draft, p *catalog.Product) Item {
			// Results start in the order of most reviews, so that would teach nothing.
			it := Item{Query: d.query(p), Best: pick(d.dice, catalog.PriceLow, catalog.PriceLow, catalog.PriceHigh, catalog.TopRated)}
			return d.withBands(it, p, d.between(1, 2))
		},
		drawRest: (*draft).unstockBest,
		spoil:    (*draft).unstockAll,
		plan:     (*planner).prove,
		request:  writer.superlativeRequest,
		solve: func(s *solver) error {
			winner := s.catalog.Product(s.Solution.Targets[0].SKU)
			s.Solution.Answer = &answer.Key{Name: winner.Title}
			s.Solution.Proofs = []Proof{{{SKUs: skus(winner), Survey: new(s.criteria(s.catalog, s.Goal.Items[0]))}}}
			return nil
		},
	}
}
