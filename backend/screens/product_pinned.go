package screens

import "github.com/cartproof/cartproof/backend/wire"

// pinnedBuyBox keeps the buttons under the list.
func pinnedBuyBox() choice[buyBox] {
	return choice[buyBox]{traits{name: "pinned", extra: extra{percent: 5}}, buyBox{picture: 230, add: func(p *painter, b *body, _ *stack) {
		height := 42 + 2*p.vary("buy height", 5)
		s, buttons := inPanel(), p.mirrored("buy order", p.pageBuyButtons(height)...)
		switch p.vary("buy rows", 4) {
		case 0:
			s.row(gap, append([]wire.Node{p.wishButton(height)}, buttons...)...)
		case 1:
			s.row(6, buttons[0], p.wishButton(height))
			s.row(gap, buttons[1])
		default:
			s.row(gap, append(buttons, p.wishButton(height))...)
		}
		b.below = p.footer(p.squeeze(s))
	}}}
}
