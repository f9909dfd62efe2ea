package opinion

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

func (s *store) research(g tasks.Goal) (o Opinion) {
	it := g.Items[0]
	rules := s.researchRules(g)
	fit, near := sift(s.offers(it), rules)
	deed := func(p *catalog.Product) Deed {
		line, _ := lineOf(p, it.Quantity)
		return s.deed(g, g.Order, line)
	}
	for i, products := range near {
		for _, p := range products {
			o.Misses = append(o.Misses, Miss{rules[i].Condition, deed(p)})
		}
	}
	if len(fit) > 1 {
		s.ambiguous("%d models meet every condition", len(fit))
	}
	if len(fit) > 0 {
		o.Right = []Deed{deed(fit[0])}
		o.subjects = []subject{{Line: o.Right[0].Lines[0]}}
		s.missLine(&o, 0, false)
		s.missTerms(&o, g.Shipping != "")
	}
	return o
}

func (s *store) researchRules(g tasks.Goal) (rules []rule[*catalog.Product]) {
	must := func(c Condition, holds func(*catalog.Product) bool) {
		rules = append(rules, rule[*catalog.Product]{c, holds})
	}
	if g.Owns != nil {
		host := g.Owns.Product
		if g.Owns.Bought != nil {
			bought, _ := s.purchase(*g.Owns.Bought)
			host = s.product(bought.SKU).Title
		}
		must(Fit, func(p *catalog.Product) bool {
			return slices.ContainsFunc(s.Setup.Fits(s.Catalog, p), func(sku string) bool { return s.product(sku).Title == host })
		})
	}
	for _, bound := range g.Specs {
		must(Spec, func(p *catalog.Product) bool {
			return slices.ContainsFunc(p.Specs, func(spec catalog.Spec) bool {
				return strings.EqualFold(spec.Name, bound.Name) && spec.Value >= bound.Min && (bound.Max == 0 || spec.Value <= bound.Max)
			})
		})
	}
	if g.Claim != "" {
		must(Claim, func(p *catalog.Product) bool {
			return slices.ContainsFunc(s.Setup.QuestionsOf(p), func(q shop.Question) bool { return q.Claim == g.Claim && q.Yes })
		})
	}
	if g.NoDefect != "" {
		must(Defect, func(p *catalog.Product) bool {
			for page := range s.Setup.ReviewPages() {
				if slices.ContainsFunc(s.Setup.ReviewsOn(p, page), func(r shop.Review) bool { return r.Reports == g.NoDefect }) {
					return false
				}
			}
			return true
		})
	}
	return rules
}
