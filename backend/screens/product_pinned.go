package screens

// pinnedBuyBox keeps the buttons under the list or, in some shops, above it.
func pinnedBuyBox() choice[buyBox] {
	return choice[buyBox]{traits{name: "pinned", extra: extra{percent: 5}}, buyBox{picture: 230, add: func(p *painter, b *body, _ *stack) {
		s := inPanel()
		p.addBuyRows(s, gap)
		if p.squeeze(s); p.vary("buy place", 3) == 1 {
			b.above = p.panel(s)
		} else {
			b.below = p.footer(s)
		}
	}}}
}
