package screens

// inlineBuyBox has the buttons after the choices, where a large picture pushes them below the fold.
func inlineBuyBox() choice[buyBox] {
	return choice[buyBox]{traits{name: "below-the-fold", extra: extra{turns: 1, percent: 10}}, buyBox{picture: 320, add: func(p *painter, _ *body, s *stack) {
		height := 42 + 2*p.draw("buy height", 5)
		buttons := p.mirrored("buy order", p.pageBuyButtons(height)...)
		s.y += 4
		if p.draw("buy rows", 3) == 0 {
			s.row(6, buttons...)
			s.row(6, stretched(p.wishButton(height-4)))
			return
		}
		s.row(6, p.mirrored("wish side", buttons[0], p.wishButton(height))...)
		s.row(6, buttons[1])
	}}}
}
