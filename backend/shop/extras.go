package shop

import (
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/backend/catalog"
)

// This file connects the parts of the store that a setup must switch on: reviews,
// successors, orders with dates, requests and addresses.

// The screens that need Setup.Reviews, Setup.Today or Setup.Policy.
const (
	Reviews     Screen = "reviews"
	Questions   Screen = "questions"
	OrderPage   Screen = "order"
	PolicyPage  Screen = "policy"
	RequestForm Screen = "request"
)

// Their verbs, with the Arg that each takes. Request.Opener has four more. TurnPage
// also turns the pages of reviews and of orders, and Go leads to PolicyPage.
const (
	OpenReviews   Verb = "reviews"
	OpenQuestions Verb = "questions"
	OpenOrder     Verb = "details"    // an order's id
	DeliverTo     Verb = "address"    // a label, at the checkout or on the form of a Redirect
	GiveReason    Verb = "reason"     // a Reason
	RefundTo      Verb = "refund"     // a Refund
	ExchangeFor   Verb = "newvariant" // the whole variant that results
	SendRequest   Verb = "request"
)

func (s Session) offerExtras(ops []Op) []Op {
	page, shown := &s.State.Page, &s.State.Shown
	if s.Setup.Policy != nil && (page.Screen == Orders || page.Screen == OrderPage) {
		ops = append(ops, GoTo(PolicyPage))
	}
	switch page.Screen {
	case Product:
		if s.Setup.Reviews > 0 {
			ops = append(ops, Op{Verb: OpenReviews}, Op{Verb: OpenQuestions})
		}
		if successor := s.Setup.Stock.Discontinued[page.Pick.SKU]; successor != "" {
			ops = append(ops, Op{Open, successor})
		}
	case Checkout:
		ops = s.offerAddresses(ops)
	case Reviews:
		ops = shown.offerPages(ops)
	case Orders:
		ops = shown.offerPages(offerEach(ops, OpenOrder, shown.Orders))
	case OrderPage:
		order, _ := s.Order(page.Order)
		for _, request := range s.Possible(order) {
			ops = append(ops, request.Opener())
		}
		ops = offerEach(ops, Open, shown.SKUs)
	case RequestForm:
		ops = s.offerForm(ops)
	}
	return ops
}

func (s Served) offerPages(ops []Op) []Op {
	if s.Number > 0 {
		ops = append(ops, Numbered(TurnPage, s.Number-1))
	}
	if s.Number+1 < s.Pages() {
		ops = append(ops, Numbered(TurnPage, s.Number+1))
	}
	return ops
}

func (s *Session) applyExtra(event *Event) {
	state, arg := &s.State, event.Op.Arg
	switch event.Op.Verb {
	case OpenReviews:
		state.visit(Page{Screen: Reviews, Pick: Line{SKU: state.Page.Pick.SKU}})
	case OpenQuestions:
		state.visit(Page{Screen: Questions, Pick: Line{SKU: state.Page.Pick.SKU}})
	case OpenOrder:
		state.visit(Page{Screen: OrderPage, Order: arg})
	case Verb(Cancel), Verb(Redirect), Verb(Return), Verb(Exchange):
		s.openForm(event.Op)
	case DeliverTo:
		if state.Page.Screen == RequestForm {
			state.Page.Form.Address = arg
		} else {
			state.Address = arg
		}
	case GiveReason:
		state.Page.Form.Reason = Reason(arg)
	case RefundTo:
		state.Page.Form.Refund = Refund(arg)
	case ExchangeFor:
		state.Page.Form.NewVariant = arg
	case SendRequest:
		event.Request = s.sendRequest()
	}
}

// showExtra returns what one of this file's screens holds. For any other it returns shown.
func (s Session) showExtra(shown Served) Served {
	switch page := &s.State.Page; page.Screen {
	case Reviews:
		shown.SKUs, shown.Number, shown.Total = []string{page.Pick.SKU}, page.Number, s.Setup.Reviews
	case Questions:
		shown.SKUs = []string{page.Pick.SKU}
	case Orders:
		if s.Setup.Today != 0 {
			return s.history()
		}
	case OrderPage:
		order, _ := s.Order(page.Order)
		shown.Orders, shown.SKUs = []string{order.ID}, skus(order.Lines)
	case RequestForm:
		shown.Orders = []string{page.Order}
		if page.Form.SKU != "" {
			shown.SKUs = []string{page.Form.SKU}
		}
	}
	return shown
}

func (s Setup) validateExtras(c *catalog.Catalog) error {
	switch {
	case s.Today == 0 && (len(s.Orders) > 0 || s.Policy != nil || len(s.Addresses) > 0):
		return errors.New(`today: orders, addresses and policy need today's date, such as "2027-03-14"`)
	case s.Today != 0 && len(s.PastOrders) > 0:
		return errors.New("past_orders: they have no dates; with today, use orders")
	case s.Reviews < 0 || s.Reviews > MaxReviews:
		return fmt.Errorf("reviews: %d is not from 0 to %d", s.Reviews, MaxReviews)
	}
	for _, part := range []struct {
		field string
		err   error
	}{
		{"addresses", s.validateAddresses()}, {"orders", s.validateOrders(c)}, {"policy", s.Policy.validate(c)},
		{"listings", s.validateListings(c)}, {"accessories", s.validateAccessories(c)}, {"stock.discontinued", s.validateDiscontinued(c)},
	} {
		if part.err != nil {
			return fmt.Errorf("%s: %w", part.field, part.err)
		}
	}
	return nil
}
