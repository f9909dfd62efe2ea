package tasks

import "github.com/cartproof/cartproof/backend/catalog"

// FilterAdd adds any match that lies in every band.
const FilterAdd Kind = "VU-FILTER-ADD"

func filterAdd() kindDef {
	return kindDef{
		turns: 20,
		shape: shape{1, 1, "query quantity", bandFields + pathFields},
		firstItem: func(d *draft, p *catalog.Product) Item {
			return d.withBands(Item{Query: d.query(p), Quantity: 1}, p, d.between(2, 3))
		},
		drawRest: (*draft).unstockBest,
		spoil:    (*draft).unstockAll,
		plan:     (*planner).fill,
		request:  writer.filterAddRequest,
		check: func(g Goal) error {
			if g.Items[0].Filter() == (catalog.Filter{}) {
				return reject(itemField(0, "max_price"), "%s needs it, or min_price, min_rating or prime", FilterAdd)
			}
			return nil
		},
	}
}
