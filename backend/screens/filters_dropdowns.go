package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// filterDropDowns has a drop-down for the sort and one for the rating, which take effect at once.
func filterDropDowns() choice[func(*painter, *body)] {
	rules := func(ui *shop.Interface) {
		ui.Rules.Panels = append(ui.Rules.Panels, groupPanel(sortPanel, shop.Menu), groupPanel(ratingPanel, shop.Menu), groupPanel(pricePanel, shop.Sheet))
	}
	return choice[func(*painter, *body)]{traits{name: "drop-downs", extra: extra{turns: 2, percent: 10}, rules: rules}, func(p *painter, b *body) {
		s := inPanel()
		addMenu := func(name string) { p.addOpenMenu(s, name, func() []option { return p.exclusive(name, hide(name)) }) }
		addSort := func() {
			counted, sort := p.text(IDResultCount, p.resultCount(), regular-1, p.faint), wide(132, p.groupOpener(sortPanel))
			if p.draw("sort side", 2) == 0 {
				s.row(6, counted, sort)
			} else {
				s.row(6, sort, aligned(wire.End, counted))
			}
			addMenu(sortPanel)
		}
		addFilters := func() {
			s.row(6, inOwnOrder(&p.Setup.UI, "filter chips", wide(64, p.optionChip(p.toggles(primePanel)[0])), wide(112, p.groupOpener(ratingPanel)), p.priceOpener())...)
			addMenu(ratingPanel)
		}
		for _, add := range inOwnOrder(&p.Setup.UI, "chip rows", addSort, addFilters) {
			add()
		}
		if s.y += 2; p.clearLink() != nil {
			s.y -= gap
			s.apart(0, nil, p.clearLink())
		}
		b.above = p.panel(p.squeeze(s))
	}}
}
