package screens

import "github.com/cartproof/cartproof/backend/wire"

func variantChips() choice[func(*painter, *stack, productOption)] {
	return choice[func(*painter, *stack, productOption)]{traits{name: "chips"}, (*painter).addValueChips}
}

// addValueChips has the option's name before its chips or above them.
func (p *painter) addValueChips(s *stack, o productOption) {
	if p.vary("option label", 2) == 1 {
		s.row(4, p.chosenLabel(o))
		p.addChips(s, o.values...)
		return
	}
	row := []wire.Node{p.choiceLabel(o.Name)}
	for _, value := range o.values {
		row = append(row, wide(min(68, (s.width-choiceLabelWidth)/len(o.values)-6), p.optionChip(value)))
	}
	s.row(6, row...)
}

func (p *painter) chosenLabel(o productOption) wire.Node {
	return p.text("", o.Name+": "+o.chosen, regular-1, p.ink)
}
