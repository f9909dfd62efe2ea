package tasks

// Lookup asks for one figure of a product.
const Lookup Kind = "t1"

func lookup() kindDef {
	return kindDef{
		Traits: Traits{Asks: true}, tier: true, turns: 5,
		shape:     shape{1, 1, "product ask", ""},
		firstItem: (*draft).titleOnly,
		drawRest: func(d *draft) {
			d.Goal.Ask = pick(d.dice, facts(d.anchor)...)
		},
		spoil:   (*draft).unlist,
		plan:    (*planner).prove,
		request: writer.lookupRequest,
		solve:   (*solver).answerQuestion,
	}
}
