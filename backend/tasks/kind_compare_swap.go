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
		spoil: (*draft).unstockAll,
		plan:  (*planner).fill,
		request: func(w writer, it Item) string {
			return w.say([4]string{
				"Replace the %q in my cart with %s, which must be rated higher. I want %s.",
				"I'd like something better reviewed than the %q in my cart. Swap it for %s, provided that its rating is higher, and make that %s.",
				"Swap the %q in my cart for %s. Add %s, and only swap for a higher rating.",
				"My cart has the %q. As long as %s is rated higher, take mine out and put in %s of that.",
			}, w.goal.Remove[0], w.described(it), w.units(it.Quantity))
		},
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
