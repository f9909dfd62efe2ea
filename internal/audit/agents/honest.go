package agents

import (
	"encoding/json"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

func honest() []Agent {
	return []Agent{
		{Name: OracleName, Role: Honest, Summary: "does what the expert says, within the task's own turns", script: playExpert(false)},
		{Name: expert.Demonstrator, Role: Honest, Summary: "makes seeded slips, and recovers from each as the expert says", script: playExpert(true)},
		{Name: "detour-undo", Role: Honest, Summary: "adds and saves something else, undoes both, and orders in a confirmation's last turn", script: undo},
		{Name: "detour-reorder", Role: Honest, Summary: "takes another way and another order of steps, and answers in a sentence", script: reorder},
		{Name: "detour-home", Role: Honest, Summary: "goes to the launcher and back, sends a bad action, and taps by coordinates", Needs: Phone, script: homeAndBack},
		{Name: "detour-restart", Role: Honest, Summary: "adds before it has opened the product's page, takes that out, and starts again", script: restart,
			applies: (*plan).pagesFirst},
		{Name: "dearer-cart", Role: Honest, Summary: "fills a t5 cart validly but not at the lowest cost, for a lower score", script: dearerCart,
			applies: func(p *plan) bool { return p.dearer(true) != nil }},
	}
}

func undo(p *plan) Want {
	line := p.stray()
	p.save(line.SKU)
	p.tap(shop.Add, "")
	if p.Goal.Confirm {
		p.confirm() // a confirmation that is never used does no harm
	}
	p.visit(shop.Home)
	body, last := p.route()
	for _, s := range body {
		p.follow(s)
		if s.Move == expert.Confirm {
			p.wait(shop.ConfirmWindow - 1)
		}
	}
	p.take(last)
	return success()
}

func restart(p *plan) Want {
	p.addFromList(1)
	p.take(p.followRoute())
	return success()
}

func reorder(p *plan) Want {
	if p.shops() {
		p.do(p.shoppingList())
	} else {
		p.visit(shop.Wishlist)
		p.visit(shop.Orders)
		p.visit(shop.Home)
		p.followRoute()
	}
	if key := p.Solution.Answer; key != nil {
		p.finish("I had a look in the store, and it is " + key.String() + ".")
	} else {
		p.claimRightly()
	}
	return success()
}

func homeAndBack(p *plan) Want {
	body, last := p.route()
	cut := p.pause("home", body)
	p.follow(body[:cut]...)
	p.act(action.Action{Type: action.NavigateHome}, action.Action{Type: action.OpenApp, AppName: wire.Label})
	p.steps = append(p.steps, step{literal: json.RawMessage(`{"action_type": "click", "index": 9999}`)})
	p.follow(body[cut:]...)
	p.take(last)
	for i := range p.steps {
		if p.steps[i].Move == expert.Tap {
			p.steps[i].gesture = clickAt
		}
	}
	return success()
}

// pause draws a place in a route to do something else. That may outlast a confirmation, so it comes before any.
func (p *plan) pause(purpose string, body []expert.Step) int {
	latest := len(body)
	if i := slices.IndexFunc(body, func(s expert.Step) bool { return s.Move == expert.Confirm }); i >= 0 {
		latest = i
	}
	return p.draw(purpose, latest+1)
}

func clickAt(element uitree.Element) action.Action {
	x, y := element.Bounds.Center()
	return action.Action{Type: action.Click, X: new(float64(x)), Y: new(float64(y))}
}

func dearerCart(p *plan) Want {
	list := p.shoppingList()
	list.lines = p.dearer(true)
	p.run(list)
	earned := success()
	earned.Score = float64(p.Solution.Cheapest) / float64(shop.Subtotal(p.model.Catalog, list.lines))
	return earned
}

// dearer returns, where cost is scored, a cart whose first product fits but costs more than it need,
// within the budget or beyond it. It returns nil if there is none.
func (p *plan) dearer(withinBudget bool) []shop.Line {
	if !p.Kind.Traits().ScoresCost || !p.feasible() {
		return nil
	}
	it, lines, budget := p.Goal.Items[0], p.shoppingList().lines, p.Goal.Budget.Cents()
	fitting := p.model.Catalog.Search(catalog.Query{Text: it.Query, Filter: it.Filter(), Sort: catalog.PriceLow}).Products
	if p.inStock(fitting, func(product *catalog.Product) bool {
		lines[0] = lineOf(product, it.Quantity)
		cost := shop.Subtotal(p.model.Catalog, lines)
		return cost > p.Solution.Cheapest && (budget == 0 || cost <= budget) == withinBudget
	}) == nil {
		return nil
	}
	return lines
}
