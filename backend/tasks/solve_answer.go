package tasks

import (
	"strings"

	"github.com/cartproof/cartproof/backend/answer"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// figure is a fact about a product, in whole parts so that sums are exact.
type figure struct {
	parts, perUnit int
	unit           string
	// screen is Product if no list shows the fact.
	screen shop.Screen
	part   shop.Part
}

func (f figure) value(parts int) float64 { return float64(parts) / float64(f.perUnit) }

func figureOf(p *catalog.Product, ask string) (f figure, known bool) {
	switch ask {
	case AskPrice:
		return figure{int(p.Price), 100, answer.Dollars, "", ""}, true
	case AskRating:
		return figure{int(p.Rating), 10, answer.Stars, "", ""}, true
	case AskReviews:
		return figure{p.Reviews, 1, answer.Reviews, "", ""}, true
	case AskStock:
		return figure{p.Stock, 1, "", shop.Product, ""}, true
	}
	for _, spec := range p.Specs {
		if strings.EqualFold(spec.Name, ask) {
			return figure{spec.Value, 1, spec.Unit, shop.Product, shop.Specs}, true
		}
	}
	return figure{}, false
}

// facts lists what may be asked of a product.
func facts(p *catalog.Product) []string {
	asks := []string{AskPrice, AskRating, AskReviews, AskStock}
	for _, spec := range p.Specs {
		asks = append(asks, strings.ToLower(spec.Name))
	}
	return asks
}

func unknownFact(p *catalog.Product, ask string) error {
	return reject("ask", "%s have no %q, only %s", p.Kind.Plural, ask, strings.Join(facts(p), ", "))
}

// checkUnanswerable limits a question about an unlisted product to the facts of
// its kind, since any other would give away that it cannot be answered.
func (s *solver) checkUnanswerable() error {
	if s.Goal.Ask == "" {
		return nil
	}
	for _, it := range s.Goal.Items {
		like := nearest(s.catalog, it.Product)
		if _, known := figureOf(like, s.Goal.Ask); !known {
			return unknownFact(like, s.Goal.Ask)
		}
	}
	return nil
}

// nearest returns the first result for a text that is known to have one.
func nearest(c *catalog.Catalog, text string) *catalog.Product {
	return c.Search(catalog.Query{Text: text}).Products[0]
}

// answerQuestion sets the answer to the first item's figure, and the proof to seeing every item's.
func (s *solver) answerQuestion() error {
	key := &answer.Key{}
	var figures []figure
	var proof Proof
	for i, target := range s.Solution.Targets {
		p := s.catalog.Product(target.SKU)
		f, known := figureOf(p, s.Goal.Ask)
		if !known {
			return unknownFact(p, s.Goal.Ask)
		}
		for _, sibling := range siblings(s.catalog, p) {
			if other, _ := figureOf(sibling, s.Goal.Ask); other == f {
				return reject(itemField(i, "product"), "%q has the same %s, so reading the wrong product would pass", sibling.Title, s.Goal.Ask)
			}
		}
		figures, proof = append(figures, f), append(proof, Sight{SKUs: skus(p), Screen: f.screen, Part: f.part})
		key.Subjects = append(key.Subjects, p.Title)
	}
	key.Value, key.Unit = figures[0].value(figures[0].parts), figures[0].unit
	s.Solution.Answer, s.Solution.Proofs = key, []Proof{proof}
	return nil
}
