package tasks

import "github.com/cartproof/cartproof/backend/catalog"

// CheapestQty adds several units of the cheapest match.
const CheapestQty Kind = "VU-CHEAPEST-QTY"

func cheapestQty() kindDef {
	return kindDef{
		turns: 20, best: catalog.PriceLow,
		shape: shape{1, 1, "query best quantity", bandFields + pathFields},
		firstItem: func(d *draft, p *catalog.Product) Item {
			return d.withBands(Item{Query: d.query(p), Best: catalog.PriceLow, Quantity: d.between(2, 7)}, p, d.below(2))
		},
		drawRest: (*draft).unstockBest,
		spoil:    (*draft).unstockAll,
		plan:     (*planner).fill,
		request: func(w writer, it Item) string {
			return w.say([4]string{
				"Find %s and add %s to my cart.", "Look for %s, and put %s in my cart.",
				"I want %s. Add %s to the cart.", "Work out which is %s, then put %s in the cart.",
			}, w.described(it), w.units(it.Quantity))
		},
	}
}
