package screens

import "github.com/cartproof/cartproof/backend/wire"

// variantSwatches shows colours without their names, but for the chosen one. Its allowance is for trying them.
func variantSwatches() choice[func(*painter, *stack, productOption)] {
	return choice[func(*painter, *stack, productOption)]{traits{name: "swatches", extra: extra{percent: 10}}, func(p *painter, s *stack, o productOption) {
		var swatches []wire.Node
		for _, value := range o.values {
			color, isColor := o.Swatch(value.text)
			if !isColor {
				p.addValueChips(s, o)
				return
			}
			swatches = append(swatches, p.swatch(value, color))
		}
		if p.draw("option label", 2) == 1 {
			s.row(4, p.chosenLabel(o))
			s.row(gap, swatches...)
		} else {
			s.row(6, append([]wire.Node{p.chosenLabel(o)}, swatches...)...)
		}
	}}
}

func (p *painter) swatch(value option, color wire.Color) wire.Node {
	var art []wire.Shape
	if value.on {
		art = []wire.Shape{{wire.Ellipse, int64(p.accent), 0, 0, 100, 100}, {wire.Ellipse, int64(p.card), 6, 6, 88, 88}}
	}
	art = append(art, wire.Shape{wire.Ellipse, int64(p.faint), 12, 12, 76, 76}, wire.Shape{wire.Ellipse, int64(color), 14, 14, 72, 72})
	size := 38 + 2*p.draw("swatch size", 4)
	return wire.Node{Kind: wire.Radio, ID: value.id, Description: value.text, Tap: value.op.String(), Checked: value.on, Art: art, Box: wire.Box{0, 0, size, size}}
}
