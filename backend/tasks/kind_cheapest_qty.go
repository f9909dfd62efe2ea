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
		request:  writer.cheapestQtyRequest,
	}
}
