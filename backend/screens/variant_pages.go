package screens

import (
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// variantPages lists each option's values on a page of its own, with a picture of each.
func variantPages() choice[func(*painter, *stack, productOption)] {
	t := traits{name: "pages", unseen: true, extra: extra{turns: 1, percent: 20}, rules: optionsIn(shop.Sheet)}
	return choice[func(*painter, *stack, productOption)]{t, func(p *painter, s *stack, o productOption) {
		s.row(2, p.foldRow(o.panel, o.Name, o.chosen))
		p.sheet(o.panel, "Select "+strings.ToLower(o.Name), fullScreen, func(content, _ *stack) {
			product, size := p.product(p.State.Page.Pick.SKU), 64+8*p.draw("option picture", 5)
			for _, value := range o.values {
				row := p.optionRow(value)
				row.Box[3], row.Size, row.Pad, row.Kind, row.Bold = size, p.size(large), gap, wire.Radio, value.on
				if value.on {
					row = trailing(p.symbol(checkIcon(), p.accent), 20, row)
				}
				content.row(gap, p.picture(product, value.op.Arg, wire.Box{0, 0, size, size}), row)
				content.row(gap, group(p.line, wire.Box{3: 1}))
			}
		})
	}}
}
