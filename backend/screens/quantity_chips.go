package screens

import "github.com/cartproof/cartproof/backend/wire"

// quantityChips has a chip for each quantity on a product's page. The cart, which allows more, steps.
func quantityChips() choice[func(*painter, counter) []wire.Node] {
	return choice[func(*painter, counter) []wire.Node]{traits{name: "chips"}, func(p *painter, c counter) (chips []wire.Node) {
		if c.line != nil {
			return p.stepper(c)
		}
		for _, o := range c.options() {
			chips = append(chips, p.optionChip(o))
		}
		return chips
	}}
}
