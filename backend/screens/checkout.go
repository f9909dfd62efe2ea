package screens

import (
	"fmt"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

func (p *painter) checkoutPage() body {
	quote := p.Quote()
	list := p.titled("Checkout")
	list.row(6, p.shippingCard(quote))
	list.row(6, p.promoCard(quote))
	p.sections(list, p.addressSection()...)
	items := inCard()
	items.row(6, p.heading("", "Your order", regular+1))
	p.addLines(items, quote.Lines, false)
	items.y += 6
	list.row(6, p.cardOf(items))

	s := inPanel()
	p.addTotals(s, quote)
	s.row(gap, p.button(IDPlaceOrder, "Place order", shop.Op{Verb: shop.PlaceOrder}, mainButtonHeight))
	return body{list: list, below: p.footer(s)}
}

func (p *painter) shippingCard(quote shop.Quote) wire.Node {
	ways := []struct {
		id  string
		way shop.Shipping
	}{{IDShipStandard, shop.Standard}, {IDShipExpress, shop.Express}, {IDShipOvernight, shop.Overnight}}
	s := inCard()
	s.row(6, p.heading("", "Shipping", regular+1))
	if p.Setup.Today != 0 {
		s.row(6, p.today())
	}
	for _, w := range ways {
		text := fmt.Sprintf("%s (%s): %s", capitalized(string(w.way)), p.when(w.way), orFree(w.way.Cost(quote.Subtotal)))
		chip := aligned(wire.Start, p.chip(w.id, text, shop.Op{Verb: shop.Ship, Arg: string(w.way)}, quote.Shipping == w.way))
		chip.Pad, chip.Size, chip.Box[3] = inset, p.size(regular), 34
		s.row(4, chip)
	}
	s.y += gap
	return p.cardOf(s)
}

func (p *painter) promoCard(quote shop.Quote) wire.Node {
	s := inCard()
	s.row(4, described("Promo code", p.field(IDPromoField, "Promo code, then Enter", shop.Op{Verb: shop.ApplyPromo}, 38)))
	if promo, chosen := p.Setup.Promo(p.State.Promo); chosen {
		status := p.paragraph(IDPromoApplied, promo.Code+" applied", regular-1, p.good, 2)
		// The cart may have changed since the code was taken.
		if _, refusal := promo.Discount(p.Catalog, quote.Lines); refusal != "" {
			status.ID, status.Text, status.Ink = IDPromoLapsed, refusal, p.warn
		}
		s.row(2, bold(status), wide(68, described("Remove promo code", p.link(IDPromoRemove, "Remove", shop.Op{Verb: shop.RemovePromo}))))
	}
	for _, promo := range p.ListedPromos() {
		apply := p.outlined(p.button(IDPromoApply, "Apply", shop.Op{Verb: shop.ApplyPromo, Arg: promo.Code}, chipHeight))
		s.row(2, p.paragraph(IDPromoOffer, promo.Code+": "+promo.Terms(), regular-1, p.ink, 2), wide(68, described(ApplyLabel(promo.Code), apply)))
	}
	s.y += gap
	return p.cardOf(s)
}

// addLines lists what an order holds. Linked lines open their product.
func (p *painter) addLines(s *stack, lines []shop.Line, linked bool) {
	for _, line := range lines {
		product := p.product(line.SKU)
		text := p.paragraph(IDOrderLine, fmt.Sprintf("%d × %s", line.Quantity, shop.Named(product.Title, line.Variant)), regular-1, p.ink, 3)
		if linked {
			text.Tap = opening(product)
		}
		cost := p.text(IDPrice, (product.Price * catalog.Cents(line.Quantity)).String(), regular-1, p.ink)
		s.row(4, p.picture(product, line.Variant, wire.Box{0, 0, 44, 44}), text, wide(p.figuresWidth(cost), aligned(wire.End, cost)))
	}
}

func (p *painter) addTotals(s *stack, quote shop.Quote) {
	amount := func(id, name, value string, ink wire.Color) {
		s.row(0, p.text("", name, regular-1, p.faint), wide(100, aligned(wire.End, p.text(id, value, regular-1, ink))))
	}
	amount(IDSubtotal, "Subtotal ("+count(shop.Units(quote.Lines), "item")+")", quote.Subtotal.String(), p.ink)
	if quote.Promo != "" {
		amount(IDDiscount, "Promo code "+quote.Promo, (-quote.Discount).String(), p.good)
	}
	amount(IDShippingCost, capitalized(string(quote.Shipping))+" shipping", orFree(quote.ShippingCost), p.ink)
	s.row(gap, bold(p.text("", "Total", large, p.ink)), aligned(wire.End, bold(p.text(IDTotal, quote.Total.String(), large, p.ink))))
}

func orFree(cost catalog.Cents) string {
	if cost == 0 {
		return "Free"
	}
	return cost.String()
}

func (p *painter) placedPage() body {
	list := inList()
	list.y = 28
	list.row(inset, drawing(tickIcon(p.good, p.card), wire.Box{3: 72}))
	list.row(2, aligned(wire.Center, p.heading(IDOrderPlaced, LabelPlaced, huge+2)))
	list.row(20, aligned(wire.Center, p.text("", "Thank you! We are getting it ready.", regular, p.faint)))
	list.row(6, p.orderCard(p.RecentOrders()[0], false))
	s := inPanel()
	s.row(gap, p.button(IDContinue, "Continue shopping", shop.GoTo(shop.Home), mainButtonHeight))
	return body{list: list, below: p.footer(s)}
}

func (p *painter) ordersPage() body {
	if len(p.State.Orders) == 0 {
		return body{list: p.emptyPage(parcelIcon(), "No orders yet", "Orders that you place will be listed here.")}
	}
	list := p.titled("Your orders")
	for _, order := range p.RecentOrders() {
		list.row(6, p.orderCard(order, true))
	}
	return body{list: list}
}

func (p *painter) orderCard(order shop.Order, linked bool) wire.Node {
	status := p.text("", "Delivered", regular-1, p.good)
	for _, placed := range p.NewOrders() {
		if placed.ID == order.ID {
			status.Text, status.Ink = "Being prepared", p.accent
		}
	}
	s := inCard()
	s.row(6, p.heading(IDOrderID, "Order "+order.ID, regular+1), aligned(wire.End, bold(status)))
	if p.Setup.Today != 0 {
		p.addDelivery(s, order)
	}
	p.addLines(s, order.Lines, linked)
	p.addTotals(s, order.Quote)
	return p.cardOf(s)
}
