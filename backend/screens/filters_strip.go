package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// filterStrip has all the chips in one row that scrolls sideways.
func filterStrip() choice[func(*painter, *body)] {
	rules := func(ui *shop.Interface) {
		ui.Rules.Panels = append(ui.Rules.Panels, groupPanel(pricePanel, shop.Sheet))
	}
	return choice[func(*painter, *body)]{traits{name: "strip", unseen: true, extra: extra{turns: 2, percent: 10}, rules: rules}, func(p *painter, b *body) {
		var chips []wire.Node
		for _, name := range groupNames(&p.Setup.UI) {
			if name == pricePanel {
				chips = append(chips, p.fitted(gap+1, p.priceOpener()))
				continue
			}
			for _, o := range p.toggles(name) {
				chips = append(chips, p.fitted(10, p.optionChip(o)))
			}
		}
		s := inPanel()
		s.row(0, strip("filters", s.width, 6, chips...))
		p.addCount(s)
		b.above = p.panel(p.squeeze(s))
	}}
}
