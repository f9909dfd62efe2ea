package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// filterGroups has a sheet in which each group must be unfolded.
func filterGroups() choice[func(*painter, *body)] {
	return choice[func(*painter, *body)]{traits{name: "groups", extra: extra{turns: 3, percent: 10}, rules: inFilterSheet(shop.Fold)}, func(p *painter, b *body) {
		p.addFilterButton(b)
		p.sheet(filtersPanel, p.say("Filters"), [...]placement{fromLeft, fromRight, fullScreen}[p.draw("filters sheet", 3)], func(content, foot *stack) {
			air := 2 * p.draw("group air", 5)
			for _, name := range groupNames(&p.Setup.UI) {
				content.row(air, group(p.line, wire.Box{3: 1}))
				content.row(air, p.foldRow(name, groupTitle(name), p.groupChoice(name)))
				if p.State.View.IsOpen(name) {
					p.addGroup(content, name, p.draw("filters as chips", 3) == 0)
					content.y += 4
				}
			}
			p.squeeze(content)
			p.addApply(foot, p.State.View.IsOpen(pricePanel))
		})
	}}
}
