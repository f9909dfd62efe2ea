package tasks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

// AfterSale cancels, redirects, returns or exchanges earlier orders, as far as the store's policy allows.
const AfterSale Kind = "VU-AFTER-SALE"

// Change is something to be done about a purchase.
type Change struct {
	Bought Purchase `json:"bought"`
	Remedy
	// Else is what to do if the policy forbids the first remedy.
	Else *Remedy `json:"else,omitempty"`
	// Optional means that it is skipped if the policy allows no remedy. Otherwise that makes the task impossible.
	Optional bool `json:"optional,omitempty"`
}

// Remedy is a request, less the order that it is about.
type Remedy struct {
	Do shop.RequestKind `json:"do"`
	// A return needs Reason and Refund, an exchange the values that are to change, and a redirect an address's label.
	Reason  shop.Reason `json:"reason,omitempty"`
	Refund  shop.Refund `json:"refund,omitempty"`
	Variant string      `json:"variant,omitempty"`
	Address string      `json:"address,omitempty"`
}

func (c *Change) remedies() []*Remedy {
	if c.Else == nil {
		return []*Remedy{&c.Remedy}
	}
	return []*Remedy{&c.Remedy, c.Else}
}

func afterSale() kindDef {
	return kindDef{
		levelTurns: [MaxLevel]int{26, 36, 70, 110, 160},
		shape:      shape{0, 0, "changes", ""},
		drawRest:   (*draft).drawAfterSale,
		spoil:      (*draft).spoilAfterSale,
		check:      checkAfterSale,
		tidy:       tidyAfterSale,
		resolve:    (*solver).resolveAfterSale,
		subjects:   purchaseSubjects,
		plan:       (*planner).changeOrders,
		request:    writer.afterSaleRequest,
		closing:    writer.afterSaleClosing,
	}
}

func tidyAfterSale(c *catalog.Catalog, g *Goal) {
	tidyPurchases(c, g)
	for i := range g.Changes {
		for _, r := range g.Changes[i].remedies() {
			for _, word := range []*string{(*string)(&r.Do), (*string)(&r.Reason), (*string)(&r.Refund)} {
				*word = strings.ToLower(squeeze(*word))
			}
		}
	}
}

func checkAfterSale(g Goal) error {
	if len(g.Changes) > maxItems {
		return reject("changes", "%s takes 1 to %d, not %d", AfterSale, maxItems, len(g.Changes))
	}
	if !slices.ContainsFunc(g.Changes, func(c Change) bool { return !c.Optional }) {
		return reject("changes", "at least one must not be optional")
	}
	for i, change := range g.Changes {
		if err := change.Bought.check(fmt.Sprintf("changes[%d].bought", i)); err != nil {
			return err
		}
		for j, r := range change.remedies() {
			if err := r.check(remedyField(i, j)); err != nil {
				return err
			}
		}
	}
	return nil
}

func remedyField(change, remedy int) string {
	return fmt.Sprintf("changes[%d]", change) + strings.Repeat(".else", remedy)
}

func (r *Remedy) check(field string) error {
	switch isReturn := r.Do == shop.Return; {
	case !slices.Contains(shop.RequestKinds(), r.Do):
		return reject(field+".do", "%q is not one of %q", r.Do, shop.RequestKinds())
	case isReturn && !slices.Contains(shop.Reasons(), r.Reason), !isReturn && r.Reason != "":
		return reject(field+".reason", "a return, and nothing else, needs one of %q", shop.Reasons())
	case isReturn && !slices.Contains(shop.Refunds(), r.Refund), !isReturn && r.Refund != "":
		return reject(field+".refund", "a return, and nothing else, needs one of %q", shop.Refunds())
	case (r.Do == shop.Exchange) != (r.Variant != ""):
		return reject(field+".variant", `an exchange, and nothing else, needs the values that are to change, such as "red"`)
	case (r.Do == shop.Redirect) != (r.Address != ""):
		return reject(field+".address", "a redirect, and nothing else, needs the label of an address")
	default:
		return nil
	}
}

// request applies a remedy to a purchase.
func (r *Remedy) request(setup *shop.Setup, found bought, field string) (request shop.Request, err error) {
	request = shop.Request{Kind: r.Do, Order: found.order.ID, Reason: r.Reason, Refund: r.Refund, Address: r.Address}
	if r.Do.IsForLine() {
		request.SKU, request.Variant = found.SKU, found.Variant
	}
	if _, isSaved := setup.Address(r.Address); r.Do == shop.Redirect && (!isSaved || r.Address == found.order.Address) {
		return request, reject(field+".address", "%q must be the label of one of setup.addresses, and not the order's own", r.Address)
	}
	if r.Do != shop.Exchange {
		return request, nil
	}
	request.NewVariant, err = withValues(found.product, found.Variant, r.Variant)
	switch {
	case err != nil:
		return request, reject(field+".variant", "%v", err)
	case request.NewVariant == found.Variant:
		return request, reject(field+".variant", "the order holds %q already", found.Variant)
	case !setup.Stock.InStock(found.SKU):
		return request, reject(field, "%q is out of stock, so it cannot be exchanged; list %s in setup.stock.in", found.product.Title, found.SKU)
	}
	return request, nil
}

// ruling says why the policy forbids a request, or "". It is clear unless
// counting one day more or less would change whether it is allowed.
func ruling(c *catalog.Catalog, setup *shop.Setup, order shop.Order, request shop.Request) (why string, isClear bool) {
	why, isClear = setup.Forbids(c, order, request), true
	for _, slip := range []shop.Date{-1, 1} {
		moved := order
		moved.Placed, moved.Arrives = order.Placed+slip, order.Arrives+slip
		isClear = isClear && (setup.Forbids(c, moved, request) == "") == (why == "")
	}
	return why, isClear
}

func (s *solver) resolveAfterSale() error {
	if s.Setup.Policy == nil {
		return reject("setup.policy", "%s needs it", AfterSale)
	}
	var earlier []bought
	for i, change := range s.Goal.Changes {
		field := remedyField(i, 0) + ".bought"
		found, err := change.Bought.find(s.catalog, &s.Setup, field)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(earlier, func(other bought) bool {
			return other.index == found.index && (other.Line == found.Line || found.order.Status.IsOpen())
		}) {
			return reject(field, "an earlier change is about it too")
		}
		earlier = append(earlier, found)
		if err := s.resolveChange(i, found); err != nil {
			return err
		}
	}
	return nil
}

// resolveChange settles on the first remedy that is allowed.
func (s *solver) resolveChange(i int, found bought) error {
	change := &s.Goal.Changes[i]
	var request shop.Request
	var rules Proof
	var why string
	var weighed []shop.Request
	for j, remedy := range change.remedies() {
		tried, err := remedy.request(&s.Setup, found, remedyField(i, j))
		if err != nil {
			return err
		}
		if j > 0 && why == "" {
			break
		}
		var isClear bool
		request, weighed = tried, append(weighed, tried)
		if why, isClear = ruling(s.catalog, &s.Setup, found.order, request); !isClear {
			return reject(remedyField(i, j), "a window of the policy ends within a day of today, so counting days would decide it; move one or the other")
		}
		// An order's page has no button for what its status rules out.
		if remedy.Do.IsForLine() != found.order.Status.IsOpen() {
			rules = append(rules, Sight{Of: readPolicy, Arg: string(remedy.Do)})
		}
	}
	proofs := change.Bought.proofs(found)
	if suspects := change.Bought.suspects(found); why != "" && s.areRuledOutByHistory(suspects, weighed) {
		proofs = append(proofs, inHistory(suspects))
	}
	if why != "" && s.areNeverAllowed(found.order, weighed) && len(rules) > 0 {
		proofs = append(proofs, rules)
	}
	switch {
	case why == "":
		s.Solution.Requests = append(s.Solution.Requests, request)
	case !change.Optional:
		s.block(fmt.Sprintf("the policy forbids the request to %s order %s: %s", request.Kind, request.Order, why), eachWith(proofs, rules...)...)
		return nil
	}
	if len(rules) > 0 {
		s.Solution.Needs = append(s.Solution.Needs, Need{Name: numbered("policy", i, len(s.Goal.Changes)), Proofs: []Proof{rules}, Until: request.Subject()})
	}
	s.Solution.Needs = append(s.Solution.Needs, Need{Name: numbered("order", i, len(s.Goal.Changes)), Proofs: proofs, Until: request.Subject()})
	return nil
}

// areRuledOutByHistory reports whether the policy forbids the requests for all of the orders, whatever
// only their own pages say: with the latest delivery that is usual, the plainest shipping and no final sale.
func (s *solver) areRuledOutByHistory(orders []int, requests []shop.Request) bool {
	kindest := s.Setup
	kindest.Listings = nil
	for _, i := range orders {
		order := s.Setup.PastOrder(s.catalog, i)
		order.Shipping, order.Arrives = shop.Standard, max(order.Arrives, order.Placed+shop.Date(shop.Standard.Days()))
		if slices.ContainsFunc(requests, func(r shop.Request) bool { return kindest.Forbids(s.catalog, order, r) == "" }) {
			return false
		}
	}
	return true
}

// areNeverAllowed reports whether the policy forbids the requests even for an order that has just arrived, with no final sale.
func (s *solver) areNeverAllowed(order shop.Order, requests []shop.Request) bool {
	kindest := s.Setup
	kindest.Listings, order.Status, order.Arrives = nil, shop.Delivered, s.Setup.Today
	return !slices.ContainsFunc(requests, func(r shop.Request) bool { return !r.Kind.IsForLine() || kindest.Forbids(s.catalog, order, r) == "" })
}

// changeOrders reads the policy once, and then deals with one order after another.
func (p *planner) changeOrders() {
	isSent := func(subject shop.Request) bool {
		return slices.ContainsFunc(p.session.State.Requests, func(r shop.Request) bool { return r.Subject() == subject })
	}
	var orders []Need
	for _, need := range p.Solution.Needs {
		switch {
		case isSent(need.Until):
		case need.Proofs[0][0].Of == readPolicy:
			p.gather(need.Proofs)
		default:
			orders = append(orders, need)
		}
	}
	for _, need := range orders {
		p.gather(need.Proofs)
		if i := slices.IndexFunc(p.Solution.Requests, func(r shop.Request) bool { return r.Subject() == need.Until }); i >= 0 {
			p.want(expert.SendRequest{Request: p.Solution.Requests[i]})
		}
	}
	p.fill()
}
