package screens

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// priceFields hold their bounds, since Apply sends whatever is in them.
func priceFields() choice[func(*painter, *stack)] {
	return choice[func(*painter, *stack)]{traits{name: "fields"}, func(p *painter, s *stack) {
		field := func(id, name string, verb shop.Verb, amount catalog.Cents) wire.Node {
			n := described(name+"imum price in dollars", p.formField(id, string(verb), name+" $", shop.Op{Verb: verb}, 42))
			if amount > 0 {
				n.Text = wholeDollars(amount)
			}
			return n
		}
		filter := p.State.Query().Filter
		s.row(gap, field(IDFilterMin, "Min", shop.FilterMin, filter.MinPrice), wide(20, aligned(wire.Center, p.text("", "to", regular-1, p.faint))),
			field(IDFilterMax, "Max", shop.FilterMax, filter.MaxPrice))
	}}
}
