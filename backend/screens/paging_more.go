package screens

import (
	"fmt"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// showMore has a button that makes the list longer.
func showMore() choice[func(*painter, *body)] {
	return choice[func(*painter, *body)]{traits{name: "show-more", rules: pagedBy(shop.Growing)}, func(p *painter, b *body) {
		shown, next := p.State.Shown, p.nextPage()
		if shown.Pages() == 1 {
			return
		}
		if next != (shop.Op{}) {
			text := [...]string{"Show more", "Load more", "See more results"}[p.draw("more label", 3)]
			button := p.outlined(p.button(IDShowMore, text, next, 44))
			s := newStack(gap+24*p.draw("more margin", 4), b.list.y+4, 0, 1)
			s.width = wire.Width - 2*s.x
			s.row(0, button)
			b.list.nodes, b.list.y = append(b.list.nodes, s.nodes...), s.y
		}
		p.addListEnd(b.list, fmt.Sprintf("Showing %d of %s", len(shown.SKUs), catalog.Thousands(shown.Total)))
	}}
}

func (p *painter) addListEnd(list *stack, text string) {
	list.row(0, at(wire.Box{3: 36 + 4*p.draw("list foot", 4)}, aligned(wire.Center, p.text("", text, regular-1, p.faint))))
}
