package screens

import (
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

func checkoutAxis() axis[func(*painter) body] {
	return axis[func(*painter) body]{"checkout", []choice[func(*painter) body]{onePageCheckout(), wizardCheckout(), foldedCheckout()}}
}

func (p *painter) checkoutPage() body { return checkoutAxis().of(p)(p) }

// checkoutPanels hide the sections, each of which is named by its verb.
func checkoutPanels(kind shop.PanelKind) []shop.Panel {
	return []shop.Panel{
		{Name: string(shop.ApplyPromo), Kind: kind, On: shop.Checkout, Holds: verbs(shop.ApplyPromo, shop.RemovePromo)},
		{Name: string(shop.DeliverTo), Kind: kind, On: shop.Checkout, Holds: verbs(shop.DeliverTo)},
		{Name: string(shop.Ship), Kind: kind, On: shop.Checkout, Holds: verbs(shop.Ship)},
	}
}

func (p *painter) itemsCard() wire.Node {
	s := inCard()
	s.row(6, p.heading("", "Your order", regular+1))
	p.addLines(s, p.Quote().Lines, false)
	s.y += 6
	return p.cardOf(s)
}

// orderFooter keeps Place order in view, so that no scroll uses up a confirmation. The costs are with it, or end the list.
func (p *painter) orderFooter(list *stack) wire.Node {
	s, quote := inPanel(), p.Quote()
	place := p.button(IDPlaceOrder, p.say("Place order"), shop.Op{Verb: shop.PlaceOrder}, p.mainHeight())
	if p.vary("checkout foot", 3) > 0 {
		list.row(gap, p.boxed("Summary", func(costs *stack) { p.addTotals(costs, quote) }))
		p.addSumBeside(s, p.text("", "Total", regular, p.ink), bold(p.text(IDTotal, quote.Total.String(), huge-2, p.ink)), place)
	} else {
		p.addTotals(s, quote)
		s.row(gap, place)
	}
	return p.footer(p.squeeze(s))
}

func (p *painter) shippingSection() section {
	return section{name: string(shop.Ship), title: p.say("Shipping"), summary: capitalized(string(p.State.Shipping)), draw: func(s *stack) {
		if p.Setup.Today != 0 {
			p.addToday(s, p.Quote().Lines)
		}
		quote, ids := p.Quote(), map[shop.Shipping]string{shop.Standard: IDShipStandard, shop.Express: IDShipExpress, shop.Overnight: IDShipOvernight}
		var ways []option
		for _, way := range shop.Shippings() {
			text := fmt.Sprintf("%s (%s): %s", capitalized(string(way)), p.when(way), orFree(way.Cost(quote.Subtotal)))
			ways = append(ways, option{id: ids[way], text: text, op: shop.Op{Verb: shop.Ship, Arg: string(way)}, on: quote.Shipping == way})
		}
		if p.vary("fastest first", 3) == 1 {
			slices.Reverse(ways)
		}
		pickersAxis().of(p)(p, s, ways)
		p.squeeze(s)
	}}
}

func (p *painter) promoSection() section {
	return section{name: string(shop.ApplyPromo), title: "Promo code", summary: p.State.Promo, draw: p.addPromos}
}

func (p *painter) addPromos(s *stack) {
	quote, try := p.Quote(), shop.Op{Verb: shop.ApplyPromo}
	if p.vary("promo button", 3) == 0 {
		s.row(4, described("Promo code", p.field(IDPromoField, "Promo code, then Enter", try, 38)))
	} else {
		field := described("Promo code", p.formField(IDPromoField, string(try.Verb), "Enter a code", try, 40))
		s.row(4, field, p.fitted(16, sending(p.minor(p.button(IDPromoSubmit, "Apply", try, 40)), field.Name)))
	}
	if promo, chosen := p.Setup.Promo(p.State.Promo); chosen {
		status := p.paragraph(IDPromoApplied, promo.Code+" applied", regular-1, p.good, 2)
		// The cart may have changed since the code was taken.
		if _, refusal := promo.Discount(p.Catalog, quote.Lines); refusal != "" {
			status.ID, status.Text, status.Ink = IDPromoLapsed, refusal, p.warn
		}
		s.row(2, bold(status), wide(68, described("Remove promo code", p.link(IDPromoRemove, p.say("Remove"), shop.Op{Verb: shop.RemovePromo}))))
	}
	for _, promo := range p.ListedPromos() {
		apply := p.outlined(p.button(IDPromoApply, "Apply", shop.Op{Verb: shop.ApplyPromo, Arg: promo.Code}, chipHeight))
		s.row(2, p.paragraph(IDPromoOffer, promo.Code+": "+promo.Terms(), regular-1, p.ink, 2), wide(68, described(ApplyLabel(promo.Code), apply)))
	}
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
	for _, charge := range quote.Charges {
		amount(IDCharge, charge.Name, charge.Amount.String(), p.ink)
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
	s.row(gap, p.button(IDContinue, p.say("Continue shopping"), shop.GoTo(shop.Home), mainButtonHeight))
	return body{list: list, below: p.footer(s)}
}

func (p *painter) ordersPage() body {
	if len(p.State.Orders) == 0 {
		return body{list: p.emptyPage(parcelIcon(), "No orders yet", "Orders that you place will be listed here.")}
	}
	list := p.titled(p.say("Your orders"))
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
