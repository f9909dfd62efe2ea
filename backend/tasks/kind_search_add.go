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
		spoil: (*draft).unstockAll,
		plan:  (*planner).fill,
		request: func(w writer, it Item) string {
			return w.say([4]string{
				"Search for %q and add %s of any product that matches to my cart.",
				"Look up %q, pick any result that matches all of it, and put %s in my cart.",
				"I need something that matches %q. Any will do: add %s to my cart.",
				"Run a search for %q, then put %s of a matching product in the cart.",
			}, it.Query, w.units(it.Quantity))
		},
	}
}
