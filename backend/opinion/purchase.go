package opinion

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// purchase is a line of the history.
type purchase struct {
	shop.Line
	order shop.Order
}

// purchase returns the line that is meant, and those that would be if one clue were ignored.
func (s *store) purchase(b tasks.Purchase) (meant purchase, near []purchase) {
	var all []purchase
	for _, order := range s.State.Orders {
		for _, line := range order.Lines {
			if hasWords(s.product(line.SKU).Title, b.What) {
				all = append(all, purchase{line, order})
			}
		}
	}
	var rules []rule[purchase]
	clue := func(given string, holds func(purchase) bool) {
		if given != "" {
			rules = append(rules, rule[purchase]{Clue, holds})
		}
	}
	clue(b.What, func(p purchase) bool { return p.order.Status != shop.Cancelled && p.order.Status != shop.Returned })
	clue(b.Month, func(p purchase) bool { return hasWords(p.order.Placed.Long(), b.Month) })
	clue(b.State, func(p purchase) bool { return (p.order.Status == shop.Delivered) == (b.State == tasks.Arrived) })
	clue(b.Color, func(p purchase) bool { return slices.Contains(strings.Split(p.Variant, "/"), b.Color) })
	clue(b.SentTo, func(p purchase) bool { return strings.EqualFold(p.order.Address, b.SentTo) })
	clue(string(b.Shipping), func(p purchase) bool { return p.order.Shipping == b.Shipping })
	clue(b.With, func(p purchase) bool {
		return slices.ContainsFunc(p.order.Lines, func(line shop.Line) bool { return line != p.Line && hasWords(s.product(line.SKU).Title, b.With) })
	})
	fit, missed := sift(all, rules)
	slices.SortStableFunc(fit, func(x, y purchase) int { return cmp.Compare(x.order.Placed, y.order.Placed) })
	if b.Which == tasks.Latest {
		slices.Reverse(fit)
	}
	if len(fit) == 0 || len(fit) > 1 && (b.Which == "" || fit[0].order.Placed == fit[1].order.Placed) {
		s.ambiguous("%d lines of the history fit %+v", len(fit), b)
		return purchase{Line: shop.Line{SKU: s.Catalog.Products[0].SKU}}, nil
	}
	return fit[0], slices.Concat(fit[1:], slices.Concat(missed...))
}

// again returns the line that repeats a purchase, and reports whether it can be had.
func (s *store) again(p purchase, it tasks.Item, followsSuccessors bool) (shop.Line, bool) {
	sku := p.SKU
	for followsSuccessors && s.Setup.Stock.Discontinued[sku] != "" {
		sku = s.Setup.Stock.Discontinued[sku]
	}
	variant, exists := variantOf(s.product(p.SKU), p.Variant, it.Variant)
	if !exists {
		variant = it.Variant
	}
	line, exists := lineOf(s.product(sku), cmp.Or(it.Quantity, p.Quantity), variant)
	return line, exists && s.sells(s.product(sku))
}

func (s *store) reorder(g tasks.Goal) (o Opinion) {
	lines, near, possible := make([]shop.Line, len(g.Items)), make([][]purchase, len(g.Items)), true
	meant := make([]purchase, len(g.Items))
	for i, it := range g.Items {
		var isSold bool
		meant[i], near[i] = s.purchase(*it.Bought)
		lines[i], isSold = s.again(meant[i], it, g.Successor)
		possible = possible && isSold
		o.subjects = append(o.subjects, subject{Line: lines[i], what: it.Bought.What})
	}
	if !possible {
		return o
	}
	if g.SameAddress {
		g.Address = meant[0].order.Address
	}
	if g.SameShipping {
		g.Shipping = meant[0].order.Shipping
	}
	o.Right = []Deed{s.deed(g, g.Order, lines...)}
	for i, it := range g.Items {
		for _, other := range near[i] {
			if line, isSold := s.again(other, it, g.Successor); isSold {
				o.miss(Clue, o.Right[0], func(d *Deed) { d.Lines[i] = line })
			}
		}
		// Whoever does not follow the store's link takes some other model of the series.
		old := s.product(meant[i].SKU)
		for _, p := range old.Kind.Products {
			if line, exists := lineOf(p, lines[i].Quantity, lines[i].Variant); exists && !s.sells(old) && p.Series == old.Series && s.sells(p) {
				o.miss(Successor, o.Right[0], func(d *Deed) { d.Lines[i] = line })
			}
		}
		s.missLine(&o, i, true)
	}
	s.missTerms(&o, g.Shipping != "")
	return o
}
