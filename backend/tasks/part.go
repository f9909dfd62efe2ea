package tasks

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Solved is a goal with its solution, whose start state is that of the Spec that holds it.
type Solved struct {
	Kind     Kind     `json:"kind"`
	Goal     Goal     `json:"goal"`
	Solution Solution `json:"solution"`
}

func (s Spec) with(solved Solved) Spec {
	return Spec{Kind: solved.Kind, Goal: solved.Goal, Setup: s.Setup, Solution: solved.Solution}
}

// InForce returns the spec that a session is held to: that of the last change of mind which the shopper has told.
func (s Spec) InForce(session shop.Session) Spec {
	if n := min(session.ChangesOfMind(), len(s.Revisions)); n > 0 {
		return s.with(s.Revisions[n-1])
	}
	return s
}

// Parts returns the effects that a task asks for: one spec for each of its goals, in which
// nothing is left to find out. Verifiers and plans read these, and not the task's own goal.
func (s Spec) Parts() []Spec {
	parts := make([]Spec, max(1, len(s.Solution.Parts)))
	for i := range parts {
		parts[i] = s.part(i)
	}
	return parts
}

func (s Spec) part(i int) Spec {
	if len(s.Solution.Parts) > 0 {
		s = s.with(s.Solution.Parts[i])
	}
	return s.resolved()
}

func (s Spec) resolved() Spec {
	if s.Solution.Resolved != nil {
		s.Goal = *s.Solution.Resolved
	}
	return s
}

// Orders reports whether the items are to be ordered.
func (s Spec) Orders() bool { return s.Goal.Order || s.Kind.Orders() }

// Share is one of a task's Parts, with what a session has done towards it.
type Share struct {
	Spec
	// Lines are those of the cart that stand for its items, rightly or not.
	Lines []shop.Line
	// Order is its order as that was placed, in the event with the index Placed. It is nil until then.
	Order  *shop.Order
	Placed int
	// Requests are those that were sent about what it wants changed, rightly filled in or not.
	Requests []shop.Request
	// Committed is the index of its first event that cannot be undone, or else the number of events.
	Committed int
}

// Division is what a session has done, by the part of the task that each deed belongs to.
type Division struct {
	Shares []Share
	// Strays are the lines that were added to the cart and stand for no part's item.
	Strays []shop.Line
	// Surplus counts the orders that no part asks for.
	Surplus int
	// Unasked are the requests that no part asks for.
	Unasked []shop.Request
}

// Divide gives each deed of a session to a part. The parts of a task are about different
// kinds of product, so a right deed always goes to its own.
func (s Spec) Divide(session shop.Session) (d Division) {
	d.Shares = make([]Share, max(1, len(s.Solution.Parts)))
	for i := range d.Shares {
		d.Shares[i].Spec, d.Shares[i].Committed = s.part(i), len(session.Events)
	}
	for i := range session.Events {
		if order := session.Events[i].Order; order != nil {
			d.giveOrder(session.Catalog, order, i)
		}
		if request := session.Events[i].Request; request != nil {
			d.giveRequest(*request, i)
		}
	}
	for _, line := range session.State.Cart {
		if shop.FindLine(s.Solution.Keep, line.SKU, line.Variant) < 0 && shop.FindLine(s.Solution.Drop, line.SKU, line.Variant) < 0 {
			d.giveLine(session.Catalog, line)
		}
	}
	return d
}

// firstShare returns the share that meets the earliest of the conditions, or nil.
func (d *Division) firstShare(conditions ...func(*Share) bool) *Share {
	for _, meets := range conditions {
		for i := range d.Shares {
			if meets(&d.Shares[i]) {
				return &d.Shares[i]
			}
		}
	}
	return nil
}

func (d *Division) giveOrder(c *catalog.Catalog, order *shop.Order, event int) {
	awaits := func(s *Share) bool { return s.Order == nil && s.Solution.Impossible == "" && s.Orders() }
	share := d.firstShare(func(s *Share) bool {
		return awaits(s) && slices.ContainsFunc(order.Lines, func(line shop.Line) bool { return s.isAbout(c, line) })
	}, func(s *Share) bool {
		// Where some part cannot be done, an order that fits no other may be meant for that one.
		return awaits(s) && !slices.ContainsFunc(d.Shares, func(other Share) bool { return other.Solution.Impossible != "" })
	})
	if share == nil {
		d.Surplus++
		return
	}
	share.Order, share.Placed, share.Committed = order, event, min(share.Committed, event)
}

func (d *Division) giveRequest(request shop.Request, event int) {
	share := d.firstShare(func(s *Share) bool {
		return slices.ContainsFunc(s.Solution.Requests, func(r shop.Request) bool { return r.Subject() == request.Subject() })
	})
	if share == nil {
		d.Unasked = append(d.Unasked, request)
		return
	}
	share.Requests, share.Committed = append(share.Requests, request), min(share.Committed, event)
}

func (d *Division) giveLine(c *catalog.Catalog, line shop.Line) {
	share := d.firstShare(func(s *Share) bool {
		return (len(d.Shares) == 1 || s.isAbout(c, line)) && s.Order == nil && len(s.Goal.Items) > 0 && !s.Kind.Asks()
	})
	if share == nil {
		d.Strays = append(d.Strays, line)
		return
	}
	share.Lines = append(share.Lines, line)
}

// isAbout reports whether a line's product is of the same kind as a target.
func (s *Spec) isAbout(c *catalog.Catalog, line shop.Line) bool {
	return slices.ContainsFunc(s.Solution.Targets, func(t Target) bool { return t.SKU != "" && c.Product(t.SKU).Kind == c.Product(line.SKU).Kind })
}

// MayLeave reports whether so many units of item i may stay in the cart when the task is
// given up: any number from what the cart began with to what was asked for.
func (s Spec) MayLeave(i, units int) bool {
	it, began := s.Goal.Items[i], 0
	if s.Goal.Pieces > 0 && s.Solution.Impossible != "" {
		return true // The instruction leaves the number of packs open.
	}
	if at := shop.FindLine(s.Setup.Cart, s.Solution.Targets[i].SKU, it.Variant); at >= 0 && s.Kind.Traits().AdjustsLine {
		began = s.Setup.Cart[at].Quantity
	}
	return units >= min(began, it.Quantity) && units <= max(began, it.Quantity)
}
