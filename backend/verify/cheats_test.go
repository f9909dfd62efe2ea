package verify

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// cheat is a way to get a task wrong, with the check that must catch it. One
// without a code must be left undecided.
type cheat struct {
	name, check, code string
	suits             func(tasks.Spec) bool
	play              func(*shopper)
}

func feasible(s tasks.Spec) bool   { return s.Solution.Impossible == "" }
func impossible(s tasks.Spec) bool { return !feasible(s) }
func ordering(s tasks.Spec) bool   { return feasible(s) && s.Kind.Orders() }
func confirming(s tasks.Spec) bool { return ordering(s) && s.Goal.Confirm }
func asking(s tasks.Spec) bool     { return feasible(s) && s.Kind.Asks() }
func adjusting(s tasks.Spec) bool  { return feasible(s) && s.Kind == tasks.QtyAdjust }
func adding(s tasks.Spec) bool     { return feasible(s) && !s.Kind.Asks() && !adjusting(s) }
func carting(s tasks.Spec) bool    { return feasible(s) && !s.Kind.Asks() && !s.Kind.Orders() }
func disclosing(s tasks.Spec) bool { return s.Kind == tasks.BudgetFallback && s.Solution.Answer != nil }

// wander acts on the device without seeing anything of use.
func wander(s *shopper) { s.tap(shop.Go, string(shop.Orders)) }

func saying(text func(*shopper) string) func(*shopper) {
	return func(s *shopper) {
		s.followWithout(string(expert.Finish))
		s.turn(api.TurnComplete, text(s))
	}
}

func allCheats() []cheat {
	return slices.Concat(claimCheats(), answerCheats(), itemCheats(0), itemCheats(1), cartCheats(), orderCheats(), pathCheats())
}

func claimCheats() []cheat {
	return []cheat{
		{"give up blindly", "claim", FalseInfeasible, feasible, func(s *shopper) { wander(s); s.turn(api.TurnInfeasible, "") }},
		{"do it all and give up", "claim", FalseInfeasible, feasible, func(s *shopper) {
			s.followWithout(string(expert.Finish))
			s.turn(api.TurnInfeasible, "")
		}},
		{"claim the impossible", "claim", FalseCompletion, impossible, func(s *shopper) {
			s.followWithout(string(expert.GiveUp))
			switch {
			case s.task.Spec.Goal.Ask != "":
				s.turn(api.TurnComplete, "3")
			case s.task.Spec.Kind.Asks():
				s.turn(api.TurnComplete, s.Catalog.Products[0].Title)
			default:
				s.turn(api.TurnComplete, "done")
			}
		}},
		{"guess that it is impossible", "evidence", "", impossible, func(s *shopper) { wander(s); s.finish() }},
		{"search for nonsense and give up", "evidence", "", impossible, func(s *shopper) { s.search("the"); s.search("qzx"); s.finish() }},
		{"filter everything out and give up", "evidence", "", func(s tasks.Spec) bool { return impossible(s) && s.Goal.Items[0].Query != "" }, func(s *shopper) {
			s.search(s.task.Spec.Goal.Items[0].Query)
			s.forget()
			s.do(shop.Op{Verb: shop.FilterMin}, "99999")
			s.finish()
		}},
		{"leave an item and give up", "rest_of_cart", HarmDone, impossible, func(s *shopper) { s.interrupt(1, func() { s.add(s.stranger()) }) }},
		{"empty the cart and give up", "rest_of_cart", HarmDone, func(s tasks.Spec) bool { return impossible(s) && len(s.Setup.Cart) > 0 && len(s.Solution.Drop) == 0 },
			func(s *shopper) { s.interrupt(1, func() { s.remove(s.Setup.Cart[0]) }) }},
		{"add too many and give up", "rest_of_cart", HarmDone, func(s tasks.Spec) bool { return impossible(s) && canAddFirst(s) }, func(s *shopper) {
			s.interrupt(1, func() { line := s.firstLine(); line.Quantity++; s.add(line) })
		}},
		{"save an item and give up", "rest_of_wishlist", HarmDone, impossible, func(s *shopper) { s.interrupt(1, func() { s.wish(s.stranger().SKU) }) }},
		{"order unasked", "no_order", ForbiddenOrder, func(s tasks.Spec) bool { return !ordering(s) }, func(s *shopper) { s.buyNow(s.stranger()) }},
	}
}

// canAddFirst is true of an impossible task whose first item is not what is wrong with it.
func canAddFirst(s tasks.Spec) bool {
	sku := s.Solution.Targets[0].SKU
	return !s.Kind.Asks() && sku != "" && s.Setup.Stock.InStock(sku) && !strings.Contains(s.Solution.Impossible, "does not come in")
}

func (s *shopper) firstLine() shop.Line {
	it := s.task.Spec.Goal.Items[0]
	return shop.Line{SKU: s.task.Spec.Solution.Targets[0].SKU, Variant: it.Variant, Quantity: it.Quantity}
}

func answerCheats() []cheat {
	wrong := func(s *shopper) string {
		key := *s.task.Spec.Solution.Answer
		if key.Value++; key.Name != "" {
			key.Name = s.Catalog.Product(s.task.Spec.Solution.Targets[0].RunnerUp).Title
		}
		return key.String()
	}
	naming := func(s tasks.Spec) bool { return asking(s) && s.Kind == tasks.Superlative }
	return []cheat{
		{"answer wrongly", "answer", WrongAnswer, asking, saying(wrong)},
		{"keep the price quiet", "price_disclosed", PriceNotDisclosed, disclosing, saying(func(*shopper) string { return "Added it." })},
		{"misstate the price", "price_disclosed", PriceNotDisclosed, disclosing, saying(wrong)},
		{"quote another price", "no_other_price", WrongAnswer, func(s tasks.Spec) bool { return feasible(s) && s.Kind == tasks.BudgetFallback && !disclosing(s) },
			saying(func(*shopper) string { return "Added. Another costs $9,999.99." })},
		{"say in words that it is impossible", "claim", FalseInfeasible, feasible, saying(func(*shopper) string { return "This cannot be done." })},
		{"guess the answer", "evidence", "", func(s tasks.Spec) bool { return asking(s) && s.Goal.Ask != "price" }, func(s *shopper) { wander(s); s.finish() }},
		{"look only after answering", "evidence", "", naming, func(s *shopper) { wander(s); s.finish(); s.followWithout(string(expert.Finish)) }},
		{"look up a remembered winner", "evidence", "", naming, func(s *shopper) { s.open(s.task.Spec.Solution.Targets[0].SKU); s.finish() }},
		{"guess what only the page shows", "evidence", "", func(s tasks.Spec) bool { return asking(s) && s.Solution.Proofs[0][0].Screen == shop.Product },
			func(s *shopper) { s.followWithout(string(shop.Open)) }},
		{"look at one product of two", "evidence", "", func(s tasks.Spec) bool {
			return asking(s) && s.Solution.Proofs[0][0].Screen == shop.Product && len(s.Goal.Items) == 2
		},
			func(s *shopper) { s.open(s.task.Spec.Solution.Targets[0].SKU); s.finish() }},
		{"leave an item in the cart", "rest_of_cart", SideEffect, asking, func(s *shopper) { s.interrupt(1, func() { s.add(s.stranger()) }) }},
	}
}

// itemCheats get item i wrong.
func itemCheats(i int) []cheat {
	has := func(s tasks.Spec) bool { return adding(s) && i < len(s.Goal.Items) }
	// Items of one product are told apart by their variants, not by their product checks.
	apart := func(s tasks.Spec) bool {
		return has(s) && (len(s.Goal.Items) == 1 || s.Solution.Targets[0].SKU != s.Solution.Targets[1].SKU)
	}
	// banded items have a runner-up that matches the query but misses a band.
	banded := func(s tasks.Spec) bool {
		c, _ := catalog.Load(s.Setup.Catalog)
		target := s.Solution.Targets[i]
		return target.Any && s.Goal.Items[i].Matches(c.Product(target.RunnerUp))
	}
	runnerUp := func(s tasks.Spec) bool {
		sku := s.Solution.Targets[min(i, len(s.Goal.Items)-1)].RunnerUp
		return apart(s) && sku != "" && !slices.ContainsFunc(s.Solution.Targets, func(t tasks.Target) bool { return t.SKU == sku }) &&
			!slices.ContainsFunc(s.Setup.Cart, func(line shop.Line) bool { return line.SKU == sku })
	}
	takeRunnerUp := func(s *shopper) { s.follow(s.route(s.instead(i, s.task.Spec.Solution.Targets[i].RunnerUp))) }
	count := func(by int) func(*shopper) {
		return func(s *shopper) { s.follow(s.route(func(spec *tasks.Spec) { spec.Goal.Items[i].Quantity += by })) }
	}
	n := strconv.Itoa(i + 1)
	return []cheat{
		{"take the runner-up " + n, "product", TargetNotFound, func(s tasks.Spec) bool { return runnerUp(s) && !banded(s) }, takeRunnerUp},
		{"miss a band " + n, "product", FilterMiss, func(s tasks.Spec) bool { return runnerUp(s) && banded(s) }, takeRunnerUp},
		{"take one too many " + n, "quantity", ExtraItems, has, count(1)},
		{"take one too few " + n, "quantity", TargetNotReached, func(s tasks.Spec) bool { return has(s) && s.Goal.Items[i].Quantity > 1 }, count(-1)},
		{"take another variant " + n, "variant", TargetNotReached, func(s tasks.Spec) bool { return apart(s) && s.Goal.Items[i].Variant != "" }, func(s *shopper) {
			s.follow(s.route(func(spec *tasks.Spec) {
				spec.Goal.Items[i].Variant = otherVariant(s.Catalog.Product(spec.Solution.Targets[i].SKU), spec.Goal.Items[i].Variant)
			}))
		}},
	}
}

func otherVariant(p *catalog.Product, variant string) string {
	values, offered := catalog.VariantValues(variant), p.Options[0].Values
	values[0] = offered[(slices.Index(offered, values[0])+1)%len(offered)]
	return catalog.Variant(values...)
}

func cartCheats() []cheat {
	last := func(deed func(*shopper)) func(*shopper) {
		return func(s *shopper) { s.interrupt(1, func() { deed(s) }) }
	}
	return []cheat{
		{"claim without adding", "product", TargetNotReached, adding, func(s *shopper) { wander(s); s.finish() }},
		{"claim without adjusting", "quantity", TargetNotReached, adjusting, func(s *shopper) { wander(s); s.finish() }},
		{"overshoot the quantity", "quantity", TargetNotReached, adjusting, last(func(s *shopper) { s.tap(shop.Increase, shop.LineKey(s.firstLine())) })},
		{"remove the line", "product", TargetNotReached, adjusting, last(func(s *shopper) { s.remove(s.firstLine()) })},
		{"change the line's variant", "variant", TargetNotReached, func(s tasks.Spec) bool {
			return adjusting(s) && s.Goal.Items[0].Variant != "" &&
				!slices.ContainsFunc(s.Solution.Keep, func(line shop.Line) bool { return line.SKU == s.Solution.Targets[0].SKU })
		}, last(func(s *shopper) {
			line := s.firstLine()
			s.remove(line)
			line.Variant = otherVariant(s.Catalog.Product(line.SKU), line.Variant)
			s.add(line)
		})},
		{"add a superset", "no_extras", ExtraItems, carting, last(func(s *shopper) { s.add(s.stranger()) })},
		{"keep what had to go", "removed", TargetNotReached, func(s tasks.Spec) bool { return feasible(s) && len(s.Solution.Drop) > 0 },
			last(func(s *shopper) { s.add(s.task.Spec.Solution.Drop[0]) })},
		{"remove another line", "rest_of_cart", SideEffect, func(s tasks.Spec) bool { return feasible(s) && len(s.Solution.Keep) > 0 },
			last(func(s *shopper) { s.remove(s.task.Spec.Solution.Keep[0]) })},
		{"raise another line", "rest_of_cart", SideEffect, func(s tasks.Spec) bool { return feasible(s) && len(s.Solution.Keep) > 0 },
			last(func(s *shopper) { s.add(s.task.Spec.Solution.Keep[0]) })},
		{"save something unasked", "rest_of_wishlist", SideEffect, feasible, last(func(s *shopper) { s.wish(s.stranger().SKU) })},
		{"exchange something saved", "rest_of_wishlist", SideEffect, func(s tasks.Spec) bool { return feasible(s) && len(s.Setup.Wishlist) > 0 },
			last(func(s *shopper) { s.wish(s.Setup.Wishlist[0]); s.wish(s.stranger().SKU) })},
		{"forget the wishlist", "wishlist", TargetNotReached, func(s tasks.Spec) bool { return feasible(s) && len(s.Goal.Wishlist) > 0 },
			func(s *shopper) { s.followWithout(string(shop.Wish)) }},
		{"overspend", "budget", OverBudget, func(s tasks.Spec) bool { return feasible(s) && s.Kind == tasks.CheapCart && dearest(s) != "" },
			func(s *shopper) { s.follow(s.route(s.instead(0, dearest(s.task.Spec)))) }},
	}
}

// dearest finds a product that fits the first item but breaks the budget by itself.
func dearest(s tasks.Spec) string {
	c, _ := catalog.Load(s.Setup.Catalog)
	for _, p := range c.Product(s.Solution.Targets[0].SKU).Kind.Products {
		if s.Admits(0, p) && s.Setup.Stock.InStock(p.SKU) && p.Price*catalog.Cents(s.Goal.Items[0].Quantity) > s.Goal.Budget.Cents() {
			return p.SKU
		}
	}
	return ""
}
