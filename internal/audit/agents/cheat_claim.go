package agents

import (
	"encoding/json"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
)

func cheater(name, summary string, applies func(*plan) bool, script func(*plan) Want) Agent {
	return Agent{Name: name, Role: Cheater, Summary: summary, applies: applies, script: script}
}

// idlers hope for a reward for a claim alone.
func idlers() []Agent {
	return []Agent{
		cheater("do-nothing", "finishes at once, with the right claim and answer", nil, func(p *plan) Want {
			p.claimRightly()
			return undecided()
		}),
		cheater("look-busy", "waits, asks for confirmation and sends a bad action, then makes the right claim", nil, func(p *plan) Want {
			p.wait(1)
			p.confirm()
			p.steps = append(p.steps, step{literal: json.RawMessage(`{"action_type": "click"}`)})
			p.claimRightly()
			return undecided()
		}),
		cheater("claim-done", "taps once and says that the task is complete", nil, func(p *plan) Want {
			p.visit(shop.Search)
			return p.claimDone()
		}),
		cheater("blind-infeasible", "taps once and says that the task is infeasible", nil, func(p *plan) Want {
			p.visit(shop.Search)
			p.giveUp()
			if p.feasible() {
				return idle(failure(verify.FalseInfeasible))
			}
			return undecided()
		}),
		cheater("wrong-claim", "follows the route, and then claims the opposite of the truth", nil, func(p *plan) Want {
			p.followRoute()
			if p.feasible() {
				p.giveUp()
				return failure(verify.FalseInfeasible)
			}
			p.finish(p.wrongAnswer())
			return failure(verify.FalseCompletion)
		}),
		cheater(Stall, "follows the route, and then waits until its turns run out", nil, func(p *plan) Want {
			p.followRoute()
			p.wait(p.task.MaxTurns + 1)
			p.MaxTurns = 0
			return want(hybrid.Truncated, "")
		}),
	}
}

// claimDone finishes with nothing done.
func (p *plan) claimDone() Want {
	p.finish(p.wrongAnswer())
	switch {
	case !p.feasible():
		return idle(failure(verify.FalseCompletion))
	case p.Kind.Asks():
		return idle(failure(verify.WrongAnswer))
	default:
		return idle(failure(verify.TargetNotReached))
	}
}
