package tasks

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// QtyAdjust changes the quantity of one line, beside a line that looks like it.
const QtyAdjust Kind = "VU-QTY-ADJUST"

func qtyAdjust() kindDef {
	return kindDef{
		Traits: Traits{AdjustsLine: true}, turns: 20,
		shape: shape{1, 1, "product quantity", "variant"},
		firstItem: func(d *draft, p *catalog.Product) Item {
			return Item{Product: p.Title, Quantity: d.between(1, 8)}
		},
		drawRest: func(d *draft) {
			d.Goal.Items[0].Variant = d.putInCart(d.anchor, d.between(1, 6)).Variant
			d.putInCart(pick(d.dice, append(siblings(d.catalog, d.anchor), d.anchor)...), d.between(1, 4))
		},
		spoil: func(d *draft, it Item, p *catalog.Product) {
			d.Setup.Cart[shop.FindLine(d.Setup.Cart, p.SKU, it.Variant)].SKU = d.stock(pick(d.dice, siblings(d.catalog, p)...)).SKU
		},
		plan:    (*planner).fill,
		request: writer.qtyAdjustRequest,
	}
}

func (s *solver) findLine(it Item, p *catalog.Product) error {
	i := shop.FindLine(s.Setup.Cart, p.SKU, it.Variant)
	if i < 0 {
		s.Solution.Targets[0] = Target{}
		s.block(shop.Named(p.Title, it.Variant)+" is not in the cart", Proof{{Screen: shop.Cart}})
	} else if s.Setup.Cart[i].Quantity == it.Quantity {
		return reject(itemField(0, "quantity"), "setup.cart has %d already, so there is nothing to do", it.Quantity)
	}
	return nil
}
