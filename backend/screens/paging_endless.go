package screens

import "github.com/cartproof/cartproof/backend/shop"

// endlessList grows when it has been scrolled to its end.
func endlessList() choice[func(*painter, *body)] {
	return choice[func(*painter, *body)]{traits{name: "endless", rules: pagedBy(shop.Growing)}, func(p *painter, b *body) {
		if b.more = p.nextPage(); b.more != (shop.Op{}) {
			p.addListEnd(b.list, "Scroll for more…")
		} else if p.State.Shown.Pages() > 1 {
			p.addListEnd(b.list, "You have seen all the results")
		}
	}}
}
