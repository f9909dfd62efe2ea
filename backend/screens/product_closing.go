package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// withClosing ends a product's page with the shop's promises and its signature, of which shops have more or
// less. So the end of the page is no fixed distance from its buttons. No task depends on any of it.
func (p *painter) withClosing(b body) body {
	if n := p.vary("promises", 5); n > 0 {
		b.list.row(gap, p.promises(n))
	}
	if p.vary("signature", 3) > 0 {
		air := gap + 4*p.draw("signature air", 8)
		b.list.y += air
		b.list.row(4, drawing(p.logo(p.faint, p.page), wire.Box{3: 32}))
		b.list.row(0, aligned(wire.Center, bold(p.text("", p.shopName, regular, p.faint))))
		b.list.row(0, group(0, wire.Box{3: air + gap}))
	}
	return b
}

func (p *painter) promises(n int) wire.Node {
	type promise struct {
		mark         func() icon
		title, words string
	}
	s, air := inCard(), gap+2*p.draw("promise air", 5)
	for _, each := range inOwnOrder(&p.Setup.UI, "promises",
		promise{truckIcon, "Free standard shipping", "On orders from " + shop.FreeShippingFrom.String()},
		promise{checkIcon, "Secure payment", "Your details are encrypted"},
		promise{parcelIcon, "Packed with care", "Checked before it leaves us"},
		promise{heartIcon, "Here to help", "Real people, every day of the week"},
	)[:n] {
		words := newStack(6, 0, innerWidth-40, 2)
		words.row(0, bold(p.text("", each.title, regular, p.ink)))
		words.row(0, p.text("", each.words, regular-1, p.faint))
		s.row(air, drawing(p.symbol(each.mark(), p.accent), wire.Box{0, 0, 26, 26}), group(0, wire.Box{3: words.y}, words.nodes...))
	}
	s.y += inset - air
	return p.cardOf(s)
}
