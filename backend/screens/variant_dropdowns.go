package screens

import "github.com/cartproof/cartproof/backend/shop"

func variantDropDowns() choice[func(*painter, *stack, productOption)] {
	t := traits{name: "drop-downs", extra: extra{percent: 10}, rules: optionsIn(shop.Menu)}
	return choice[func(*painter, *stack, productOption)]{t, func(p *painter, s *stack, o productOption) {
		s.row(6, p.choiceLabel(o.Name), p.dropDown(o.panel, o.Name, o.chosen))
		p.addOpenMenu(s, o.panel, func() []option { return o.values })
	}}
}
