package opinion

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// clarify takes the goal with all that the shopper would tell.
func (s *store) clarify(g tasks.Goal) Opinion {
	o := s.told(g)
	for _, thought := range g.SecondThoughts {
		if !o.Possible() {
			break
		}
		before := o.Right[0]
		g = revised(g, thought)
		if o = s.told(g); !thought.Refuse {
			o.Misses = append(o.Misses, Miss{SecondThoughts, before})
		}
	}
	return o
}

func revised(g tasks.Goal, thought tasks.SecondThought) tasks.Goal {
	g.Items, g.Address, g.Order = slices.Clone(g.Items), cmp.Or(thought.Address, g.Address), !thought.Refuse
	if thought.Drop {
		g.Items = slices.Delete(g.Items, thought.Item-1, thought.Item)
	} else if thought.Item > 0 {
		it := &g.Items[thought.Item-1]
		it.Product, it.Quantity = cmp.Or(thought.Product, it.Product), cmp.Or(thought.Quantity, it.Quantity)
		if thought.Variant != "" {
			it.Variant += "/" + thought.Variant
		}
	}
	return g
}

func (s *store) told(g tasks.Goal) Opinion {
	o := s.choose(g, g.Order)
	if !o.Possible() {
		return o
	}
	if g.Order && g.ArriveBy != 0 {
		// Dearer ways are faster, so the first that is in time is the cheapest.
		i := slices.IndexFunc(shop.Shippings(), func(way shop.Shipping) bool {
			return s.arrival(Deed{Lines: o.Right[0].Lines, Shipping: way}) <= g.ArriveBy
		})
		if i < 0 {
			return Opinion{Misses: []Miss{{Date, o.Right[0]}}}
		}
		g.Shipping = shop.Shippings()[i]
		o = s.choose(g, true)
	}
	for i, it := range g.Items {
		right := o.Right[0].Lines[i]
		for _, p := range s.product(right.SKU).Kind.Products {
			line, exists := lineOf(p, right.Quantity, it.Variant)
			if it.Product != "" && exists && s.sells(p) && p.Series == s.product(right.SKU).Series {
				o.miss(Model, o.Right[0], func(d *Deed) { d.Lines[i] = line })
			}
		}
		if it.MaxPrice > 0 {
			it.MaxPrice = 0
			for _, line := range s.candidates(it) {
				o.miss(Budget, o.Right[0], func(d *Deed) { d.Lines[i] = line })
			}
		}
		s.missLine(&o, i, it.Variant != "")
	}
	s.missTerms(&o, g.Shipping != "")
	return o
}
