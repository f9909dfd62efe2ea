package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
)

// checkRequestRules fails, for good, any change to an order that no part asks for, or that the policy forbids.
func (v *verifier) checkRequestRules() {
	if v.Setup.Policy == nil {
		return // The store takes no requests.
	}
	defer v.markFinal(len(v.findings))
	unasked := v.division.Unasked
	for i := range v.parts {
		// A wrong choice on the right form may break the policy too, as a late refund to the card does.
		unasked = append(slices.Clip(unasked), where(v.parts[i].Requests, func(r shop.Request) bool {
			order, _ := v.session.Order(r.Order)
			return v.Setup.Forbids(v.session.Catalog, order, r) != ""
		})...)
	}
	v.guard("no_other_request", ForbiddenRequest, len(unasked) == 0, nothing, v.describeRequests(unasked...))
}

// checkRequests compares each change that was asked for with the one that was sent.
func (p *part) checkRequests() {
	for i, wanted := range p.Solution.Requests {
		suffix, expected := numbered(i, len(p.Solution.Requests)), p.describeRequests(wanted)
		at := slices.IndexFunc(p.Requests, func(r shop.Request) bool { return r.Subject() == wanted.Subject() })
		if at < 0 {
			if p.verifier.Solution.Impossible == "" {
				p.want("request"+suffix, TargetNotReached, false, expected, nothing)
			}
			continue
		}
		sent := p.Requests[at]
		wanted.Reason, wanted.Refund = cmp.Or(wanted.Reason, sent.Reason), cmp.Or(wanted.Refund, sent.Refund)
		p.want("request"+suffix, WrongRequest, sent == wanted, expected, p.describeRequests(sent))
		p.markFinal(len(p.findings) - 1)
	}
}

func (v *verifier) describeRequests(requests ...shop.Request) string {
	texts := make([]string, len(requests))
	for i, r := range requests {
		texts[i] = string(r.Kind) + " order " + r.Order
		if r.SKU != "" {
			texts[i] += ": " + shop.Named(v.session.Catalog.Product(r.SKU).Title, r.Variant)
		}
		choices := where([]string{string(r.Reason), string(r.Refund), r.NewVariant, r.Address}, func(choice string) bool { return choice != "" })
		if len(choices) > 0 {
			texts[i] += " [" + strings.Join(choices, ", ") + "]"
		}
	}
	return joinSorted(texts)
}
