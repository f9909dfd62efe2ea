package screens

import (
	"fmt"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// bannerAbove heads the first page of results with a tall picture of the range, which names no product and no price.
func bannerAbove() choice[func(*painter, *stack)] {
	return choice[func(*painter, *stack)]{traits{name: "banner", extra: extra{turns: 1, percent: 5}}, func(p *painter, list *stack) {
		if shown := p.State.Shown; shown.Number == 0 || p.Setup.UI.Rules.Paging == shop.Growing {
			list.row(gap, p.rangeBanner(p.product(shown.SKUs[0]).Kind))
		}
		p.addResults(list)
	}}
}

func (p *painter) rangeBanner(kind *catalog.Kind) wire.Node {
	s, pictures := inCard(), make([]wire.Node, 1+p.draw("banner pictures", 2))
	for i := range pictures {
		pictures[i] = p.picture(kind.Products[(p.showcase+i*len(kind.Products)/2)%len(kind.Products)], "", wire.Box{3: 168 + 16*p.draw("banner height", 5)})
		pictures[i].ID = ""
	}
	align := [...]wire.Align{wire.Start, wire.Center}[p.draw("banner align", 2)]
	slogan := [...]string{"The %s edit", "New season in %s", "Discover %s", "The best of %s"}[p.draw("banner slogan", 4)]
	s.row(inset, pictures...)
	s.row(2, aligned(align, bold(p.text("", fmt.Sprintf(slogan, kind.Category), huge, p.ink))))
	s.row(inset+2, aligned(align, p.text("", "Chosen with care by "+p.shopName, regular, p.faint)))
	n := p.cardOf(p.squeeze(s))
	n.Fill = p.tint
	return n
}
