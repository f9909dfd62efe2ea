package tasks

// ExactCart puts exactly a list of products in the cart.
const ExactCart Kind = "t4"

func exactCart() kindDef {
	return kindDef{
		tier: true, turns: 10,
		shape:     shape{1, maxItems, "product quantity", "variant remove wishlist"},
		firstItem: (*draft).titleAndQuantity,
		drawRest:  (*draft).listMore,
		spoil:     (*draft).spoilPurchase,
		plan:      (*planner).fill,
		request:   writer.exactCartRequest,
	}
}
