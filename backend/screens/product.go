package screens

import (
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/typeface"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

func (p *painter) productPage() body {
	pick := p.State.Page.Pick
	product := p.product(pick.SKU)
	inStock := p.Setup.Stock.InStock(pick.SKU)
	actions, choices, specs := p.productActions(inStock), p.choices(product, inStock), p.specs(product)

	top := newStack(inset, inset, innerWidth, 7+len(choices.nodes))
	title := p.paragraph(IDProductTitle, product.Title, large, p.ink, 2)
	title.Bold, title.Heading = true, true
	top.row(0, title)
	top.row(6, p.rating(product), p.stock(product, inStock))
	p.addPack(top, product)
	// The picture takes the room that is left, even under a notice, so that no
	// fact or choice needs a turn of scrolling.
	price := p.priceRow(product)
	room := p.room() - noticeHeight - actions.Box[3] - 3*gap
	room -= top.y + 6 + p.height(huge+2, 1) + 6 + choices.y + specs.Box[3]
	top.row(6, p.picture(product, pick.Variant, wire.Box{3: min(room, 260)}))
	top.row(6, price...)
	for _, n := range choices.nodes {
		n.Box[1] += top.y
		top.nodes = append(top.nodes, n)
	}
	top.y += choices.y

	list := inList()
	list.row(gap, p.cardOf(top))
	list.row(gap, specs)
	return body{list: list, below: actions}
}

func (p *painter) priceRow(product *catalog.Product) []wire.Node {
	price := p.price(product.Price, huge+2)
	row := []wire.Node{wide(p.figuresWidth(price), price)}
	if product.ListPrice > 0 {
		was := described("List price "+product.ListPrice.String(), p.text(IDListPrice, product.ListPrice.String(), regular, p.faint))
		was.Strike = true
		row = append(row, wide(p.figuresWidth(was), was))
	}
	if product.Prime {
		row = append(row, wide(0, p.primeMark()))
	}
	return row
}

func (p *painter) stock(product *catalog.Product, inStock bool) wire.Node {
	n := p.text(IDStock, LabelOutOfStock, regular-1, p.warn)
	if inStock {
		n.Text, n.Ink = LabelInStock+": "+count(product.Stock, "unit"), p.good
	}
	return aligned(wire.End, bold(n))
}

// figuresWidth is enough for an amount of money. Classic is set in the device's own font, whose figures do not exceed 0.58 em.
func (p *painter) figuresWidth(n wire.Node) int {
	if p.face == "" {
		return len(n.Text) * n.Size * 58 / 100
	}
	return typeface.Width(p.face, n.Text, n.Size, n.Bold)
}

func (p *painter) choices(product *catalog.Product, inStock bool) *stack {
	pick := p.State.Page.Pick
	s := newStack(inset, 0, innerWidth, 16)
	label := func(name string) []wire.Node { return []wire.Node{wide(70, p.text("", name, regular-1, p.faint))} }
	for i, option := range product.Options {
		row := label(option.Name)
		for _, value := range option.Values {
			chip := p.chip(IDOption, value, pick.Choose(i, value), catalog.VariantValues(pick.Variant)[i] == value)
			row = append(row, wide(min(68, (innerWidth-70)/len(option.Values)-6), chip))
		}
		s.row(6, row...)
	}
	if inStock {
		row := label("Quantity")
		for n := 1; n <= shop.MaxPick; n++ {
			chip := p.chip(IDQuantity, strconv.Itoa(n), shop.Numbered(shop.Quantity, n), pick.Quantity == n)
			row = append(row, described("Quantity "+chip.Text, chip))
		}
		s.row(6, row...)
	}
	s.y += 6
	return s
}

func (p *painter) specs(product *catalog.Product) wire.Node {
	s := inCard()
	s.y = gap
	s.row(2, p.heading("", "Specifications", regular))
	for _, spec := range product.Specs {
		s.row(0, p.text(IDSpec, spec.Name+": "+spec.Text(), regular, p.ink))
	}
	s.y += gap
	return p.cardOf(s)
}

func (p *painter) productActions(inStock bool) wire.Node {
	const height = 42
	sku := p.State.Page.Pick.SKU
	saved := slices.Contains(p.State.Wishlist, sku)
	wish := described("Save to wishlist", p.chip(IDWish, "Save", shop.Op{Verb: shop.Wish, Arg: sku}, saved))
	wish.Box, wish.Radius, wish.Size, wish.Bold = wire.Box{0, 0, 76, height}, height/2, p.size(regular), true
	if saved {
		wish.Text, wish.Description = "Saved", "Saved to wishlist"
		wish.Fill, wish.Border, wish.Ink = p.tint, p.accent, p.accent
	}
	add := p.button(IDAddToCart, "Add to cart", shop.Op{Verb: shop.Add}, height)
	buy := p.button(IDBuyNow, "Buy now", shop.Op{Verb: shop.BuyNow}, height)
	buy.Fill, buy.Ink = p.accent, p.onAccent
	if !inStock {
		add, buy = p.disabled(add), p.disabled(buy)
	}
	s := inPanel()
	s.row(gap, wish, add, buy)
	return p.footer(s)
}
