package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// filterPanes is a page of two panes: the groups in one, and the controls of the open group in the other.
func filterPanes() choice[func(*painter, *body)] {
	return choice[func(*painter, *body)]{traits{name: "two-panes", unseen: true, extra: extra{turns: 3, percent: 10}, rules: inFilterSheet(shop.Tab)}, func(p *painter, b *body) {
		p.addFilterButton(b)
		p.sheet(filtersPanel, p.say("Filters"), fullScreen, func(content, foot *stack) {
			const rail, height = 104, 600
			tabs, pane := newStack(0, 0, rail, 4), newStack(gap, gap, content.width-rail-6-gap, 12)
			for _, name := range groupNames(&p.Setup.UI) {
				tab := aligned(wire.Start, p.link(IDTab, groupTitle(name), show(name)))
				tab.Ink, tab.Pad, tab.Box[3] = p.ink, inset, 48+4*p.draw("group air", 5)
				if p.groupChoice(name) != "" {
					tab.Description = tab.Text + ": " + p.groupChoice(name)
					tab = trailing(p.symbol(checkIcon(), p.accent), 12, tab)
				}
				if p.State.View.IsOpen(name) {
					tab.Fill, tab.Ink, tab.Bold, tab.Selected = p.card, p.accent, true, true
					p.addGroup(pane, name, false)
				}
				tabs.row(0, tab)
			}
			content.row(0, group(p.tint, wire.Box{0, 0, rail, height}, p.squeeze(tabs).nodes...), group(0, wire.Box{3: height}, p.squeeze(pane).nodes...))
			p.addApply(foot, p.State.View.IsOpen(pricePanel))
		})
	}}
}
