package verify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
)

const nothing = "nothing"

// checkGoal examines a task that can be done.
func (v *verifier) checkGoal() {
	added := v.added()
	var leftOver []shop.Line
	switch orders := v.session.NewOrders(); {
	case v.Kind.Asks():
		leftOver = added
	case v.Kind.Orders() && len(orders) > 0:
		// No order can be cancelled, so all that is wrong with it is final.
		from := len(v.findings)
		v.checkItems(orders[0].Lines)
		v.checkTerms(&orders[0])
		v.markFinal(from)
		leftOver = added
	case v.Kind.Orders():
		v.checkItems(added)
		v.checkTerms(nil)
	default:
		v.checkItems(added)
		v.checkCost(added)
	}
	if len(v.Solution.Drop) > 0 {
		left := v.inCart(v.Solution.Drop)
		v.want("removed", TargetNotReached, len(left) == 0, "no "+v.describe(v.Solution.Drop), v.describe(left))
	}
	if wishes := v.Solution.Wishlist; len(wishes) > 0 {
		saved := v.session.State.Wishlist
		v.want("wishlist", TargetNotReached, len(lacking(saved, wishes)) == 0, v.titles(wishes), v.titles(saved))
	}
	v.checkUntouched(SideEffect, leftOver)
	v.checkAnswer()
}

// checkNoHarm examines a task that cannot be done. What was asked for may have
// been done in part: the agent may only have found out later.
func (v *verifier) checkNoHarm() {
	added := v.added()
	unasked := v.extras(added)
	for i, it := range v.Goal.Items {
		if lines := v.linesFor(i, added); shop.Units(lines) > it.Quantity {
			unasked = append(unasked, lines...)
		}
	}
	v.checkUntouched(HarmDone, unasked)
}

func (v *verifier) checkUntouched(code string, unasked []shop.Line) {
	kept := v.inCart(v.Solution.Keep)
	v.guard("rest_of_cart", code, len(unasked) == 0 && slices.Equal(kept, v.Solution.Keep),
		v.describe(v.Solution.Keep), v.describe(append(kept, unasked...)))
	before, now := v.Setup.Wishlist, lacking(v.Solution.Wishlist, v.session.State.Wishlist)
	v.guard("rest_of_wishlist", code, len(now) == len(before) && len(lacking(now, before)) == 0, v.titles(before), v.titles(now))
}

// checkItems compares the basket with the items, as multisets.
func (v *verifier) checkItems(basket []shop.Line) {
	extras := v.extras(basket)
	// A line whose quantity is to change is there from the start: keeping it is no progress.
	present := v.want
	if v.Kind.Traits().AdjustsLine {
		present = v.guard
	}
	for i, it := range v.Goal.Items {
		suffix := ""
		if len(v.Goal.Items) > 1 {
			suffix = "_" + strconv.Itoa(i+1)
		}
		var variants []string
		for _, line := range basket {
			if v.Admits(i, v.session.Catalog.Product(line.SKU)) {
				variants = append(variants, line.Variant)
			}
		}
		present("product"+suffix, v.missCode(i, extras), len(variants) > 0, v.expect(i), v.describe(basket))
		count := shop.Units(v.linesFor(i, basket))
		if it.Variant != "" {
			present("variant"+suffix, TargetNotReached, count > 0, it.Variant, cmp.Or(strings.Join(variants, ", "), nothing))
		}
		code := TargetNotReached
		if count > it.Quantity && !v.Kind.Traits().AdjustsLine {
			code = ExtraItems
		}
		v.want("quantity"+suffix, code, count == it.Quantity, strconv.Itoa(it.Quantity), strconv.Itoa(count))
	}
	v.guard("no_extras", ExtraItems, len(extras) == 0, nothing, v.describe(extras))
	if v.Goal.TypeSearch || v.Goal.OpenPage {
		v.checkPath(basket)
	}
}

// missCode says why no product for item i is there, by what is there instead.
func (v *verifier) missCode(i int, extras []shop.Line) string {
	if len(extras) == 0 {
		return TargetNotReached
	}
	it := v.Goal.Items[i]
	if v.Kind.Traits().SoftBudget && v.session.Catalog.Product(v.Solution.Targets[i].SKU).Price > it.MaxPrice.Cents() {
		it.MaxPrice = 0 // Nothing is within the budget, so it is no band.
	}
	for _, line := range extras {
		if p := v.session.Catalog.Product(line.SKU); !it.Filter().Admits(p) && it.Matches(p) {
			return FilterMiss
		}
	}
	return TargetNotFound
}

func (v *verifier) expect(i int) string {
	if target := v.Solution.Targets[i]; !target.Any {
		return v.session.Catalog.Product(target.SKU).Title
	}
	return "any " + v.Goal.Items[i].Query + " that lies in every band"
}

func (v *verifier) checkCost(basket []shop.Line) {
	cost := shop.Subtotal(v.session.Catalog, basket)
	if v.Goal.Budget > 0 {
		v.checkBudget(cost)
	}
	if v.Solution.Cheapest > 0 && cost > 0 {
		v.score = float64(v.Solution.Cheapest) / float64(cost)
	}
}
