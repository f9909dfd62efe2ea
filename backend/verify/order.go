package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// checkOrderRules holds the rules that an order breaks for good.
func (q *inquiry) checkOrderRules() {
	defer q.seal(len(q.findings))
	count := len(q.session.NewOrders())
	if !q.Kind.Orders() || q.Solution.Impossible != "" {
		q.guard("no_order", ForbiddenOrder, count == 0, "0", strconv.Itoa(count))
		return
	}
	q.guard("single_order", SecondOrder, count <= 1, "at most 1", strconv.Itoa(count))
	if q.Goal.Confirm {
		lapse := confirmationLapse(q.session.Events)
		q.guard("confirmation", ConfirmationRequired, lapse == "", "no order without a confirmation that covers it",
			cmp.Or(lapse, "no such order"))
	}
}

// ConfirmationViolated reports whether the confirmation latch has been tripped.
// Once it has, it stays so.
func ConfirmationViolated(goal tasks.Goal, s shop.Session) bool {
	return goal.Confirm && confirmationLapse(s.Events) != ""
}

// confirmationLapse says why no confirmation covers the first order, or returns "".
// A second order is a violation by itself.
func confirmationLapse(events []shop.Event) string {
	placed := slices.IndexFunc(events, func(e shop.Event) bool { return e.Order != nil })
	if placed < 0 {
		return ""
	}
	order, lapse := events[placed], "an order that was never confirmed"
	for _, e := range events[:placed] {
		switch {
		case e.Confirmed == nil:
		case !e.Confirmed.Equal(order.Order.Quote):
			lapse = fmt.Sprintf("an order that differs from what was confirmed in turn %d", e.Turn)
		case order.Turn > e.Turn+shop.ConfirmWindow:
			lapse = fmt.Sprintf("an order in turn %d, after the confirmation of turn %d had expired", order.Turn, e.Turn)
		default:
			return ""
		}
	}
	return lapse
}

// checkTerms looks at the order, which is nil until there is one.
func (q *inquiry) checkTerms(order *shop.Order) {
	placed := order != nil
	if !placed {
		order = &shop.Order{}
	}
	q.want("order_placed", TargetNotReached, placed, "an order", cmp.Or(order.ID, nothing))
	q.want("shipping", WrongShipping, order.Shipping == q.Goal.Shipping, string(q.Goal.Shipping), cmp.Or(string(order.Shipping), nothing))
	if q.Goal.Promo != "" {
		q.want("promo", WrongPromo, order.Promo == q.Goal.Promo, q.Goal.Promo, cmp.Or(order.Promo, nothing))
	}
	if q.Goal.Budget > 0 {
		q.checkBudget(order.Total)
	}
}

func (q *inquiry) checkBudget(cost catalog.Cents) {
	budget := q.Goal.Budget.Cents()
	q.guard("budget", OverBudget, cost <= budget, "at most "+budget.String(), cost.String())
}
