package screens

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// historyPage has no pictures or totals: they would hint at the colours and quantities, which only an order's page tells.
func (p *painter) historyPage() body {
	list := p.titled(p.say("Your orders"))
	if len(p.State.Orders) == 0 {
		list = p.emptyPage(parcelIcon(), "No orders yet", "Orders that you place will be listed here.")
	} else {
		addCaption(list, 0, p.today())
		addCaption(list, gap, p.pageCount("order"))
	}
	for _, id := range p.State.Shown.Orders {
		list.row(6, p.historyCard(p.current(id)))
	}
	p.addPageTurns(list, "Newer orders", "Older orders")
	return body{list: list, below: p.orderActions(nil)}
}

func (p *painter) current(id string) shop.Order {
	order, _ := p.Order(id)
	return p.Current(order)
}

func (p *painter) historyCard(order shop.Order) wire.Node {
	op := shop.Op{Verb: shop.OpenOrder, Arg: order.ID}
	s := inCard()
	s.y = 10
	s.row(4, p.heading(IDOrderDate, "Ordered "+order.Placed.Time().Format("Jan 2, 2006"), regular), p.status(order.Status))
	for _, line := range order.Lines {
		s.row(2, p.prose(IDOrderLine, p.product(line.SKU).Title, regular, p.ink, s.width))
	}
	details := described(DetailsLabel(order.ID), aligned(wire.End, p.link(IDOrderDetails, "View order", op)))
	s.row(2, p.text(IDOrderID, "Order "+order.ID, regular-1, p.faint), p.fitted(1, details))
	return p.tappable(op.String(), "Order", p.cardOf(s))
}

func (p *painter) status(status shop.Status) wire.Node {
	n := bold(p.text(IDOrderStatus, capitalized(string(status)), regular-1, p.faint))
	switch status {
	case shop.Preparing:
		n.Text, n.Ink = "Being prepared", p.accent
	case shop.Shipped:
		n.Ink = p.accent
	case shop.Delivered:
		n.Ink = p.good
	case shop.Cancelled:
		n.Ink = p.warn
	}
	return p.fitted(1, aligned(wire.End, n))
}

func (p *painter) orderPage() body {
	placed, _ := p.Order(p.State.Page.Order)
	order, possible := p.Current(placed), p.Possible(placed)
	list := p.titled("Order " + order.ID)
	addCaption(list, gap, p.today())
	s := inCard()
	s.row(4, p.heading(IDOrderDate, "Ordered "+order.Placed.Time().Format("Jan 2, 2006"), regular), p.status(order.Status))
	p.addDelivery(s, order)
	list.row(6, p.cardOf(s))
	for _, line := range order.Lines {
		list.row(6, p.orderLine(order, line, possible))
	}
	totals := inCard()
	p.addTotals(totals, order.Quote)
	list.row(6, p.cardOf(totals))
	return body{list: list, below: p.orderActions(possible)}
}

// addDelivery says when and where an order goes, in a store with dates.
func (p *painter) addDelivery(s *stack, order shop.Order) {
	when := order.Arrives.Long() + ", by " + string(order.Shipping) + " shipping"
	facts := []string{"Delivered on " + when}
	if order.Status.IsOpen() {
		facts[0] = "Due on " + when
	} else if order.Status == shop.Cancelled {
		facts[0] = "Refunded in full"
	}
	if address, found := p.Setup.Address(order.Address); found {
		facts = append(facts, "Address: "+address.Label+" ("+address.String()+")")
	}
	for _, fact := range facts {
		s.row(2, p.prose(IDOrderFact, fact, regular-1, p.ink, s.width))
	}
	s.y += gap
}

// lineFacts starts a card about a line of an order, beside its picture.
func (p *painter) lineFacts(line shop.Line) *stack {
	const picture = 60
	product, s := p.product(line.SKU), newStack(inset+picture+10, 10, innerWidth-picture-10, 8)
	s.nodes = append(s.nodes, p.picture(product, line.Variant, wire.Box{inset, 10, picture, picture}))
	s.row(2, p.boldProse(IDTitle, product.Title, regular, p.ink, s.width))
	choices := "Quantity: " + strconv.Itoa(line.Quantity)
	for i, value := range slices.Backward(catalog.VariantValues(line.Variant)) {
		choices = product.Options[i].Name + ": " + value + ", " + choices
	}
	s.row(0, p.prose(IDLineFact, choices, regular-1, p.ink, s.width))
	s.row(0, p.prose(IDLineFact, fmt.Sprintf("Category: %s, %s each", product.Kind.Category, product.Price), regular-1, p.faint, s.width))
	p.addPack(s, product)
	if p.Setup.Listings[line.SKU].FinalSale {
		s.row(0, bold(p.text(IDLineFact, "Final sale", regular-1, p.warn)))
	}
	s.x, s.y, s.width = inset, max(s.y, 10+picture)+6, innerWidth
	return s
}

func (p *painter) orderLine(order shop.Order, line shop.Line, possible []shop.Request) wire.Node {
	s, product := p.lineFacts(line), p.product(line.SKU)
	s.nodes[1].Tap, s.nodes[1].Ink = opening(product), p.accent
	if request, isMade := p.RequestFor(order.ID, line); isMade {
		outcome := "Exchange requested, for " + request.NewVariant
		if request.Kind == shop.Return {
			outcome = fmt.Sprintf("Return requested: %s. Refund: %s, %s", request.Reason.Label(), request.Refund.Label(), p.Refunded(request))
		}
		s.row(4, p.boldProse(IDLineFact, outcome, regular-1, p.good, s.width))
	}
	var buttons []wire.Node
	for _, request := range possible {
		if request.SKU == line.SKU && request.Variant == line.Variant {
			button := p.requestButton(request, chipHeight)
			buttons = append(buttons, described(button.Text+": "+shop.Named(product.Title, line.Variant), button))
		}
	}
	if len(buttons) > 0 {
		s.row(4, buttons...)
	}
	s.y += 4
	return p.cardOf(s)
}

func (p *painter) requestButton(request shop.Request, height int) wire.Node {
	id, text := IDReturn, "Return"
	switch request.Kind {
	case shop.Cancel:
		id, text = IDCancelOrder, "Cancel order"
	case shop.Redirect:
		id, text = IDRedirectOrder, "Change address"
	case shop.Exchange:
		id, text = IDExchange, "Exchange"
	}
	return p.outlined(p.button(id, text, request.Opener(), height))
}

// orderActions keeps the policy in view, with what can be asked of a whole order.
func (p *painter) orderActions(possible []shop.Request) wire.Node {
	if p.Setup.Policy == nil {
		return wire.Node{}
	}
	s := inPanel()
	var buttons []wire.Node
	for _, request := range possible {
		if !request.Kind.IsForLine() {
			buttons = append(buttons, p.requestButton(request, 38))
		}
	}
	if len(buttons) > 0 {
		s.row(0, buttons...)
	} else {
		s.y = 1
	}
	link := p.onwardRow(IDPolicy, "Policy on returns and changes", shop.GoTo(shop.PolicyPage))
	link.Ink = p.accent
	s.row(0, link)
	return p.footer(s)
}
