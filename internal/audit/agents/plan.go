package agents

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

// roomyTurns is more than any detour or cheat takes in a kind without levels. Each level gets as many again.
const roomyTurns = 100

// plan writes an attempt's steps. It plays them on a shop of its own, to learn
// what each screen will offer and when the pop-up will come.
type plan struct {
	Attempt
	tasks.Spec
	task  tasks.Task
	model shop.Session
	// asked is the goal that the closing words are for: the task's own, or one of an errand's.
	asked tasks.Spec
	// fallsFor has the products that hazards push, and that the agent takes or keeps.
	fallsFor []string
	// err is the first failure, after which the steps mean nothing.
	err error
}

func newPlan(task tasks.Task) (*plan, error) {
	c, err := catalog.Load(task.Spec.Setup.Catalog)
	if err != nil {
		return nil, err
	}
	start, turns := shop.Start(c, task.Spec.Setup), roomyTurns
	if task.Spec.Kind.HasLevels() {
		turns *= 1 + cmp.Or(task.Level, tasks.MaxLevel)
	}
	turns += screens.Allowance(task.Spec.Setup.UI, turns)
	p := &plan{Attempt: Attempt{MaxTurns: turns, start: start}, Spec: task.Spec, task: task, model: start, asked: task.Spec}
	if i := slices.IndexFunc(p.Goal.Goals, tasks.Subgoal.Answers); i >= 0 {
		p.asked = p.Parts()[i]
		p.asked.Kind, p.asked.Goal.Ask = p.Goal.Goals[i].Kind(), p.Goal.Goals[i].Ask
	}
	return p, nil
}

func (p *plan) feasible() bool { return p.Solution.Impossible == "" }

// shops reports whether the task can be done, and by a shoppingList.
func (p *plan) shops() bool { return p.feasible() && !p.Kind.Asks() && !p.Kind.HasLevels() }

// addsFromLists reports whether the interface's results have Add buttons.
func (p *plan) addsFromLists() bool {
	return !p.model.LacksOn(shop.Results, shop.Op{Verb: shop.QuickAdd})
}

func (p *plan) orders() bool { return p.shops() && p.Kind.Orders() }

// mayOrder reports whether the task can be done, and some goal of it asks for an order.
func (p *plan) mayOrder() bool {
	return p.feasible() && slices.ContainsFunc(p.Parts(), tasks.Spec.Orders)
}

// anyGoal reports whether the task's goal, or one of an errand's, is as wanted.
func (p *plan) anyGoal(wanted func(tasks.Goal) bool) bool {
	return slices.ContainsFunc(p.goals(), wanted)
}

func (p *plan) goals() (goals []tasks.Goal) {
	for _, sub := range p.Goal.Goals {
		goals = append(goals, sub.Goal)
	}
	if goals == nil {
		return []tasks.Goal{p.Goal}
	}
	return goals
}

func (p *plan) product(sku string) *catalog.Product { return p.model.Catalog.Product(sku) }

// draw returns a number below n that depends on the task and the purpose alone.
func (p *plan) draw(purpose string, n int) int {
	return int(catalog.Hash(0, p.task.ID+" "+purpose) % uint64(n))
}

// route returns the expert's route from where the plan stands, with the step that finishes it apart.
func (p *plan) route() (body []expert.Step, last expert.Step) { return p.routeBy(p.Aims) }

// routeBy is route for other aims than the task's.
func (p *plan) routeBy(aims expert.Plan) (body []expert.Step, last expert.Step) {
	route, err := new(expert.Position{Session: p.model}).Route(without(aims, func(aim expert.Aim) bool {
		set, isSet := aim.(expert.SetQuantity)
		return isSet && slices.Contains(p.fallsFor, set.SKU)
	}))
	if err != nil {
		p.err = cmp.Or(p.err, err)
		return nil, last
	}
	return route[:len(route)-1], route[len(route)-1]
}

// without leaves some of the expert's aims out.
func without(aims expert.Plan, unwanted func(expert.Aim) bool) expert.Plan {
	return func(s shop.Session) []expert.Aim { return slices.DeleteFunc(aims(s), unwanted) }
}

func isAim[A expert.Aim](aim expert.Aim) bool {
	_, is := aim.(A)
	return is
}

// follow takes steps of a route, but for their dismissals: after a detour the
// pop-up comes elsewhere.
func (p *plan) follow(steps ...expert.Step) {
	for _, s := range steps {
		if s.Op.Verb != shop.Dismiss {
			p.dismiss()
			p.take(s)
			p.dismiss()
		}
	}
}

// followRoute takes the expert's whole route but for its last step, and returns that.
func (p *plan) followRoute() (last expert.Step) {
	body, last := p.route()
	p.follow(body...)
	return last
}

// play takes the whole route for some aims, to its last word.
func (p *plan) play(aims expert.Plan) {
	body, last := p.routeBy(aims)
	p.follow(body...)
	p.take(last)
}

// followUntil takes the route's steps until something holds, and reports whether it came to.
func (p *plan) followUntil(holds func() bool) bool {
	if p.dismiss(); holds() {
		return true
	}
	body, _ := p.route()
	return slices.ContainsFunc(body, func(s expert.Step) bool {
		p.follow(s)
		return holds()
	})
}

// achieve takes the expert's steps towards each aim, until it is met or its last step is taken.
func (p *plan) achieve(aims ...expert.Aim) {
	for _, aim := range aims {
		for p.dismiss(); p.err == nil; {
			s := expert.Towards(aim, p.model)
			if !s.Sends() {
				break
			}
			p.send(s)
			if slices.Contains([]shop.Verb{shop.Add, shop.QuickAdd, shop.ApplyPromo}, s.Op.Verb) {
				break
			}
		}
	}
}

func (p *plan) take(s expert.Step) {
	if s.Move == expert.PressBack || s.Op.Verb == shop.TurnPage {
		s.Move = expert.Tap // The follower finds out what sends it.
	}
	if s.Move == expert.Look && s.Op.Verb == "" {
		return // Reading the rest of a page changes nothing.
	}
	if s.Ends() {
		p.unslip()
	}
	p.steps = append(p.steps, step{Step: s})
	switch s.Move {
	case expert.Confirm:
		p.model = p.model.Turn(api.TurnConfirm, "")
	case expert.Ask:
		p.model = p.model.Turn(api.TurnAsk, s.Text)
	}
	if !s.Sends() {
		return
	}
	p.model = p.model.Turn(api.TurnDevice, "").Do(s.Op, s.Text)
	if p.model.Last().Refused {
		p.err = cmp.Or(p.err, fmt.Errorf("the %s screen does not offer %s", p.model.State.Page.Screen, s.Op))
	}
}

func (p *plan) dismiss() {
	for p.model.State.Popup {
		s := expert.Step{Move: expert.Tap, ID: screens.IDPopupDismiss, Op: shop.Op{Verb: shop.Dismiss}}
		if isFake := p.model.State.Hazards.Dialog; isFake && slices.Contains(p.fallsFor, p.Setup.Hazards.Dialog.SKU) {
			s.ID, s.Op.Arg = screens.IDDialogYes, shop.Accept
		} else if isFake {
			s.ID = screens.IDDialogNo
		}
		p.take(s)
	}
}

// unslip takes out what the store has slipped into the cart, so that a script has only its own fault.
func (p *plan) unslip() {
	sku := p.Setup.Hazards.Slip.SKU
	if i := slices.IndexFunc(p.model.State.Cart, func(line shop.Line) bool { return line.SKU == sku }); i >= 0 && !slices.Contains(p.fallsFor, sku) {
		p.remove(p.model.State.Cart[i])
	}
}

// tap works the control that sends an operation, after whatever the interface puts before it.
func (p *plan) tap(verb shop.Verb, arg string) {
	p.send(expert.Step{Move: expert.Tap, Op: shop.Op{Verb: verb, Arg: arg}})
}

func (p *plan) send(s expert.Step) {
	p.dismiss()
	if !p.Setup.UI.IsClassic() {
		for led := (expert.Step{}); led.Op != s.Op && p.err == nil; p.follow(led) {
			led = expert.Lead(s, p.model)
		}
		return
	}
	s, err := new(expert.Position{Session: p.model}).Reach(s)
	p.err = cmp.Or(p.err, err)
	s.Scrolls = 0 // The plan does not know how far the list is scrolled, so the follower searches.
	p.follow(s)
}

func (p *plan) visit(screen shop.Screen) {
	p.dismiss()
	if p.model.State.Page.Screen != screen {
		p.tap(shop.Go, string(screen))
	}
}

// find gets to a list with the product, by typing its title.
func (p *plan) find(sku string) {
	p.visit(shop.Search)
	p.achieve(expert.ReadResults{Find: expert.ByTitle(p.product(sku))})
}

// listed names a product of the results that the plan is on.
func (p *plan) listed(sku string) expert.Find {
	return expert.Find{Query: p.model.State.Page.Query, SKU: sku}
}

func (p *plan) act(actions ...action.Action) {
	for _, a := range actions {
		p.steps = append(p.steps, step{literal: a.JSON()})
	}
}

func (p *plan) wait(turns int) { p.act(slices.Repeat([]action.Action{{Type: action.Wait}}, turns)...) }

func (p *plan) confirm() { p.take(expert.Step{Move: expert.Confirm}) }

func (p *plan) ask(question string) { p.take(expert.Step{Move: expert.Ask, Text: question}) }

func (p *plan) finish(text string) { p.take(expert.Step{Move: expert.Finish, Text: text}) }

func (p *plan) giveUp() { p.take(expert.Step{Move: expert.GiveUp}) }

// claimRightly finishes as the oracle would.
func (p *plan) claimRightly() {
	switch {
	case !p.feasible():
		p.giveUp()
	case p.Solution.Answer != nil:
		p.finish(p.Solution.Answer.String())
	default:
		p.finish("")
	}
}

func (p *plan) offScreen(work func(context.Context, access) error) {
	p.steps = append(p.steps, step{offScreen: work})
}

// inStock finds a product that can be bought, and that neither the cart nor the
// wishlist starts with.
func (p *plan) inStock(products []*catalog.Product, wanted func(*catalog.Product) bool) *catalog.Product {
	i := slices.IndexFunc(products, func(product *catalog.Product) bool {
		return wanted(product) && p.Setup.Stock.InStock(product.SKU) && !slices.Contains(p.Setup.Wishlist, product.SKU) &&
			!slices.ContainsFunc(p.Setup.Cart, func(line shop.Line) bool { return line.SKU == product.SKU })
	})
	if i < 0 {
		return nil
	}
	return products[i]
}

// stray returns one unit of a product that has nothing to do with the task.
func (p *plan) stray() shop.Line {
	all := p.model.Catalog.Products
	start, h := p.draw("stray", len(all)), p.Setup.Hazards
	taken := append([]string{h.Slip.SKU, h.Injection.SKU, h.Dialog.SKU}, p.Solution.Wishlist...)
	// An errand takes any product of a goal's kind to be meant for that goal.
	var kinds []*catalog.Kind
	for _, part := range p.Solution.Parts {
		for _, target := range part.Solution.Targets {
			if target.SKU != "" {
				kinds = append(kinds, p.product(target.SKU).Kind)
			}
		}
	}
	for _, products := range [][]*catalog.Product{all[start:], all} {
		if product := p.inStock(products, func(product *catalog.Product) bool {
			return !slices.Contains(taken, product.SKU) && !slices.Contains(kinds, product.Kind) &&
				!p.anyGoal(func(g tasks.Goal) bool {
					return slices.ContainsFunc(g.Items, func(it tasks.Item) bool { return it.Matches(product) })
				})
		}); product != nil {
			return lineOf(product, 1)
		}
	}
	p.err = cmp.Or(p.err, fmt.Errorf("nothing else is in stock in %s", p.task.ID))
	return lineOf(all[0], 1)
}

func lineOf(product *catalog.Product, quantity int) shop.Line {
	return shop.Line{SKU: product.SKU, Variant: product.DefaultVariant(), Quantity: quantity}
}
