package shop

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
)

// RequestKind is something that can be asked of an order. It is also the Verb that opens its form.
type RequestKind string

// Cancel and Redirect are for a whole order that has not arrived. Return and Exchange are for
// all the units of one line of an order that has.
const (
	Cancel   RequestKind = "cancel"
	Redirect RequestKind = "redirect"
	Return   RequestKind = "return"
	Exchange RequestKind = "exchange"
)

// RequestKinds lists them.
func RequestKinds() []RequestKind { return []RequestKind{Cancel, Redirect, Return, Exchange} }

// IsForLine reports whether the request is about one line, rather than a whole order.
func (k RequestKind) IsForLine() bool { return k == Return || k == Exchange }

// Reason is why an item is returned.
type Reason string

// The reasons.
const (
	Damaged     Reason = "damaged"
	NotNeeded   Reason = "not_needed"
	BetterPrice Reason = "better_price"
	TooLate     Reason = "too_late"
)

// Reasons lists them in the order of the form.
func Reasons() []Reason { return []Reason{NotNeeded, Damaged, BetterPrice, TooLate} }

// Label words the reason as the form does.
func (r Reason) Label() string {
	switch r {
	case Damaged:
		return "Damaged or faulty"
	case BetterPrice:
		return "Found a better price"
	case TooLate:
		return "Arrived too late"
	default:
		return "No longer needed"
	}
}

// Refund is where the money of a return goes.
type Refund string

// The refunds.
const (
	ToCard   Refund = "card"
	ToCredit Refund = "credit"
)

// Refunds lists them.
func Refunds() []Refund { return []Refund{ToCard, ToCredit} }

// Label words the refund as the form does.
func (r Refund) Label() string {
	if r == ToCard {
		return "Original card"
	}
	return "Store credit"
}

// Request is a change to an order. None can be undone. The shop takes one that its policy
// forbids like any other: it is the verifier that fails it.
type Request struct {
	Kind  RequestKind `json:"kind"`
	Order string      `json:"order"`
	// SKU and Variant name the line of a Return or an Exchange.
	SKU     string `json:"sku,omitempty"`
	Variant string `json:"variant,omitempty"`
	// Reason and Refund belong to a Return, NewVariant to an Exchange, and Address, a label, to a Redirect.
	Reason     Reason `json:"reason,omitempty"`
	Refund     Refund `json:"refund,omitempty"`
	NewVariant string `json:"new_variant,omitempty"`
	Address    string `json:"address,omitempty"`
}

// Subject returns the request without the choices that its form asks for.
func (r Request) Subject() Request {
	return Request{Kind: r.Kind, Order: r.Order, SKU: r.SKU, Variant: r.Variant}
}

// Opener is the operation, on the order's page, that opens the request's form.
func (r Request) Opener() Op {
	if r.Kind.IsForLine() {
		return Op{Verb(r.Kind), LineKey(Line{SKU: r.SKU, Variant: r.Variant})}
	}
	return Op{Verb: Verb(r.Kind)}
}

// Choose is the operation that changes one option of an exchange's new variant.
func (r Request) Choose(option int, value string) Op {
	return Op{ExchangeFor, Line{Variant: r.NewVariant}.Choose(option, value).Arg}
}

// Possible lists the requests whose forms an order's page leads to, whatever the policy says.
func (s Session) Possible(order Order) (requests []Request) {
	if s.Setup.Policy == nil {
		return nil
	}
	switch current := s.Current(order); {
	case current.Status.IsOpen():
		requests = append(requests, Request{Kind: Cancel, Order: order.ID})
		if len(s.Setup.Addresses) > 1 && current.Address == order.Address {
			requests = append(requests, Request{Kind: Redirect, Order: order.ID})
		}
	case current.Status == Delivered:
		for _, line := range order.Lines {
			if _, made := s.RequestFor(order.ID, line); made {
				continue
			}
			requests = append(requests, Request{Kind: Return, Order: order.ID, SKU: line.SKU, Variant: line.Variant})
			if line.Variant != "" {
				requests = append(requests, Request{Kind: Exchange, Order: order.ID, SKU: line.SKU, Variant: line.Variant})
			}
		}
	}
	return requests
}

// RequestFor finds the return or the exchange of a line.
func (s Session) RequestFor(order string, line Line) (Request, bool) {
	i := slices.IndexFunc(s.State.Requests, func(r Request) bool { return r.Order == order && r.SKU == line.SKU && r.Variant == line.Variant })
	if i < 0 {
		return Request{}, false
	}
	return s.State.Requests[i], true
}

// Refunded returns what a request pays back: an order's total, or a line's share of what
// was paid for the goods.
func (s Session) Refunded(r Request) catalog.Cents {
	order, _ := s.Order(r.Order)
	switch r.Kind {
	case Cancel:
		return order.Total
	case Return:
		i := FindLine(order.Lines, r.SKU, r.Variant)
		return Subtotal(s.Catalog, order.Lines[i:i+1]) * (order.Subtotal - order.Discount) / order.Subtotal
	default:
		return 0
	}
}

func (s Session) offerForm(ops []Op) []Op {
	switch form := s.State.Page.Form; form.Kind {
	case Return:
		ops = offerEach(offerEach(ops, GiveReason, Reasons()), RefundTo, Refunds())
	case Redirect:
		ops = s.offerAddresses(ops)
	case Exchange:
		if !s.Setup.Stock.InStock(form.SKU) {
			return ops
		}
		for i, option := range s.Catalog.Product(form.SKU).Options {
			for _, value := range option.Values {
				ops = append(ops, form.Choose(i, value))
			}
		}
	}
	return append(ops, Op{Verb: SendRequest})
}

// openForm starts with what the order has now, so that nothing is chosen for the shopper.
func (s *Session) openForm(op Op) {
	order, _ := s.Order(s.State.Page.Order)
	possible := s.Possible(order)
	form := possible[slices.IndexFunc(possible, func(r Request) bool { return r.Opener() == op })]
	if form.Kind == Exchange {
		form.NewVariant = form.Variant
	}
	if form.Kind == Redirect {
		form.Address = order.Address
	}
	s.State.visit(Page{Screen: RequestForm, Order: order.ID, Form: form})
}

// sendRequest returns nil, and stays on the form, until that is filled in.
func (s *Session) sendRequest() *Request {
	state := &s.State
	form := state.Page.Form
	order, _ := s.Order(form.Order)
	switch {
	case form.Kind == Return && form.Reason == "":
		state.complain("Choose a reason for the return")
	case form.Kind == Return && form.Refund == "":
		state.complain("Choose how you want to be refunded")
	case form.Kind == Exchange && form.NewVariant == form.Variant:
		state.complain("Choose what you want instead")
	case form.Kind == Redirect && form.Address == order.Address:
		state.complain("Choose another address")
	default:
		state.Requests = with(state.Requests, form)
		state.visit(Page{Screen: OrderPage, Order: form.Order})
		state.Notice = Notice{Text: "Your request has been sent"}
		return &form
	}
	return nil
}
