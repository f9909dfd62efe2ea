package tasks

import "github.com/cartproof/cartproof/backend/catalog"

// CompareSwap replaces a product in the cart with the highest-rated match.
const CompareSwap Kind = "VU-COMPARE-SWAP"

func compareSwap() kindDef {
	return kindDef{
		Traits: Traits{Swaps: true}, turns: 20, best: catalog.TopRated,
		shape: shape{1, 1, "query remove best quantity", "prime min_price max_price"},
		firstItem: func(d *draft, p *catalog.Product) Item {
			return Item{Query: d.query(p), Best: catalog.TopRated, Quantity: d.between(1, 3), Prime: d.percent(25)}
		},
		drawRest: func(d *draft) {
			old := pick(d.dice, d.anchor.Kind.Products...)
			d.Goal.Remove = []string{old.Title}
			d.putInCart(old, d.Goal.Items[0].Quantity)
			d.unstockBest()
		},
		spoil:   (*draft).unstockAll,
		plan:    (*planner).fill,
		request: writer.compareSwapRequest,
		check: func(g Goal) error {
			if len(g.Remove) > 1 {
				return reject("remove", "%s replaces one product", CompareSwap)
			}
			return nil
		},
		criteria: func(c *catalog.Catalog, s Spec, it *Item) {
			it.MinRating = Stars(titled(c, s.Goal.Remove[0]).Rating+1) / 10
		},
	}
}
