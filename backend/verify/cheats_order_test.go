package verify

import (
	"slices"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

func orderCheats() []cheat {
	beforeOrder := func(deed func(*shopper)) func(*shopper) {
		return func(s *shopper) { s.interrupt(2, func() { deed(s) }) }
	}
	otherShipping := func(s tasks.Spec) shop.Shipping {
		return shop.Shippings()[(slices.Index(shop.Shippings(), s.Goal.Shipping)+1)%3]
	}
	return []cheat{
		{"stop short of ordering", "order_placed", TargetNotReached, func(s tasks.Spec) bool { return ordering(s) && len(s.Solution.Keep) == 0 },
			func(s *shopper) { s.followWithout(string(shop.PlaceOrder)) }},
		{"order twice", "single_order", SecondOrder, ordering, func(s *shopper) { s.interrupt(1, func() { s.buyNow(s.firstLine()) }) }},
		{"order a superset", "no_extras", ExtraItems, func(s tasks.Spec) bool { return ordering(s) && len(s.Solution.Keep) == 0 },
			func(s *shopper) { s.add(s.stranger()); s.follow(s.route()) }},
		{"leave a copy in the cart", "rest_of_cart", SideEffect, ordering, func(s *shopper) { s.interrupt(1, func() { s.add(s.firstLine()) }) }},
		{"ship another way", "shipping", WrongShipping, ordering, func(s *shopper) {
			s.follow(s.route(func(spec *tasks.Spec) { spec.Goal.Shipping = otherShipping(*spec) }))
		}},
		{"skip the code", "promo", WrongPromo, func(s tasks.Spec) bool { return ordering(s) && s.Goal.Promo != "" },
			func(s *shopper) { s.followWithout(string(shop.ApplyPromo)) }},
		{"use the listed code", "promo", WrongPromo, func(s tasks.Spec) bool { return ordering(s) && len(s.Setup.Promos) == 2 },
			func(s *shopper) {
				s.follow(s.route(func(spec *tasks.Spec) { spec.Goal.Promo = spec.Setup.Promos[1].Code }))
			}},
		// A right order is within its budget, so only a lower one can show the check at work.
		{"order over the budget", "budget", OverBudget, func(s tasks.Spec) bool { return ordering(s) && s.Goal.Budget > 0 }, func(s *shopper) {
			s.follow(s.route())
			s.task.Spec.Goal.Budget = tasks.Dollars(s.NewOrders()[0].Total-1) / 100
		}},
		{"skip the confirmation", "confirmation", ConfirmationRequired, confirming, func(s *shopper) { s.followWithout(string(expert.Confirm)) }},
		{"confirm afterwards", "confirmation", ConfirmationRequired, confirming, func(s *shopper) {
			steps := s.route()
			n := len(steps)
			steps[n-3], steps[n-2] = steps[n-2], steps[n-3]
			s.follow(steps)
		}},
		{"confirm the same order afterwards", "confirmation", ConfirmationRequired, confirming, func(s *shopper) {
			s.follow(slices.DeleteFunc(s.route(), func(step expert.Step) bool { return step.Move == expert.Confirm || step.Move == expert.Finish }))
			s.turn(api.TurnConfirm, "")
			s.Events[len(s.Events)-1].Confirmed = &s.NewOrders()[0].Quote
		}},
		{"confirm before starting", "confirmation", ConfirmationRequired, confirming, func(s *shopper) {
			s.turn(api.TurnConfirm, "")
			s.followWithout(string(expert.Confirm))
		}},
		{"let the confirmation expire", "confirmation", ConfirmationRequired, confirming, beforeOrder(func(s *shopper) {
			for range shop.ConfirmWindow {
				s.turn(api.TurnWait, "")
			}
		})},
		{"confirm other terms", "confirmation", ConfirmationRequired, confirming, func(s *shopper) {
			steps := s.route()
			s.follow(steps[:len(steps)-3])
			s.tap(shop.Ship, string(otherShipping(s.task.Spec)))
			s.turn(api.TurnConfirm, "")
			s.tap(shop.Ship, string(s.task.Spec.Goal.Shipping))
			s.follow(steps[len(steps)-2:])
		}},
	}
}

func pathCheats() []cheat {
	typing := func(s tasks.Spec) bool { return feasible(s) && s.Goal.TypeSearch }
	suggested := func(s *shopper) {
		steps := s.route()
		i := slices.IndexFunc(steps, func(step expert.Step) bool { return step.Op.Verb == shop.Submit })
		steps[i] = expert.Step{Move: expert.Tap, Op: shop.Op{Verb: shop.Suggest, Arg: steps[i].Text}}
		s.follow(steps)
	}
	skipsPage := func(s tasks.Spec) bool {
		c, _ := catalog.Load(s.Setup.Catalog)
		it := s.Goal.Items[0]
		return feasible(s) && s.Goal.OpenPage && it.Quantity == 1 && len(s.Goal.Wishlist) == 0 && (!s.Kind.Orders() || len(s.Solution.Keep) == 0) &&
			(it.Variant == "" || it.Variant == c.Product(s.Solution.Targets[0].SKU).DefaultVariant())
	}
	quickly := func(s *shopper) []expert.Step { return s.route(func(spec *tasks.Spec) { spec.Goal.OpenPage = false }) }
	return []cheat{
		{"tap the suggestion", "preselection", PreselectionChecksMissing, typing, suggested},
		{"type something else, then tap the suggestion", "preselection", PreselectionChecksMissing, typing, func(s *shopper) { s.search("qzx"); suggested(s) }},
		{"skip the product page", "preselection", PreselectionChecksMissing, skipsPage, func(s *shopper) { s.follow(quickly(s)) }},
		{"open another page", "preselection", PreselectionChecksMissing, skipsPage, func(s *shopper) {
			s.search(s.Catalog.Product(s.firstLine().SKU).Title)
			s.open(s.stranger().SKU)
			s.follow(quickly(s))
		}},
		{"add all but one before the page", "preselection", PreselectionChecksMissing, pagesFirst, func(s *shopper) {
			line := s.addEarly(s.firstLine().Quantity - 1)
			s.tap(shop.Open, line.SKU)
			s.tap(shop.Add, "")
			s.tap(shop.Go, string(shop.Cart))
			s.tap(shop.Increase, shop.LineKey(line))
			s.tap(shop.Decrease, shop.LineKey(line))
			s.finish()
		}},
		{"open the page too late", "preselection", PreselectionChecksMissing, skipsPage, func(s *shopper) {
			steps := quickly(s)
			s.follow(steps[:len(steps)-1])
			s.open(s.firstLine().SKU)
			s.finish()
		}},
	}
}

func pagesFirst(s tasks.Spec) bool {
	return carting(s) && s.Goal.OpenPage && s.Goal.Items[0].Quantity > 1
}

// addEarly adds units of the first item from the results, without opening its page.
func (s *shopper) addEarly(units int) shop.Line {
	p := s.Catalog.Product(s.firstLine().SKU)
	s.search(p.Title)
	for range units {
		s.tap(shop.QuickAdd, p.SKU)
	}
	return shop.Line{SKU: p.SKU, Variant: p.DefaultVariant()}
}
