package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// turnedPages has a button for the page before and one for the page after.
func turnedPages() choice[func(*painter, *body)] {
	return choice[func(*painter, *body)]{traits{name: "pages"}, func(p *painter, b *body) {
		var pager []wire.Node
		if number := p.State.Shown.Number; number > 0 {
			pager = append(pager, p.outlined(p.button(IDPreviousPage, "Previous page", shop.Numbered(shop.TurnPage, number-1), 44)))
		}
		if next := p.nextPage(); next != (shop.Op{}) {
			pager = append(pager, p.outlined(p.button(IDNextPage, "Next page", next, 44)))
		}
		b.list.row(0, pager...)
		if !p.isClassic() {
			b.list.nodes = append(b.list.nodes, group(0, wire.Box{gap, b.list.y, cardWidth, gap + 4*p.draw("list foot", 4)}))
		}
	}}
}
