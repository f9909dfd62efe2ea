package screens

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// requestsAxis tells how a return's reason and refund are chosen. The picker draws either way.
func requestsAxis() axis[struct{}] {
	within := func(kind shop.PanelKind) func(*shop.Interface) {
		return func(ui *shop.Interface) {
			for _, verb := range []shop.Verb{shop.GiveReason, shop.RefundTo} {
				choices := []shop.Pattern{shop.Pattern(verb)}
				ui.Rules.Panels = append(ui.Rules.Panels, shop.Panel{Name: string(verb), Kind: kind, On: shop.RequestForm, Holds: choices, Closes: choices})
			}
		}
	}
	return axis[struct{}]{"requests", []choice[struct{}]{
		{traits: traits{name: "radios"}},
		{traits: traits{name: "drop-downs", rules: within(shop.Menu)}},
		{traits: traits{name: "sheets", unseen: true, rules: within(shop.Sheet)}},
	}}
}

func (p *painter) policyPage() body {
	list := p.titled("Returns and changes")
	addCaption(list, gap, p.today())
	for _, section := range p.Setup.Policy.Sections() {
		s := inCard()
		s.row(4, p.heading("", section.Heading, regular+1))
		for _, rule := range section.Rules {
			s.row(5, p.prose(RuleID(section.Kind), rule, regular, p.ink, s.width))
		}
		s.y += 6
		list.row(6, p.cardOf(s))
	}
	return body{list: list}
}

func (p *painter) requestPage() body {
	form := p.State.Page.Form
	order := p.current(form.Order)
	title, action := "Return an item", "Request return"
	switch form.Kind {
	case shop.Cancel:
		title, action = "Cancel this order?", "Yes, cancel the order"
	case shop.Redirect:
		title, action = "Change the address", "Send it to this address"
	case shop.Exchange:
		title, action = "Exchange an item", "Request exchange"
	}
	list := p.titled(title)
	addCaption(list, gap, p.text(IDOrderID, "Order "+order.ID, regular-1, p.faint))
	send := p.button(IDSendRequest, action, shop.Op{Verb: shop.SendRequest}, mainButtonHeight)
	if form.Kind.IsForLine() {
		facts := p.lineFacts(order.Lines[shop.FindLine(order.Lines, form.SKU, form.Variant)])
		facts.y += 4
		list.row(6, p.cardOf(facts))
	}
	s := inCard()
	switch {
	case form.Kind == shop.Cancel:
		s.row(6, p.heading("", "You get back "+p.Refunded(form).String(), regular+1))
		p.addLines(s, order.Lines, false)
	case form.Kind == shop.Redirect:
		s.row(2, p.heading("", "Deliver to", regular+1))
		p.pickAddress(s, form.Address)
	case form.Kind == shop.Return:
		p.addReturnChoices(s, form)
	case p.Setup.Stock.InStock(form.SKU):
		p.addExchangeChoices(s, form)
	default:
		s.row(4, p.boldProse(IDStock, "This item is out of stock, so it cannot be exchanged.", regular, p.warn, s.width))
		send = p.disabled(send)
	}
	s.y += 6
	list.row(6, p.cardOf(s))

	foot := inPanel()
	foot.row(6, p.prose("", "This cannot be undone. Please check that our policy allows it: we do so only afterwards.", small, p.faint, foot.width))
	foot.row(gap, send)
	return body{list: list, below: p.footer(foot)}
}

func (p *painter) addReturnChoices(s *stack, form shop.Request) {
	var reasons, refunds []option
	for _, reason := range shop.Reasons() {
		reasons = append(reasons, option{id: IDReason, text: reason.Label(), op: shop.Op{Verb: shop.GiveReason, Arg: string(reason)}, on: form.Reason == reason})
	}
	for _, refund := range shop.Refunds() {
		refunds = append(refunds, option{id: IDRefund, text: refund.Label(), op: shop.Op{Verb: shop.RefundTo, Arg: string(refund)}, on: form.Refund == refund})
	}
	s.row(4, p.heading("", "Why are you returning it?", regular+1))
	p.picker(s, string(shop.GiveReason), "Reason", reasons)
	s.row(4, p.heading("", "Refund of "+p.Refunded(form).String(), regular+1))
	p.picker(s, string(shop.RefundTo), "Refund", refunds)
}

func (p *painter) addExchangeChoices(s *stack, form shop.Request) {
	s.row(6, p.heading("", "What would you like instead?", regular+1))
	for i, choice := range p.product(form.SKU).Options {
		s.row(4, p.text("", choice.Name, regular-1, p.faint))
		var chips []wire.Node
		for _, value := range choice.Values {
			chips = append(chips, p.chip(IDOption, value, form.Choose(i, value), catalog.VariantValues(form.NewVariant)[i] == value))
		}
		s.row(gap, chips...)
	}
}

// addAddresses lists the saved addresses, of which one is chosen.
func (p *painter) addAddresses(s *stack, chosen string) {
	const indent = 30 // a radio button's mark
	for _, address := range p.Setup.Addresses {
		text := address.Label + ": " + address.String()
		row := p.radio(option{id: IDAddress, text: text, op: shop.Op{Verb: shop.DeliverTo, Arg: address.Label}, on: address.Label == chosen})
		room := p.prose("", text, regular, 0, s.width-indent)
		row.Lines, row.Box[3] = room.Lines, max(row.Box[3], room.Box[3]+gap)
		row.ArtBox[1] = (row.Box[3] - row.ArtBox[3]) / 2
		s.row(0, row)
	}
}

// addressSection is the checkout's choice of an address, in a store that has any.
func (p *painter) addressSection() []section {
	if len(p.Setup.Addresses) == 0 {
		return nil
	}
	return []section{{name: string(shop.DeliverTo), title: "Deliver to", summary: p.State.Address, draw: func(s *stack) { p.pickAddress(s, p.State.Address) }}}
}

// when says how soon a way of shipping brings the checkout's order.
func (p *painter) when(way shop.Shipping) string {
	switch {
	case p.Setup.Today != 0:
		return p.Setup.Arrival(p.Quote().Lines, way).Short()
	case way.Days() == 1:
		return "tomorrow"
	default:
		return count(way.Days(), "day")
	}
}
