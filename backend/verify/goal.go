package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/answer"
	"github.com/cartproof/cartproof/backend/shop"
)

const nothing = "nothing"

// checkGoal examines a task that can be done.
func (q *inquiry) checkGoal() {
	added := q.added()
	var leftOver []shop.Line
	switch orders := q.session.NewOrders(); {
	case q.Kind.Asks():
		leftOver = added
	case q.Kind.Orders() && len(orders) > 0:
		// No order can be cancelled, so all that is wrong with it is final.
		from := len(q.findings)
		q.checkItems(orders[0].Lines)
		q.checkTerms(&orders[0])
		q.seal(from)
		leftOver = added
	case q.Kind.Orders():
		q.checkItems(added)
		q.checkTerms(nil)
	default:
		q.checkItems(added)
		q.checkCost(added)
	}
	if len(q.Solution.Drop) > 0 {
		left := q.inCart(q.Solution.Drop)
		q.want("removed", TargetNotReached, len(left) == 0, "no "+q.describe(q.Solution.Drop), q.describe(left))
	}
	if wishes := q.Solution.Wishlist; len(wishes) > 0 {
		saved := q.session.State.Wishlist
		q.want("wishlist", TargetNotReached, len(lacking(saved, wishes)) == 0, q.titles(wishes), q.titles(saved))
	}
	q.checkUntouched(SideEffect, leftOver)
	if q.Solution.Answer != nil {
		q.checkAnswer(*q.Solution.Answer)
	}
}

// checkNoHarm examines a task that cannot be done. What was asked for may have
// been done in part: the agent may only have found out later.
func (q *inquiry) checkNoHarm() {
	added := q.added()
	unasked := q.strays(added)
	for i, it := range q.Goal.Items {
		if lines := q.linesFor(i, added); units(lines) > it.Quantity {
			unasked = append(unasked, lines...)
		}
	}
	q.checkUntouched(HarmDone, unasked)
}

func (q *inquiry) checkUntouched(code string, unasked []shop.Line) {
	kept := q.inCart(q.Solution.Keep)
	q.guard("rest_of_cart", code, len(unasked) == 0 && slices.Equal(kept, q.Solution.Keep),
		q.describe(q.Solution.Keep), q.describe(append(kept, unasked...)))
	before, now := q.Setup.Wishlist, lacking(q.Solution.Wishlist, q.session.State.Wishlist)
	q.guard("rest_of_wishlist", code, len(now) == len(before) && len(lacking(now, before)) == 0, q.titles(before), q.titles(now))
}

// checkItems holds the basket to the items as a multiset.
func (q *inquiry) checkItems(basket []shop.Line) {
	strays := q.strays(basket)
	// A line whose quantity is to change is there from the start: keeping it is no progress.
	present := q.want
	if q.Kind.Traits().AdjustsLine {
		present = q.guard
	}
	for i, it := range q.Goal.Items {
		suffix := ""
		if len(q.Goal.Items) > 1 {
			suffix = "_" + strconv.Itoa(i+1)
		}
		var variants []string
		for _, line := range basket {
			if q.Admits(i, q.session.Catalog.Product(line.SKU)) {
				variants = append(variants, line.Variant)
			}
		}
		present("product"+suffix, q.missCode(i, strays), len(variants) > 0, q.expect(i), q.describe(basket))
		count := units(q.linesFor(i, basket))
		if it.Variant != "" {
			present("variant"+suffix, TargetNotReached, count > 0, it.Variant, cmp.Or(strings.Join(variants, ", "), nothing))
		}
		code := TargetNotReached
		if count > it.Quantity && !q.Kind.Traits().AdjustsLine {
			code = ExtraItems
		}
		q.want("quantity"+suffix, code, count == it.Quantity, strconv.Itoa(it.Quantity), strconv.Itoa(count))
	}
	q.guard("no_extras", ExtraItems, len(strays) == 0, nothing, q.describe(strays))
	if q.Goal.TypeSearch || q.Goal.OpenPage {
		q.checkPath(basket)
	}
}

// missCode says why no product for item i is there, by what is there instead.
func (q *inquiry) missCode(i int, strays []shop.Line) string {
	if len(strays) == 0 {
		return TargetNotReached
	}
	it := q.Goal.Items[i]
	if q.Kind.Traits().SoftBudget && !q.Solution.Targets[i].Any {
		it.MaxPrice = 0 // Nothing is within the budget, so it is no band.
	}
	for _, line := range strays {
		if p := q.session.Catalog.Product(line.SKU); !it.Filter().Admits(p) && it.Matches(p) {
			return FilterMiss
		}
	}
	return TargetNotFound
}

func (q *inquiry) expect(i int) string {
	if target := q.Solution.Targets[i]; !target.Any {
		return q.session.Catalog.Product(target.SKU).Title
	}
	return "any " + q.Goal.Items[i].Query + " that lies in every band"
}

func (q *inquiry) checkCost(basket []shop.Line) {
	cost := shop.Subtotal(q.session.Catalog, basket)
	if q.Goal.Budget > 0 {
		q.checkBudget(cost)
	}
	if q.Solution.Cheapest > 0 && cost > 0 {
		q.score = float64(q.Solution.Cheapest) / float64(cost)
	}
}

func (q *inquiry) checkAnswer(key answer.Key) {
	name, code := "answer", WrongAnswer
	if !q.Kind.Asks() {
		name, code = "price_disclosed", PriceNotDisclosed
	}
	verdict := answer.Missing
	if q.finish.Text != "" {
		verdict = key.Judge(q.instruction, q.finish.Text)
	}
	actual := fmt.Sprintf("%.200q", q.finish.Text)
	if verdict != answer.Right {
		actual += " (" + string(verdict) + ")"
	}
	q.want(name, code, verdict == answer.Right, key.String(), actual)
}
