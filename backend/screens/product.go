package screens

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/typeface"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// buyBox is where a product's page has its buttons.
type buyBox struct {
	// picture is the least height of the product's picture.
	picture int
	// add puts the buttons around the list, or after the choices.
	add func(p *painter, b *body, choices *stack)
}

func buyBoxAxis() axis[buyBox] {
	return axis[buyBox]{"product.buy", []choice[buyBox]{pinnedBuyBox(), inlineBuyBox()}}
}

func (p *painter) productPage() body {
	pick := p.State.Page.Pick
	product := p.product(pick.SKU)
	if p.isClassic() {
		return p.classicProductPage(product)
	}
	b, box, top := body{list: inList()}, buyBoxAxis().of(p), newStack(inset, inset, innerWidth, 8)
	addTitle := func() { p.addProductTitle(top, product) }
	addPicture := func() {
		top.row(gap, p.picture(product, pick.Variant, wire.Box{3: box.picture + 16*p.draw("picture height", 6)}))
	}
	addPrice := func() { top.row(6, p.priceRow(product)...) }
	for _, add := range [...][3]func(){{addTitle, addPicture, addPrice}, {addPicture, addTitle, addPrice}, {addPicture, addPrice, addTitle}}[p.draw("product order", 3)] {
		add()
	}
	top.y += 4
	b.list.row(gap, p.cardOf(p.squeeze(top)))

	detailsFirst := p.draw("details first", 2) == 0
	if detailsFirst {
		p.addDetails(b.list, product)
	}
	choices := newStack(inset, gap, innerWidth, 20)
	if p.State.View.Panel(buyPanel) != nil {
		p.addBuySheet(choices, product)
	} else {
		p.addChoices(choices, product)
	}
	if box.add(p, &b, choices); len(choices.nodes) > 0 {
		choices.y += 4
		b.list.row(gap, p.cardOf(p.squeeze(choices)))
	}
	if !detailsFirst {
		p.addDetails(b.list, product)
	}
	return b
}

func (p *painter) addProductTitle(s *stack, product *catalog.Product) {
	title := p.paragraph(IDProductTitle, product.Title, large, p.ink, 2)
	if !p.isClassic() {
		title = p.prose(IDProductTitle, product.Title, large+p.draw("title size", 3), p.ink, s.width)
	}
	title.Bold, title.Heading = true, true
	s.row(0, title)
	s.row(6, p.rating(product), p.stock(product, p.Setup.Stock.InStock(product.SKU)))
	p.addPack(s, product)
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

func (p *painter) wishButton(height int) wire.Node {
	sku := p.State.Page.Pick.SKU
	saved := slices.Contains(p.State.Wishlist, sku)
	wish := described(p.say("Save to wishlist"), p.chip(IDWish, "Save", shop.Op{Verb: shop.Wish, Arg: sku}, saved))
	wish.Box, wish.Radius, wish.Size, wish.Bold = wire.Box{0, 0, 76, height}, height/2, p.size(regular), true
	if saved {
		wish.Text, wish.Description = "Saved", p.say("Saved to wishlist")
		wish.Fill, wish.Border, wish.Ink = p.tint, p.accent, p.accent
	}
	wish = p.orIcon(heartIcon(), wish)
	if wish.Art != nil && !saved {
		wish.Art = heartIcon().in(wish.Ink) // A filled heart would say that it is saved.
	}
	return wish
}

// areAlike reports whether two buttons of these colours would be hard to tell apart.
func areAlike(a, b wire.Color) bool {
	distance := 0
	for shift := 0; shift < 24; shift += 8 {
		difference := int(a>>shift&0xFF) - int(b>>shift&0xFF)
		distance += max(difference, -difference)
	}
	return distance < 90
}

// addBuyRows adds Add, Buy and Save in one of the ways that shops arrange them, and leaves a space below.
func (p *painter) addBuyRows(s *stack, below int) {
	height := 42 + 2*p.vary("buy height", 5)
	buttons, wish := p.mirrored("buy order", p.pageBuyButtons(height)...), p.wishButton(height)
	switch p.vary("buy rows", 7) {
	case 0:
		s.row(below, wish, buttons[0], buttons[1])
	case 1, 2:
		s.row(below, buttons[0], buttons[1], wish)
	case 3:
		s.row(6, p.mirrored("wish side", buttons[0], wish)...)
		s.row(below, buttons[1])
	case 4:
		s.row(6, buttons...)
		s.row(below, stretched(p.wishButton(height-4)))
	default:
		price := bold(p.text("", p.product(p.State.Page.Pick.SKU).Price.String(), huge-2, p.ink))
		p.addSumBeside(s, p.text("", "Price", regular, p.faint), price, buttons[0])
		s.y -= 2
		s.row(below, p.mirrored("main button side", wide(p.sumWidth(), stretched(wish)), buttons[1])...)
	}
}

// pageBuyButtons are Add and Buy. Where the choices are in a sheet, both only open that.
func (p *painter) pageBuyButtons(height int) []wire.Node {
	if p.State.View.Panel(buyPanel) != nil {
		return p.buyButtons(show(buyPanel), height)
	}
	return p.buyButtons(shop.Op{}, height)
}

// buyButtons send instead, unless that is the zero Op.
func (p *painter) buyButtons(instead shop.Op, height int) []wire.Node {
	buttons := []wire.Node{
		p.button(IDAddToCart, p.say("Add to cart"), cmp.Or(instead, shop.Op{Verb: shop.Add}), height),
		p.button(IDBuyNow, p.say("Buy now"), cmp.Or(instead, shop.Op{Verb: shop.BuyNow}), height),
	}
	buttons[1].Fill, buttons[1].Ink = p.accent, p.onAccent
	if !p.isClassic() && areAlike(p.accent, p.action) {
		buttons[1].Fill, buttons[1].Border, buttons[1].Ink = p.card, p.accent, p.accent
	}
	for i, button := range buttons {
		if !p.Setup.Stock.InStock(p.State.Page.Pick.SKU) {
			buttons[i] = p.disabled(button)
		} else if p.Setup.UI.Rules.Counter == shop.Typed && instead == (shop.Op{}) {
			buttons[i] = sending(button, quantityPanel)
		}
	}
	return buttons
}
