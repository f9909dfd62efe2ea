package screens

// filterSheet has all groups, one under another, in a sheet with Apply.
func filterSheet() choice[func(*painter, *body)] {
	return choice[func(*painter, *body)]{traits{name: "sheet", extra: extra{turns: 2, percent: 5}, rules: inFilterSheet("")}, func(p *painter, b *body) {
		p.addFilterButton(b)
		p.sheet(filtersPanel, p.say("Filters"), [...]placement{fromBottom, fromBottom, fromRight, fullScreen}[p.draw("filters sheet", 4)], func(content, foot *stack) {
			for _, name := range groupNames(&p.Setup.UI) {
				content.row(6, p.heading("", groupTitle(name), regular+1))
				p.addGroup(content, name, p.draw("filters as chips", 3) == 0)
				content.y += gap + 4*p.draw("group air", 5)
			}
			p.addApply(foot, true)
		})
	}}
}
