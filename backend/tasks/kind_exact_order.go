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
		spoil:   (*draft).spoilPurchase,
		plan:    (*planner).order,
		request: writer.exactOrderRequest,
		solve:   (*solver).priceOrder,
	}
}
