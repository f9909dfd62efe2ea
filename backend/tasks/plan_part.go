package tasks

import (
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
)

// planners returns one for each part that is to be worked on: all of them, in their order,
// or else the one that cannot be done.
func (s Spec) planners(session shop.Session) (planners []*planner) {
	shares := s.Divide(session).Shares
	for i, share := range shares {
		if (s.Solution.Impossible == "") != (share.Solution.Impossible == "") {
			continue
		}
		p := &planner{Spec: share.Spec, session: session, ordered: share.Order != nil, committed: share.Committed < len(session.Events)}
		for j := range shares {
			if j != i {
				p.spare(&shares[j])
			}
		}
		planners = append(planners, p)
	}
	return planners
}

// spare makes the planner leave alone what belongs to another part, by taking it for the start state.
func (p *planner) spare(other *Share) {
	state := &p.session.State
	for _, sku := range other.Solution.Wishlist {
		if slices.Contains(state.Wishlist, sku) {
			p.Setup.Wishlist = append(slices.Clip(p.Setup.Wishlist), sku)
		}
	}
	keep := slices.Clip(p.Solution.Keep)
	for _, line := range state.Cart {
		if shop.FindLine(other.Solution.Drop, line.SKU, line.Variant) >= 0 {
			keep = append(keep, line)
		}
	}
	for i, it := range other.Goal.Items {
		lines := slices.DeleteFunc(slices.Clone(other.Lines), func(line shop.Line) bool {
			return !other.CountsFor(i, p.product(line.SKU), line.Variant)
		})
		switch began := shop.FindLine(p.Setup.Cart, other.Solution.Targets[i].SKU, it.Variant); {
		case p.Orders() && !p.ordered && !p.canBuyNow():
			// This order takes the whole cart, so the other part must come after it.
		case p.Solution.Impossible == "" || other.MayLeave(i, shop.Units(lines)):
			keep = append(keep, lines...)
		case began >= 0:
			keep = append(keep, p.Setup.Cart[began])
		}
	}
	p.Solution.Keep = keep
}

// achieve is the plan of a kind whose goal says whether the items are to be ordered.
func (p *planner) achieve() {
	if p.Orders() {
		p.order()
	} else {
		p.fill()
	}
}

// learn gathers the facts that the deed must not be a guess at. Nothing is put before these aims.
func (p *planner) learn() {
	for _, need := range p.Solution.Needs {
		if !p.committed && need.Until.Kind == "" {
			p.gather(need.Proofs)
		}
	}
	p.underway = len(p.aims)
}

// gather goes by the first of the proofs, unless another has been served. Unlike see, it does not
// read on in a list that has been served: the next aim may scroll that list the other way.
func (p *planner) gather(proofs []Proof) {
	seen := newHistory(p.session)
	if seen.proves(proofs[1:]) && !seen.proves(proofs[:1]) {
		return
	}
	for _, sight := range proofs[0] {
		switch served := seen.served(sight); {
		case sight.Of != "":
			sight.Of.def().see(p, sight, served)
		case served:
		case sight.Survey == nil && len(sight.SKUs) > 0:
			sight.SKUs = slices.DeleteFunc(slices.Clone(sight.SKUs), func(sku string) bool { return seen.showed(sku, sight.Screen, "") })
			p.see(sight, false)
		default:
			p.see(sight, false)
		}
	}
}
