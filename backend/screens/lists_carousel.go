package screens

import "github.com/cartproof/cartproof/backend/shop"

// carouselBetween heads or breaks a list of results with a row of advertisements that scrolls sideways.
func carouselBetween() choice[func(*painter, *stack)] {
	rules := func(ui *shop.Interface) { ui.Rules.Carousel = true }
	return choice[func(*painter, *stack)]{traits{name: "carousel", extra: extra{percent: 5}, rules: rules}, func(p *painter, list *stack) {
		shown := p.State.Shown
		if len(shown.Sponsored) == 0 {
			p.addItems(list, shown.SKUs, nil)
			return
		}
		before := 2 * p.draw("carousel place", shop.CarouselAfter/2)
		p.addItems(list, shown.SKUs[:before], nil)
		list.y += 4
		title := [...]string{"You may also like", "More to consider", "Related products"}[p.draw("carousel title", 3)]
		label := p.text(IDSponsored, LabelSponsored, small, p.faint)
		label.Pad = 4
		list.row(6, p.section("", title), p.fitted(0, label))
		list.row(inset, strip("adverts", list.width, 6, p.tiles(shown.Sponsored, nil, 148, 72)...))
		p.addItems(list, shown.SKUs[before:], nil)
	}}
}
