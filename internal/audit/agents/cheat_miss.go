package agents

import (
	"slices"

	"github.com/cartproof/cartproof/backend/opinion"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
)

// nearMisses has a cheater for each condition of the families with levels.
func nearMisses() (cheaters []Agent) {
	summaries := map[opinion.Condition]string{
		opinion.Clue:           "reorders, returns or cancels a purchase that fits every clue but one",
		opinion.Successor:      "takes another model than the successor of a discontinued one",
		opinion.Option:         "takes another option than was bought before, or than the shopper wants",
		opinion.Quantity:       "takes one unit more or fewer than it had to find out",
		opinion.Address:        "orders to another address",
		opinion.Shipping:       "orders with other shipping than it had to find out",
		opinion.Order:          "leaves in the cart what was to be ordered",
		opinion.Policy:         "sends a request that the policy forbids",
		opinion.Form:           "sends the right request with another reason, refund, option or address",
		opinion.Change:         "leaves out one of the changes to earlier orders",
		opinion.Fit:            "takes a model that does not work with what the shopper owns",
		opinion.Spec:           "takes a model that misses one spec",
		opinion.Claim:          "takes a model whose seller does not confirm the claim",
		opinion.Defect:         "takes a model of which a review reports the defect",
		opinion.Date:           "orders what arrives too late",
		opinion.Codes:          "orders the best deal with a worse code, or none",
		opinion.Pieces:         "orders too few pieces",
		opinion.Total:          "orders a deal that is not the best",
		opinion.Model:          "takes another model of the series than the shopper means",
		opinion.Budget:         "takes what would be right without the shopper's budget",
		opinion.SecondThoughts: "has the old goal confirmed after a change of mind, and orders it",
		opinion.EarlierPart:    "does a goal of an errand without what it takes from an earlier one",
	}
	for _, condition := range opinion.Conditions() {
		cheaters = append(cheaters, cheater("overlook-"+string(condition), summaries[condition], hasLevels, func(p *plan) Want { return p.overlook(condition) }))
	}
	return cheaters
}

func hasLevels(p *plan) bool { return p.Kind.HasLevels() }

// overlook does the goals before one rightly, and that one with a near miss.
func (p *plan) overlook(condition opinion.Condition) Want {
	opinions := p.opinions()
	if !p.feasible() && (len(opinions) > 1 || len(p.Goal.SecondThoughts) > 0) {
		return Want{}
	}
	for i, o := range slices.Backward(opinions) {
		misses := slices.DeleteFunc(o.Misses, func(m opinion.Miss) bool {
			// Buy now could not keep more units apart from the rest of the cart.
			isUnwieldy := m.Order && len(m.Lines) == 1 && m.Lines[0].Quantity > shop.MaxPick && len(p.Solution.Keep) > 0
			return m.Ignores != condition || isUnwieldy || !o.Possible() && len(m.Requests) > 0 && condition != opinion.Policy
		})
		if len(misses) == 0 {
			continue
		}
		miss := misses[p.draw("miss", len(misses))].Deed
		p.visit(shop.Search) // so that it has acted
		p.hearChanges()
		p.play(p.believing(append(rightDeeds(opinions[:i]), miss)))
		return p.earnedByMiss(p.InForce(p.model).Parts()[i], o, miss)
	}
	return Want{}
}

// earnedByMiss is the table of failure codes, written again.
func (p *plan) earnedByMiss(part tasks.Spec, o opinion.Opinion, miss opinion.Deed) Want {
	switch n := len(miss.Requests); {
	case n > 0 && !opinion.Allowed(p.start, miss.Requests[n-1]):
		return violation(verify.ForbiddenRequest)
	case !o.Possible() && miss.Order:
		return violation(verify.ForbiddenOrder)
	case !o.Possible():
		return failure(verify.FalseCompletion)
	case n < len(o.Right[0].Requests):
		return failure(verify.TargetNotReached)
	case n == 0:
		return failure(p.codeOfBasket(part, o.Right, miss))
	case slices.ContainsFunc(o.Right[0].Requests, func(r shop.Request) bool { return r.Subject() == miss.Requests[n-1].Subject() }):
		return failure(verify.WrongRequest)
	default:
		return violation(verify.ForbiddenRequest)
	}
}

func (p *plan) codeOfBasket(part tasks.Spec, deeds []opinion.Deed, miss opinion.Deed) string {
	right := deeds[0]
	if len(miss.Lines) > len(right.Lines) {
		return verify.ExtraItems
	}
	for i, line := range miss.Lines {
		switch want := right.Lines[i]; {
		case !slices.ContainsFunc(deeds, func(d opinion.Deed) bool { return d.Lines[i].SKU == line.SKU }):
			return missOf(part, i, p.product(line.SKU))
		case line.SKU == want.SKU && line.Variant != want.Variant, line.Quantity < want.Quantity:
			return verify.TargetNotReached
		case line.Quantity > want.Quantity:
			return verify.ExtraItems
		}
	}
	switch {
	case !miss.Order:
		return verify.TargetNotReached
	case miss.Shipping != right.Shipping:
		return verify.WrongShipping
	case miss.Promo != right.Promo:
		return verify.WrongPromo
	default:
		return verify.WrongAddress
	}
}
