package tasks

// ExactOrder orders exactly a list of products, with a promo code.
const ExactOrder Kind = "t6"

func exactOrder() kindDef {
	return kindDef{
		Traits: Traits{Orders: true}, tier: true, turns: 16, emptyCart: true,
		shape:     shape{1, maxItems, "product quantity shipping", "variant remove wishlist budget promo confirm"},
		firstItem: (*draft).titleAndQuantity,
		drawRest: func(d *draft) {
			d.listMore()
			d.Goal.Confirm = d.percent(30)
			d.setTerms(true, false)
		},
		spoil: (*draft).spoilPurchase,
		plan:  (*planner).order,
		request: func(w writer, _ Item) string {
			return w.say([4]string{"Check out with exactly %s.", "Buy exactly this: %s.", "I want one order that holds %s.", "Go through checkout for %s."}, w.list())
		},
		solve: (*solver).priceOrder,
	}
}
