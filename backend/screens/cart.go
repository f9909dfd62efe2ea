package screens

import (
	"strconv"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

const mainButtonHeight = 46

func (p *painter) cartPage() body {
	cart := p.State.Cart
	if len(cart) == 0 {
		return body{list: p.emptyPage(cartIcon(), "Your cart is empty", "What you add will be listed here.")}
	}
	list := p.titled("Your cart")
	for _, line := range cart {
		list.row(6, p.cartLine(line))
	}
	s := inPanel()
	s.row(gap,
		p.text("", "Subtotal ("+count(shop.Units(cart), "item")+")", regular+1, p.ink),
		wide(150, aligned(wire.End, bold(p.text(IDSubtotal, shop.Subtotal(p.Catalog, cart).String(), huge-2, p.ink)))))
	s.row(gap, p.button(IDCheckout, "Proceed to checkout", shop.Op{Verb: shop.StartCheckout}, mainButtonHeight))
	return body{list: list, below: p.footer(s)}
}

func (p *painter) cartLine(line shop.Line) wire.Node {
	product, key := p.product(line.SKU), shop.LineKey(line)
	step := func(id, sign, description string, verb shop.Verb, possible bool) wire.Node {
		n := wide(36, described(description, p.outlined(p.button(id, sign, shop.Op{Verb: verb, Arg: key}, chipHeight))))
		n.Size, n.Radius = large, gap
		if !possible {
			return p.disabled(n)
		}
		return n
	}
	s := besidePicture()
	s.row(0, p.title(product, 2))
	facts := []wire.Node{p.price(product.Price, large-1)}
	if line.Variant != "" {
		facts = append(facts, wide(130, aligned(wire.End, p.text(IDVariant, line.Variant, regular-1, p.faint))))
	}
	s.row(4, facts...)
	p.addPack(s, product)
	quantity := aligned(wire.Center, bold(p.text(IDLineQuantity, strconv.Itoa(line.Quantity), regular+1, p.ink)))
	s.row(gap,
		step(IDDecrease, "−", DecreaseLabel(product.Title, line.Variant), shop.Decrease, line.Quantity > 1),
		wide(28, described("Quantity "+quantity.Text, quantity)),
		step(IDIncrease, "+", IncreaseLabel(product.Title, line.Variant), shop.Increase, line.Quantity < shop.MaxQuantity),
		p.remove(RemoveLabel(product.Title, line.Variant), shop.Op{Verb: shop.Remove, Arg: key}))
	// A tap that misses a small control must not leave the cart.
	n := p.pictured(product, line.Variant, s)
	n.Tap = ""
	return n
}

func (p *painter) remove(description string, op shop.Op) wire.Node {
	return described(description, aligned(wire.End, p.link(IDRemove, "Remove", op)))
}

func (p *painter) wishlistPage() body {
	if len(p.State.Wishlist) == 0 {
		return body{list: p.emptyPage(heartIcon(), "Your wishlist is empty", "Tap Save on a product to keep it here.")}
	}
	list := p.titled("Your wishlist")
	for _, sku := range p.State.Wishlist {
		product := p.product(sku)
		remove := aligned(wire.Start, p.remove(RemoveLabel(product.Title, ""), shop.Op{Verb: shop.Wish, Arg: sku}))
		list.row(6, p.itemRow(product, false, wide(80, remove)))
	}
	return body{list: list}
}
