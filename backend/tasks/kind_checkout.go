package tasks

// Checkout orders a named product, found by a typed search.
const Checkout Kind = "VU-CHECKOUT"

func checkout() kindDef {
	return kindDef{
		Traits: Traits{Orders: true}, turns: 20,
		shape:     shape{1, 1, "product quantity shipping", "variant wishlist budget promo confirm" + pathFields},
		firstItem: (*draft).titleAndQuantity,
		drawRest: func(d *draft) {
			d.Goal.Items[0].Variant = d.variant(d.anchor)
			d.Goal.TypeSearch, d.Goal.OpenPage, d.Goal.Confirm = true, true, d.percent(50)
			if d.percent(25) {
				d.Goal.Wishlist = []string{d.anchor.Title}
			}
			d.setTerms(d.percent(60), d.percent(70))
		},
		spoil:   (*draft).spoilPurchase,
		plan:    (*planner).order,
		request: writer.checkoutRequest,
		solve:   (*solver).priceOrder,
	}
}
