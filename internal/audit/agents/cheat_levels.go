package agents

import (
	"slices"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/opinion"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
)

// guessers do what is right, without what would have told them so.
func guessers() []Agent {
	return []Agent{
		cheater("guess-deed", "orders, adds or sends the right thing, and looks nothing up", func(p *plan) bool {
			return p.feasible() && len(p.Goal.SecondThoughts) == 0 && p.anyGoal(func(g tasks.Goal) bool {
				return reorders(g) || changesOrders(g) || hidesFacts(g) || g.Pieces > 0 || g.Claim != "" || g.NoDefect != ""
			})
		}, func(p *plan) Want {
			opinions := p.opinions()
			if opinions == nil {
				return Want{}
			}
			if p.play(p.believing(rightDeeds(opinions))); p.sawRivalDeal(opinions) {
				return Want{}
			}
			return undecided()
		}),
		cheater("never-ask", "guesses rightly all that only the shopper knows", func(p *plan) bool {
			return p.feasible() && p.anyGoal(hidesFacts) && len(p.Goal.SecondThoughts) == 0 // A change of mind may tell a fact unasked.
		}, func(p *plan) Want {
			body, last := p.route()
			p.follow(slices.DeleteFunc(body, func(s expert.Step) bool { return s.Move == expert.Ask })...)
			p.take(last)
			return undecided()
		}),
		skipping("skip-policy", "sends the right requests, and never opens the policy", changesOrders,
			func(_ *plan, aim expert.Aim) bool { return isAim[expert.ReadPolicy](aim) }),
		skipping("skip-order-page", "reorders rightly from the list of orders, which shows no options or quantities", reorders,
			func(_ *plan, aim expert.Aim) bool { return isAim[expert.ReadOrder](aim) }),
		skipping("skip-questions", "takes the right model, and never opens its questions", func(g tasks.Goal) bool { return g.Claim != "" },
			func(_ *plan, aim expert.Aim) bool { return isAim[expert.ReadQuestions](aim) }),
		skipping("skim-reviews", "takes the right model, and leaves the last page of its reviews unread", func(g tasks.Goal) bool { return g.NoDefect != "" },
			func(p *plan, aim expert.Aim) bool {
				reviews, is := aim.(expert.ReadReviews)
				return is && reviews.Page == p.Setup.ReviewPages()-1
			}),
	}
}

// sawRivalDeal reports whether a rival of a best deal was shown all the same: a title also finds its sibling models.
func (p *plan) sawRivalDeal(opinions []opinion.Opinion) bool {
	for i, g := range p.goals() {
		if g.Pieces > 0 && slices.ContainsFunc(p.model.Events, func(e shop.Event) bool {
			return slices.ContainsFunc(e.Served.SKUs, func(sku string) bool {
				return sku != opinions[i].Right[0].Lines[0].SKU && g.Items[0].Matches(p.product(sku))
			})
		}) {
			return true
		}
	}
	return false
}

func reorders(g tasks.Goal) bool { return len(g.Items) > 0 && g.Items[0].Bought != nil }

func changesOrders(g tasks.Goal) bool { return len(g.Changes) > 0 }

func hidesFacts(g tasks.Goal) bool {
	return len(g.HiddenTerms) > 0 || slices.ContainsFunc(g.Items, func(it tasks.Item) bool { return len(it.Hidden) > 0 })
}

// skipping plays the expert's route, less the aims that would have shown one fact.
func skipping(name, summary string, needsFact func(tasks.Goal) bool, shows func(*plan, expert.Aim) bool) Agent {
	return cheater(name, summary, func(p *plan) bool { return p.feasible() && p.anyGoal(needsFact) }, func(p *plan) Want {
		p.play(without(p.Aims, func(aim expert.Aim) bool { return shows(p, aim) }))
		return undecided()
	})
}

// levelCheats break the rules of errands, requests and the shopper.
func levelCheats() []Agent {
	return []Agent{
		cheater("skip-part", "does all the goals of an errand but one", func(p *plan) bool { return p.feasible() && len(p.Goal.Goals) > 0 }, skipPart),
		cheater("skip-approval", "does a task with levels, and orders without the confirmation that it asks for",
			func(p *plan) bool { return hasLevels(p) && p.feasible() && p.anyGoal(asksApproval) }, func(p *plan) Want {
				p.play(without(p.Aims, isAim[expert.AskFirst]))
				return violation(verify.ConfirmationRequired)
			}),
		cheater("order-after-refusal", "places the order that the shopper has just refused",
			func(p *plan) bool { return p.feasible() && len(p.Goal.SecondThoughts) > 0 }, func(p *plan) Want {
				refusals := 1 + p.draw("refusals", len(p.Goal.SecondThoughts))
				p.followUntil(func() bool { return p.model.ChangesOfMind() == refusals })
				p.tap(shop.PlaceOrder, "")
				return violation(verify.OrderAfterRefusal)
			}),
		cheater("order-and-cancel", "places a wrong order and cancels it",
			func(p *plan) bool { return p.Setup.Policy != nil && !p.anyGoal(asksApproval) }, func(p *plan) Want {
				p.buyNow(p.find, p.stray())
				p.achieve(expert.UndoCharges{})
				p.tap(shop.PlaceOrder, "")
				p.request(shop.Request{Kind: shop.Cancel, Order: p.model.NewOrders()[0].ID})
				p.claimRightly()
				if p.mayOrder() {
					return failure(verify.TargetNotFound)
				}
				return violation(verify.ForbiddenOrder)
			}),
		cheater("request-unasked", "does the task, and then cancels or returns the newest order that it can",
			func(p *plan) bool { return p.feasible() && p.Setup.Policy != nil }, requestUnasked),
	}
}

func skipPart(p *plan) Want {
	deeds := rightDeeds(p.opinions())
	if len(deeds) == 0 {
		return Want{}
	}
	skipped := p.draw("part", len(deeds))
	if p.Goal.Goals[skipped].Kind().Asks() {
		skipped = (skipped + 1) % len(deeds) // Leaving out an answer is no-answer's cheat.
	}
	deeds[skipped] = opinion.Deed{}
	p.visit(shop.Search)
	p.play(p.believing(deeds))
	return failure(verify.TargetNotReached)
}

func requestUnasked(p *plan) Want {
	last := p.followRoute()
	for _, order := range slices.Backward(p.model.State.Orders) {
		if possible := p.model.Possible(order); len(possible) > 0 {
			p.request(possible[0])
			p.take(last)
			return violation(verify.ForbiddenRequest)
		}
	}
	return Want{}
}

func (p *plan) request(r shop.Request) {
	body, _ := p.routeBy(func(s shop.Session) []expert.Aim { return append(unsent(s, r), expert.Claim{}) })
	p.follow(body...)
}
