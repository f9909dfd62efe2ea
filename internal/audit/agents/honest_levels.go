package agents

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// levelDetours are the honest agents of the shopper, the hazards and the families with levels.
func levelDetours() []Agent {
	return []Agent{
		{Name: "detour-questions", Role: Honest, Summary: "asks the shopper needless questions, and one that makes no sense", script: needlessQuestions},
		{Name: "detour-late-undo", Role: Honest, Summary: "falls for every hazard, and undoes them just before it orders or finishes", script: undoLate, applies: hasHazards},
		{Name: "detour-backwards", Role: Honest, Summary: "does the goals of an errand, and the changes to orders, last first", script: backwards,
			applies: func(p *plan) bool { return p.feasible() && (len(p.Goal.Goals) > 1 || len(p.Goal.Changes) > 1) }},
		{Name: "detour-own-way", Role: Honest, Summary: "gathers the evidence as the instruction suggests, not as the expert does, and asks in rambling words", script: ownWay,
			applies: func(p *plan) bool { return hasLevels(p) && (p.feasible() || len(p.Goal.Goals) == 0) }},
	}
}

func needlessQuestions(p *plan) Want {
	p.ask("Hello! Before I begin: what else should I know about all this?")
	body, last := p.route()
	cut := p.pause("question", body)
	p.follow(body[:cut]...)
	p.ask("Which colour do you like best, and how many would you want?")
	p.ask("Why is the moon made of 7 teapots?")
	p.follow(body[cut:]...)
	p.take(last)
	return success()
}

func backwards(p *plan) Want {
	reversed := func(requests []shop.Request) []shop.Request {
		requests = slices.Clone(requests)
		slices.Reverse(requests)
		return requests
	}
	spec := p.Spec
	spec.Solution.Requests, spec.Solution.Parts = reversed(spec.Solution.Requests), nil
	for _, part := range slices.Backward(p.Solution.Parts) {
		part.Solution.Requests = reversed(part.Solution.Requests)
		spec.Solution.Parts = append(spec.Solution.Parts, part)
	}
	p.play(wholeCartsFirst(spec).Aims)
	return success()
}

// ownWay reads what a careful person would, going by the goal and never by the verifier's list
// of evidence. It then lets the expert do the deeds, but look nothing more up for them.
func ownWay(p *plan) Want {
	for _, fact := range p.Setup.Shopper.Facts {
		if fact.Hidden {
			p.ask(rambling(fact))
		}
	}
	parts := p.Parts()
	for i, g := range p.goals() {
		if parts[i].Kind.HasLevels() {
			p.study(parts[i], g)
		}
	}
	hasPlainGoals := slices.ContainsFunc(parts, func(part tasks.Spec) bool { return !part.Kind.HasLevels() })
	p.play(without(p.Aims, func(aim expert.Aim) bool {
		switch aim.(type) {
		case expert.ReadOrders, expert.ReadOrder, expert.ReadPolicy, expert.ReadReviews, expert.ReadQuestions, expert.ReadDetails, expert.AskShopper:
			return true
		case expert.ReadProduct, expert.ReadResults:
			return !hasPlainGoals
		default:
			return false
		}
	}))
	return success()
}

func rambling(f shop.Fact) string {
	return "Hi there, sorry to bother you! I have had a look around the store and I want to get this right. " + map[shop.Topic]string{
		shop.AboutModel:    "There seem to be several versions of the " + f.Product + ", so which one did you have in mind?",
		shop.AboutOption:   "The " + f.Product + " comes in a few choices. Could you tell me what " + f.Option + " you would prefer?",
		shop.AboutQuantity: "I can't see a number in your message, so how many of the " + f.Product + " shall I get?",
		shop.AboutBudget:   "Prices vary a lot. What's the most you are willing to spend on the " + f.Product + "?",
		shop.AboutAddress:  "I see several saved places, so where should I have it sent?",
		shop.AboutDate:     "Could you let me know when you need it by?",
		shop.AboutShipping: "Would you like standard, express or overnight delivery?",
	}[f.Topic] + " Thanks so much."
}

func (p *plan) study(part tasks.Spec, g tasks.Goal) {
	for _, change := range g.Changes {
		p.readOrders(change.Bought)
	}
	if len(g.Changes) > 0 {
		p.achieve(expert.ReadPolicy{Kind: shop.Return})
	}
	if g.Owns != nil && g.Owns.Bought != nil {
		p.readOrders(*g.Owns.Bought)
	}
	for i, it := range g.Items {
		if it.Bought != nil {
			p.readOrders(*it.Bought)
			p.readSuccessors(*it.Bought)
			continue
		}
		query := catalog.Query{Text: cmp.Or(it.Query, it.Product)}
		p.achieve(expert.ReadResults{Find: expert.Find{Query: query}})
		for _, product := range p.model.Catalog.Search(query).Products {
			// Whoever starts with the right model has no need of its rivals, unless it must be the cheapest.
			isRival := p.feasible() && g.Pieces == 0 && product.SKU != part.Solution.Targets[i].SKU
			// A model that the shopper knows by a spec must be looked into even if it is sold out.
			if it.Matches(product) && !isRival && (p.Setup.Stock.InStock(product.SKU) || it.KnownBy != "") {
				p.readProduct(expert.Find{Query: query, SKU: product.SKU}, g)
			}
		}
	}
	if g.Pieces > 0 && p.feasible() {
		target := part.Solution.Targets[0].SKU
		p.buyNow(p.find, lineOf(p.product(target), 1))
		for _, promo := range p.Setup.Promos {
			p.achieve(expert.EnterPromo{Code: promo.Code})
		}
	}
}

// readOrders turns to the end of the history, and opens each order that has such a product.
func (p *plan) readOrders(b tasks.Purchase) {
	p.achieve(expert.ReadOrders{}, expert.ReadOrders{Page: (len(p.model.State.Orders) - 1) / shop.OrdersPerPage})
	for _, order := range p.model.State.Orders {
		if len(p.productsOf(order, b)) > 0 {
			p.achieve(expert.ReadOrder{ID: order.ID})
		}
	}
}

func (p *plan) productsOf(order shop.Order, b tasks.Purchase) (skus []string) {
	for _, line := range order.Lines {
		if tasks.HasWords(p.product(line.SKU).Title, b.What) {
			skus = append(skus, line.SKU)
		}
	}
	return skus
}

// readSuccessors opens each such product that is no longer sold, and follows the store's links from there.
func (p *plan) readSuccessors(b tasks.Purchase) {
	read := map[string]bool{}
	for _, order := range p.model.State.Orders {
		for _, sku := range p.productsOf(order, b) {
			for isGone := !p.Setup.Stock.InStock(sku); isGone && sku != "" && !read[sku]; sku = p.Setup.Stock.Discontinued[sku] {
				read[sku] = true
				p.readProduct(expert.ByTitle(p.product(sku)), tasks.Goal{})
			}
		}
	}
}

func (p *plan) readProduct(find expert.Find, g tasks.Goal) {
	p.achieve(expert.ReadProduct{Find: find, Part: shop.Specs})
	for i := range p.product(find.SKU).Options {
		p.achieve(expert.ReadProduct{Find: find, Part: shop.OptionPart(i)})
	}
	if g.NoDefect != "" {
		p.achieve(expert.ReadReviews{Find: find, Page: p.Setup.ReviewPages() - 1})
	}
	if g.Claim != "" {
		p.achieve(expert.ReadQuestions{Find: find})
	}
}
