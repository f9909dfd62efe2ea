package screens

import (
	"strconv"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

func quantityStepper() choice[func(*painter, counter) []wire.Node] {
	return choice[func(*painter, counter) []wire.Node]{traits{name: "stepper", extra: extra{percent: 15}, rules: countedBy(shop.Stepped, "")}, (*painter).stepper}
}

func (p *painter) stepper(c counter) []wire.Node {
	less, more, valueID := c.to(c.value-1), c.to(c.value+1), IDQuantity
	if c.line != nil {
		key := shop.LineKey(*c.line)
		less, more, valueID = shop.Op{Verb: shop.Decrease, Arg: key}, shop.Op{Verb: shop.Increase, Arg: key}, IDLineQuantity
	}
	size := 2 * p.vary("stepper size", 4)
	step := func(id, sign, description string, op shop.Op, possible bool) wire.Node {
		n := wide(36+size, described(description+" quantity"+c.of, p.outlined(p.button(id, sign, op, chipHeight+size))))
		n.Size, n.Radius = large, gap
		if !possible {
			n = p.disabled(n)
		}
		if !p.isClassic() {
			n.Border = p.line
		}
		return n
	}
	value := aligned(wire.Center, bold(p.text(valueID, strconv.Itoa(c.value), regular+1, p.ink)))
	return []wire.Node{
		step(IDDecrease, "−", "Decrease", less, c.value > 1),
		wide(28+size, described("Quantity "+value.Text, value)),
		step(IDIncrease, "+", "Increase", more, c.value < c.most),
	}
}
