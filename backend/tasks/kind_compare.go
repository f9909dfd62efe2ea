package tasks

// Compare asks for the difference or the sum of a figure of two products.
const Compare Kind = "t3"

func compare() kindDef {
	return kindDef{
		Traits: Traits{Asks: true}, tier: true, turns: 8,
		shape:     shape{2, 2, "product ask", "sum"},
		firstItem: (*draft).titleOnly,
		drawRest: func(d *draft) {
			d.Goal.Ask = pick(d.dice, append(facts(d.anchor), AskPrice, AskPrice)...)
			d.Goal.Sum = (d.Goal.Ask == AskPrice || d.Goal.Ask == AskStock || d.Goal.Ask == "weight") && d.percent(40)
			d.Goal.Items = append(d.Goal.Items, Item{Product: d.stock(pick(d.dice, d.anchor.Kind.Products...)).Title})
		},
		spoil:   (*draft).unlist,
		plan:    (*planner).prove,
		request: writer.compareRequest,
		check: func(g Goal) error {
			if g.Sum && g.Ask == AskRating {
				return reject("sum", "ratings cannot be added up")
			}
			return nil
		},
		solve: (*solver).combineFigures,
	}
}

func (s *solver) combineFigures() error {
	if err := s.answerQuestion(); err != nil {
		return err
	}
	a, _ := figureOf(s.catalog.Product(s.Solution.Targets[0].SKU), s.Goal.Ask)
	b, _ := figureOf(s.catalog.Product(s.Solution.Targets[1].SKU), s.Goal.Ask)
	parts := max(a.parts-b.parts, b.parts-a.parts)
	if s.Goal.Sum {
		parts = a.parts + b.parts
	}
	if a.unit != b.unit {
		return reject("ask", "one product has it in %s and the other in %s", a.unit, b.unit)
	}
	if parts == 0 || parts == a.parts || parts == b.parts {
		return reject("items", "the answer would be 0, or one of the two figures itself; choose another pair")
	}
	key := s.Solution.Answer
	key.Value, key.Working, key.EitherSign = a.value(parts), []float64{a.value(a.parts), b.value(b.parts)}, !s.Goal.Sum
	return nil
}
