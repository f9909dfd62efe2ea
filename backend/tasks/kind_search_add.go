package tasks

import "github.com/cartproof/cartproof/backend/catalog"

// SearchAdd adds any product that a typed search matches.
const SearchAdd Kind = "VU-SEARCH-ADD"

func searchAdd() kindDef {
	return kindDef{
		turns: 20,
		shape: shape{1, 1, "query quantity", pathFields},
		firstItem: func(d *draft, p *catalog.Product) Item {
			return Item{Query: d.query(p), Quantity: pick(d.dice, 1, 1, 2, 3, 4)}
		},
		drawRest: func(d *draft) {
			d.Goal.TypeSearch, d.Goal.OpenPage = true, d.percent(40)
		},
		spoil:   (*draft).unstockAll,
		plan:    (*planner).fill,
		request: writer.searchAddRequest,
	}
}
