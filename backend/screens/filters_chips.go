package screens

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// filterChips has everything in two rows above the list. Bands of price need more room, and get a sheet.
func filterChips() choice[func(*painter, *body)] {
	rules := func(ui *shop.Interface) {
		if ui.Rules.PriceBands {
			ui.Rules.Panels = append(ui.Rules.Panels, groupPanel(pricePanel, shop.Sheet))
		}
	}
	return choice[func(*painter, *body)]{traits{name: "chips", rules: rules}, func(p *painter, b *body) {
		var sorts, floors, prices []wire.Node
		for _, o := range p.toggles(sortPanel) {
			sorts = append(sorts, p.optionChip(o))
		}
		for _, o := range p.toggles(ratingPanel) {
			o.text = strings.Replace(o.text, " & up", "+", 1)
			floors = append(floors, wide(52, p.optionChip(o)))
		}
		if filter := p.State.Page.Query.Filter; p.Setup.UI.Rules.PriceBands {
			prices = []wire.Node{p.priceOpener()}
		} else {
			prices = []wire.Node{p.bound(IDFilterMin, "Min", shop.FilterMin, filter.MinPrice), p.bound(IDFilterMax, "Max", shop.FilterMax, filter.MaxPrice)}
		}
		sorts[slices.IndexFunc(sorts, func(n wire.Node) bool { return n.ID == IDSortReviews })].Box[2] = 90
		filters := slices.Concat(inOwnOrder(&p.Setup.UI, "filter chips", []wire.Node{wide(46, p.optionChip(p.toggles(primePanel)[0]))}, floors, prices)...)
		s, rows := inPanel(), inOwnOrder(&p.Setup.UI, "chip rows", sorts, filters)
		countsFirst := p.vary("count place", 2) == 1
		if countsFirst {
			s.y = 2
			p.addCount(s)
		}
		first := len(s.nodes)
		s.row(6, rows[0]...)
		s.row(0, rows[1]...)
		// Nine controls share two rows, which leaves no room for larger text.
		for i := first; i < len(s.nodes); i++ {
			if s.nodes[i].Size = min(s.nodes[i].Size, regular-1); !p.isClassic() {
				s.nodes[i].Pad = max(s.nodes[i].Pad, 3)
			}
		}
		if countsFirst {
			s.y += gap
		} else {
			p.addCount(s)
		}
		b.above = p.panel(p.squeeze(s))
	}}
}

// bound is a field that stays empty, and has the bound as its hint.
func (p *painter) bound(id, name string, verb shop.Verb, amount catalog.Cents) wire.Node {
	n := p.field(id, name+" $", shop.Op{Verb: verb}, chipHeight)
	n.Description, n.Pad = name+"imum price in dollars", 6
	if amount > 0 {
		n.Hint = name + " " + wholeDollars(amount)
		n.Fill, n.Border = p.tint, p.accent
	}
	if len(n.Hint) > len("Max $1,000") {
		n.Pad, n.Size = 3, small
	}
	return n
}
