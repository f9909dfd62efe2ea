package screens

import (
	"fmt"
	"strconv"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// numberedPages links to the last few pages and the next by their numbers.
func numberedPages() choice[func(*painter, *body)] {
	return choice[func(*painter, *body)]{traits{name: "numbered", unseen: true, rules: pagedBy(shop.Linked)}, func(p *painter, b *body) {
		const size = 40
		shown := p.State.Shown
		if shown.Pages() == 1 {
			return
		}
		var links []wire.Node
		for n := max(0, shown.Number-shop.LinkedPages); n < min(shown.Number+2, shown.Pages()); n++ {
			link := described(fmt.Sprintf("Page %d", n+1), p.outlined(p.button(IDPageLink, strconv.Itoa(n+1), shop.Numbered(shop.TurnPage, n), size)))
			if n == shown.Number {
				link.Tap, link.Selected, link.Fill, link.Border, link.Ink = "", true, p.accent, 0, p.onAccent
			}
			links = append(links, wide(size, link))
		}
		links = append(links, wide(size+6, aligned(wire.Center, p.text("", fmt.Sprintf("of %d", shown.Pages()), regular-1, p.faint))))
		width := len(links) * (size + 6)
		s := newStack((cardWidth-width)*p.draw("pager place", 3)/2, gap, width, len(links))
		s.row(16, links...)
		b.list.row(0, group(0, wire.Box{3: s.y}, s.nodes...))
	}}
}
