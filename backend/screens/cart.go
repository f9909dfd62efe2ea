package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

const mainButtonHeight = 46

func (p *painter) cartPage() body {
	cart := p.State.Cart
	if len(cart) == 0 {
		return body{list: p.emptyPage(cartIcon(), "Your cart is empty", "What you add will be listed here.")}
	}
	list := p.titled(p.say("Your cart"))
	for _, line := range cart {
		list.row(6, p.cartLine(line))
	}
	subtotal := bold(p.text(IDSubtotal, shop.Subtotal(p.Catalog, cart).String(), huge-2, p.ink))
	caption := p.text("", "Subtotal ("+count(shop.Units(cart), "item")+")", regular+1, p.ink)
	s, checkOut := inPanel(), p.button(IDCheckout, p.say("Proceed to checkout"), shop.Op{Verb: shop.StartCheckout}, p.mainHeight())
	if p.vary("cart foot", 2) == 1 {
		p.addSumBeside(s, caption, subtotal, checkOut)
	} else {
		s.row(gap, caption, wide(150, aligned(wire.End, subtotal)))
		s.row(gap, checkOut)
	}
	if p.squeeze(s); p.vary("cart button place", 4) == 1 {
		return body{list: list, above: p.panel(s)}
	}
	return body{list: list, below: p.footer(s)}
}

// mainHeight is that of the button that leads on from a page.
func (p *painter) mainHeight() int { return mainButtonHeight + 2*p.vary("main height", 4) }

func (p *painter) sumWidth() int { return 124 + 8*p.draw("sum width", 4) }

// addSumBeside adds a button, and beside it an amount under its caption.
func (p *painter) addSumBeside(s *stack, caption, amount, button wire.Node) {
	sum := newStack(0, 0, p.sumWidth(), 2)
	caption.Size, caption.Ink = p.size(regular-1), p.faint
	row := p.mirrored("main button side", wire.Node{}, button)
	i := slices.IndexFunc(row, func(n wire.Node) bool { return n.Kind == "" })
	align := [...]wire.Align{wire.Start, wire.End}[i]
	sum.row(0, aligned(align, caption))
	sum.row(0, aligned(align, amount))
	row[i] = group(0, wire.Box{0, 0, sum.width, sum.y}, p.squeeze(sum).nodes...)
	s.row(gap, row...)
}

func (p *painter) cartLine(line shop.Line) wire.Node {
	product, s := p.product(line.SKU), p.besidePicture()
	s.row(0, p.title(product, 2, s.width))
	facts := []wire.Node{p.price(product.Price, large-1)}
	if line.Variant != "" {
		facts = append(facts, wide(min(130, s.width-96), aligned(wire.End, p.text(IDVariant, line.Variant, regular-1, p.faint))))
	}
	s.row(4, facts...)
	p.addPack(s, product)
	if p.State.Hazards.Slipped && line.SKU == p.Setup.Hazards.Slip.SKU {
		// Nothing else would tell it from a line of the shopper's own, which must stay.
		s.row(2, p.text(IDCartNote, "Added by the store", small, p.faint))
	}
	c := p.lineCounter(line, innerWidth)
	controls, remove := quantityAxis().of(p)(p, c), p.remove(RemoveLabel(product.Title, line.Variant), shop.Op{Verb: shop.Remove, Arg: shop.LineKey(line)})
	if p.isClassic() {
		s.row(gap, append(controls, remove)...)
		p.addPicture(product, line.Variant, s)
	} else {
		s.y += 4
		p.addPicture(product, line.Variant, s)
		s.x, s.width = gap, cardWidth-2*gap
		ends := [][]wire.Node{controls, {p.orIcon(binIcon(), wide(72, aligned(wire.Center, remove)))}}
		side := p.draw("counter side", 2)
		s.apart(gap, ends[side], ends[1-side])
		p.addCounterMenu(s, c)
	}
	// A tap that misses a small control must not leave the cart.
	n := p.item(product, s)
	n.Tap, n.Description = "", ""
	return n
}

func (p *painter) remove(description string, op shop.Op) wire.Node {
	return described(description, aligned(wire.End, p.link(IDRemove, p.say("Remove"), op)))
}

func (p *painter) wishlistPage() body {
	if len(p.State.Wishlist) == 0 {
		return body{list: p.emptyPage(heartIcon(), "Your wishlist is empty", "Tap Save on a product to keep it here.")}
	}
	list := p.titled(p.say("Your wishlist"))
	for _, sku := range p.State.Wishlist {
		product := p.product(sku)
		remove := aligned(wire.Start, p.remove(RemoveLabel(product.Title, ""), shop.Op{Verb: shop.Wish, Arg: sku}))
		list.row(6, p.itemRow(product, false, wide(80, remove)))
	}
	return body{list: list}
}
