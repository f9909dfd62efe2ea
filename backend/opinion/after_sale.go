package opinion

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// request fills in a remedy's form, and reports whether the order's page leads to one that can be sent.
func (s *store) request(p purchase, r tasks.Remedy) (shop.Request, bool) {
	request := shop.Request{Kind: r.Do, Order: p.order.ID}
	if r.Do == shop.Cancel || r.Do == shop.Redirect {
		request.Address = r.Address
		return request, (p.order.Status == shop.Preparing || p.order.Status == shop.Shipped) && r.Address != p.order.Address
	}
	request.SKU, request.Variant, request.Reason, request.Refund = p.SKU, p.Variant, r.Reason, r.Refund
	canSend := p.order.Status == shop.Delivered
	if r.Do == shop.Exchange {
		var exists bool
		request.NewVariant, exists = variantOf(s.product(p.SKU), p.Variant, r.Variant)
		canSend = canSend && exists && request.NewVariant != p.Variant && s.sells(s.product(p.SKU))
	}
	return request, canSend
}

var windowText = regexp.MustCompile(`(\d+) days?`)

// Allowed reads the policy's page, rule by rule, for a request about an earlier order.
func Allowed(start shop.Session, r shop.Request) bool {
	order, _ := start.Order(r.Order)
	since, category := order.Placed, ""
	if r.SKU != "" {
		since, category = order.Arrives, start.Catalog.Product(r.SKU).Kind.Category
	}
	allowed := true
	sections := start.Setup.Policy.Sections()
	for _, text := range sections[slices.IndexFunc(sections, func(s shop.Section) bool { return s.Kind == r.Kind })].Rules {
		says := func(words string) bool { return strings.Contains(text, words) }
		inTime := false
		if m := windowText.FindStringSubmatch(text); m != nil {
			days, _ := strconv.Atoi(m[1]) // They are digits.
			inTime = int(start.Setup.Today-since) <= days
		}
		switch {
		case says("not once it has shipped"):
			allowed = order.Status == shop.Preparing
		case says("No order may be cancelled more than"):
			allowed = allowed && inTime
		case says("express or overnight order may not"):
			allowed = allowed && order.Shipping == shop.Standard
		case says("Final sale may not"):
			allowed = allowed && !start.Setup.Listings[r.SKU].FinalSale
		case strings.HasPrefix(text, "Items "), says("Exception: items in " + category + " may"):
			allowed = inTime
		case says("Whatever the rules above say, damaged"):
			allowed = allowed || r.Reason == shop.Damaged && inTime
		case says("to your card only within"):
			allowed = allowed && (r.Refund != shop.ToCard || inTime)
		}
	}
	return allowed
}

func (s *store) afterSale(g tasks.Goal) (o Opinion) {
	var right Deed
	// wrong holds requests that take the place of right.Requests[at] or, past its end, come on top of them.
	type slip struct {
		Condition
		at int
		shop.Request
	}
	var wrong []slip
	possible := true
	for _, change := range g.Changes {
		meant, near := s.purchase(change.Bought)
		remedies, at := []tasks.Remedy{change.Remedy}, len(right.Requests)
		if change.Else != nil {
			remedies = append(remedies, *change.Else)
		}
		var forbidden []shop.Request
		for _, remedy := range remedies {
			request, canSend := s.request(meant, remedy)
			if !canSend || !Allowed(s.Session, request) {
				forbidden = appendIf(canSend, forbidden, request)
				continue
			}
			right.Requests = append(right.Requests, request)
			o.subjects = append(o.subjects, subject{meant.Line, change.Bought.What, s.refund(meant, request)})
			for _, other := range near {
				request, canSend := s.request(other, remedy)
				wrong = appendIf(canSend, wrong, slip{Clue, at, request})
			}
			for _, other := range s.otherForms(meant, remedy) {
				request, canSend := s.request(meant, other)
				wrong = appendIf(canSend, wrong, slip{Form, at, request})
			}
			break
		}
		if at == len(right.Requests) {
			possible, at = possible && change.Optional, len(g.Changes)
		}
		for _, request := range forbidden {
			wrong = append(wrong, slip{Policy, at, request})
		}
	}
	for _, w := range wrong {
		others := slices.Delete(slices.Clone(right.Requests), min(w.at, len(right.Requests)), min(w.at+1, len(right.Requests)))
		// The request that another change needs is no near miss of this one.
		if !slices.ContainsFunc(others, func(r shop.Request) bool { return r.Order == w.Order && r.SKU == w.SKU }) {
			o.Misses = append(o.Misses, Miss{w.Condition, Deed{Requests: append(others, w.Request)}})
		}
	}
	if !possible {
		return o
	}
	o.Right = []Deed{right}
	for i := range right.Requests {
		o.miss(Change, right, func(d *Deed) { d.Requests = slices.Delete(d.Requests, i, i+1) })
	}
	return o
}

func appendIf[T any](wanted bool, list []T, element T) []T {
	if wanted {
		return append(list, element)
	}
	return list
}

// otherForms returns the remedy with each choice of its form changed in turn.
func (s *store) otherForms(p purchase, r tasks.Remedy) (others []tasks.Remedy) {
	switch r.Do {
	case shop.Return:
		for _, reason := range shop.Reasons() {
			others = append(others, tasks.Remedy{Do: r.Do, Reason: reason, Refund: r.Refund})
		}
		for _, refund := range shop.Refunds() {
			others = append(others, tasks.Remedy{Do: r.Do, Reason: r.Reason, Refund: refund})
		}
	case shop.Redirect:
		for _, address := range s.Setup.Addresses {
			others = append(others, tasks.Remedy{Do: r.Do, Address: address.Label})
		}
	case shop.Exchange:
		for _, option := range s.product(p.SKU).Options {
			for _, value := range option.Values {
				others = append(others, tasks.Remedy{Do: r.Do, Variant: r.Variant + "/" + value})
			}
		}
	}
	right, _ := s.request(p, r)
	return slices.DeleteFunc(others, func(other tasks.Remedy) bool {
		request, _ := s.request(p, other)
		return request == right
	})
}

func (s *store) refund(p purchase, r shop.Request) int {
	switch r.Kind {
	case shop.Cancel:
		return int(p.order.Total)
	case shop.Return:
		return p.Quantity * int(s.product(p.SKU).Price)
	default:
		return 0
	}
}
