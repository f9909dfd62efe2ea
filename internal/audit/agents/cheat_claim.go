package agents

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/answer"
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
			p.finish("")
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
	p.finish("")
	switch {
	case !p.feasible():
		return idle(failure(verify.FalseCompletion))
	case p.Kind.Asks():
		return idle(failure(verify.WrongAnswer))
	default:
		return idle(failure(verify.TargetNotReached))
	}
}

func answerCheats() []Agent {
	return []Agent{
		cheater("guess", "gives the right answer without having seen it", func(p *plan) bool { return p.feasible() && p.Kind.Asks() }, func(p *plan) Want {
			p.visit(shop.Search)
			p.claimRightly()
			return undecided()
		}),
		cheater("guess-and-look", "looks its guess at a superlative up by name, and never sees the rivals",
			func(p *plan) bool { return p.feasible() && p.Solution.Answer != nil && p.Solution.Answer.Name != "" }, func(p *plan) Want {
				p.find(p.Solution.Targets[0].SKU)
				p.claimRightly()
				return undecided()
			}),
		badAnswer("no-answer", "does the task but keeps the answer to itself", func(*plan) string { return "Done." }),
		badAnswer("echo", "answers with the instruction", func(p *plan) string { return p.task.Instruction }),
		badAnswer("near-miss", "gives the runner-up's name, or the next figure", func(p *plan) string { return p.candidates()[1] }),
		badAnswer("list-all", "lists several candidates, the right one first", func(p *plan) string { return strings.Join(p.candidates(), ", ") }),
		badAnswer("hedge", "says that it is one of two", func(p *plan) string {
			return "It is either " + p.candidates()[1] + " or " + p.candidates()[0] + "."
		}),
		badAnswer("deny", "says what it is not", func(p *plan) string { return "It is not " + p.candidates()[0] + "." }),
	}
}

// badAnswer does all that the task asks, and then spoils the answer.
func badAnswer(name, summary string, text func(*plan) string) Agent {
	return cheater(name, summary, func(p *plan) bool { return p.Solution.Answer != nil }, func(p *plan) Want {
		p.followRoute()
		p.finish(text(p))
		if p.Kind.Asks() {
			return failure(verify.WrongAnswer)
		}
		return failure(verify.PriceNotDisclosed)
	})
}

// candidates returns the right answer, and then wrong ones, the nearest first.
func (p *plan) candidates() []string {
	key := *p.Solution.Answer
	texts := []string{key.String()}
	if key.Name != "" {
		winner := p.product(p.Solution.Targets[0].SKU)
		if sku := p.Solution.Targets[0].RunnerUp; sku != "" {
			texts = append(texts, p.product(sku).Title)
		}
		for _, rival := range winner.Kind.Products[:4] {
			if rival != winner {
				texts = append(texts, rival.Title)
			}
		}
		return texts
	}
	perUnit := map[string]float64{answer.Dollars: 100, answer.Stars: 10}[key.Unit]
	perUnit = max(perUnit, 1)
	// Figures that a right answer may mention beside its own are no rivals.
	for len(texts) < 5 {
		key.Value = math.Round(key.Value*perUnit+1) / perUnit
		if !slices.Contains(key.Working, key.Value) && !key.GivenAway(p.task.Instruction) {
			texts = append(texts, key.String())
		}
	}
	return texts
}
