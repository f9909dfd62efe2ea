package opinion

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

func cents(d tasks.Dollars) int { return int(math.Round(100 * float64(d))) }

func hundredths(n int) string { return fmt.Sprintf("%d.%02d", n/100, n%100) }

// merit is higher for the product that a superlative prefers.
func merit(best catalog.Sort, p *catalog.Product) int {
	switch best {
	case catalog.PriceLow:
		return -int(p.Price)
	case catalog.PriceHigh:
		return int(p.Price)
	case catalog.TopRated:
		return int(p.Rating)
	case catalog.MostReviews:
		return p.Reviews
	default:
		return 0
	}
}

// candidates returns a line of each product that will do for an item, the cheapest first.
func (s *store) candidates(it tasks.Item) (lines []shop.Line) {
	products := slices.DeleteFunc(s.offers(it), func(p *catalog.Product) bool {
		_, exists := variantOf(p, it.Variant)
		return !exists || it.Prime && !p.Prime || 10*int(p.Rating) < cents(tasks.Dollars(it.MinRating)) ||
			int(p.Price) < cents(it.MinPrice) || it.MaxPrice > 0 && int(p.Price) > cents(it.MaxPrice)
	})
	slices.SortStableFunc(products, func(a, b *catalog.Product) int {
		return cmp.Or(cmp.Compare(merit(it.Best, b), merit(it.Best, a)), cmp.Compare(a.Price, b.Price))
	})
	for _, p := range products {
		line, _ := lineOf(p, it.Quantity, it.Variant)
		lines = appendIf(merit(it.Best, p) == merit(it.Best, products[0]), lines, line)
	}
	return lines
}

// choose solves a goal whose items are named, or described by bands and superlatives.
func (s *store) choose(g tasks.Goal, order bool) (o Opinion) {
	choices, first := make([][]shop.Line, len(g.Items)), s.deed(g, order)
	for i, it := range g.Items {
		if choices[i] = s.candidates(it); len(choices[i]) == 0 {
			return Opinion{}
		}
		if it.Best != "" && len(choices[i]) > 1 {
			s.ambiguous("%d products tie for %q", len(choices[i]), it.Query)
		}
		first.Lines, o.subjects = append(first.Lines, choices[i][0]), append(o.subjects, subject{Line: choices[i][0]})
		o.AnyOptions = append(o.AnyOptions, it.Variant == "")
	}
	for i := range choices {
		for _, line := range choices[i][min(i, 1):] {
			d := first
			d.Lines = slices.Clone(first.Lines)
			d.Lines[i] = line
			d, isAffordable := s.afford(d, g.Budget)
			o.Right = appendIf(isAffordable, o.Right, d)
		}
	}
	return o
}

// afford keeps a deed's own code or, if an order has none, tries every code to stay within a budget.
func (s *store) afford(d Deed, budget tasks.Dollars) (Deed, bool) {
	codes := []string{d.Promo}
	for _, promo := range s.Setup.Promos {
		codes = appendIf(d.Order && d.Promo == "", codes, promo.Code)
	}
	for _, d.Promo = range codes {
		if total, applies := s.total(d); d.Promo == "" && budget == 0 || applies && (budget == 0 || total <= cents(budget)) {
			return d, true
		}
	}
	return d, false
}

// plain solves a goal of a kind without levels.
func (s *store) plain(kind tasks.Kind, g tasks.Goal) (o Opinion) {
	g.Items = slices.Clone(g.Items)
	it, isOverBudget := &g.Items[0], false
	switch kind {
	case tasks.CheapestQty:
		it.Best = catalog.PriceLow
	case tasks.CompareSwap:
		old := s.Catalog.Products[slices.IndexFunc(s.Catalog.Products, func(p *catalog.Product) bool { return p.Title == g.Remove[0] })]
		it.Best, it.MinRating = catalog.TopRated, max(it.MinRating, tasks.Stars(old.Rating+1)/10)
	case tasks.BudgetFallback:
		if isOverBudget = len(s.candidates(*it)) == 0; isOverBudget {
			it.Best, it.MaxPrice = catalog.PriceLow, 0
		}
	}
	if o = s.choose(g, kind == tasks.Checkout || kind == tasks.ExactOrder); !o.Possible() {
		return o
	}
	lines := o.Right[0].Lines
	p := s.product(lines[0].SKU)
	switch {
	case kind == tasks.QtyAdjust && !slices.ContainsFunc(s.State.Cart, func(l shop.Line) bool { return l.SKU == p.SKU && l.Variant == lines[0].Variant }):
		return Opinion{}
	case isOverBudget:
		o.Answer = hundredths(int(p.Price))
	case kind == tasks.Lookup:
		o.Right, o.Answer = []Deed{{}}, hundredths(figure(p, g.Ask))
	case kind == tasks.Superlative:
		o.Right, o.Answer = []Deed{{}}, p.Title
	case kind == tasks.Compare:
		a, b := figure(p, g.Ask), figure(s.product(lines[1].SKU), g.Ask)
		if o.Right, o.Answer = []Deed{{}}, hundredths(max(a-b, b-a)); g.Sum {
			o.Answer = hundredths(a + b)
		}
	}
	return o
}

// figure returns a fact of a product, in hundredths.
func figure(p *catalog.Product, ask string) int {
	facts := map[string]int{"price": int(p.Price), "rating": 10 * int(p.Rating), "reviews": 100 * p.Reviews, "stock": 100 * p.Stock}
	for _, spec := range p.Specs {
		facts[strings.ToLower(spec.Name)] = 100 * spec.Value
	}
	return facts[strings.ToLower(ask)]
}
