package screens

// inlineBuyBox has the buttons after the choices, where a large picture pushes them below the fold.
func inlineBuyBox() choice[buyBox] {
	return choice[buyBox]{traits{name: "below-the-fold", extra: extra{turns: 1, percent: 10}}, buyBox{picture: 320, add: func(p *painter, _ *body, s *stack) {
		s.y += 4
		p.addBuyRows(s, 6)
	}}}
}
