package screens

import (
	"strconv"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// quantityField stays empty and has the quantity as its hint, since many agents have no way to clear a field.
// Enter sends it, as does the button that comes next: Update in the cart, and Add or Buy on a product's page.
func quantityField() choice[func(*painter, counter) []wire.Node] {
	t := traits{name: "field", extra: extra{percent: 5}, rules: countedBy(shop.Typed, "")}
	return choice[func(*painter, counter) []wire.Node]{t, func(p *painter, c counter) []wire.Node {
		field := described("Quantity"+c.of, p.formField(IDQuantityField, c.name, strconv.Itoa(c.value), c.to(0), 38))
		field.Box[2], field.Size = 56+8*p.draw("quantity width", 4), p.size(large-1)
		if c.line == nil {
			field.Replace = field.Replace || p.Last().Op.Verb == shop.Add || p.Last().Op.Verb == shop.BuyNow
			return []wire.Node{field}
		}
		update := described("Update quantity"+c.of, p.outlined(p.button(IDQuantityApply, "Update", c.to(0), 38)))
		return []wire.Node{p.fitted(2, p.text("", "Qty", regular-1, p.faint)), field, p.fitted(10, sending(update, c.name))}
	}}
}
