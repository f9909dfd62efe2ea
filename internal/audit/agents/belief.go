package agents

import (
	"slices"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/opinion"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// opinions returns the second opinion on each goal of a task with levels. It has none where it
// cannot follow the task, as may be with a user's own: the agents that need one then do not play.
func (p *plan) opinions() []opinion.Opinion {
	if !p.Kind.HasLevels() {
		return nil
	}
	opinions, err := opinion.Solve(p.start, p.Kind, p.Goal)
	if err != nil || p.feasible() == slices.ContainsFunc(opinions, func(o opinion.Opinion) bool { return !o.Possible() }) {
		return nil
	}
	return opinions
}

// rightDeeds returns one for each goal of a task that can be done.
func rightDeeds(opinions []opinion.Opinion) (deeds []opinion.Deed) {
	for _, o := range opinions {
		deeds = append(deeds, o.Right[0])
	}
	return deeds
}

// hearChanges follows the route until the shopper has told every change of mind.
func (p *plan) hearChanges() {
	p.followUntil(func() bool { return p.model.ChangesOfMind() == len(p.Goal.SecondThoughts) })
}

// believing returns the aims of an agent that takes these deeds to be what the goals ask
// for, and looks nothing up. It leaves out a goal that has no deed, or an empty one.
func (p *plan) believing(deeds []opinion.Deed) expert.Plan {
	spec := p.InForce(p.model)
	belief := tasks.Spec{Kind: tasks.Errand, Setup: p.Setup, Solution: tasks.Solution{Keep: spec.Solution.Keep, Drop: spec.Solution.Drop}}
	var requests []shop.Request
	for i, part := range spec.Parts()[:len(deeds)] {
		if requests = append(requests, deeds[i].Requests...); len(deeds[i].Lines) > 0 {
			belief.Solution.Parts = append(belief.Solution.Parts, p.plainly(part, deeds[i]))
		}
	}
	claim := expert.Claim{Answer: p.wrongAnswer()}
	if hasAnswer(p) {
		claim.Answer = p.Solution.Answer.String()
	}
	aims := wholeCartsFirst(belief).Aims
	return func(s shop.Session) []expert.Aim {
		left := unsent(s, requests...)
		if len(belief.Solution.Parts) > 0 {
			left = append(left, without(aims, isAim[expert.Claim])(s)...)
		}
		return append(left, claim)
	}
}

func unsent(s shop.Session, requests ...shop.Request) (aims []expert.Aim) {
	for _, r := range requests {
		if !slices.ContainsFunc(s.State.Requests, func(sent shop.Request) bool { return sent.Subject() == r.Subject() }) {
			aims = append(aims, expert.SendRequest{Request: r})
		}
	}
	return aims
}

// plainly returns a goal that names a deed's lines and terms.
func (p *plan) plainly(part tasks.Spec, d opinion.Deed) tasks.Solved {
	solved := tasks.Solved{
		Kind: tasks.ExactCart, Goal: tasks.Goal{Shipping: d.Shipping, Promo: d.Promo, Address: d.Address, Confirm: part.Goal.Confirm},
		Solution: tasks.Solution{Keep: part.Solution.Keep, Drop: part.Solution.Drop, Wishlist: part.Solution.Wishlist},
	}
	if d.Order {
		solved.Kind = tasks.ExactOrder
	}
	for _, line := range d.Lines {
		solved.Goal.Items = append(solved.Goal.Items, tasks.Item{Product: p.product(line.SKU).Title, Variant: line.Variant, Quantity: line.Quantity})
		solved.Solution.Targets = append(solved.Solution.Targets, tasks.Target{SKU: line.SKU})
	}
	return solved
}

// wholeCartsFirst moves the orders that Buy now cannot place before all that could fill the cart.
func wholeCartsFirst(spec tasks.Spec) tasks.Spec {
	var first, rest []tasks.Solved
	for i, part := range spec.Parts()[:len(spec.Solution.Parts)] {
		if items := part.Goal.Items; part.Orders() && (len(items) != 1 || items[0].Quantity > shop.MaxPick) {
			first = append(first, spec.Solution.Parts[i])
		} else {
			rest = append(rest, spec.Solution.Parts[i])
		}
	}
	spec.Solution.Parts = append(first, rest...)
	return spec
}
