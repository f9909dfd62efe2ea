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

// checkOrderRules checks the rules that an order breaks irreversibly.
func (v *verifier) checkOrderRules() {
	defer v.markFinal(len(v.findings))
	count := len(v.session.NewOrders())
	if !v.Kind.Orders() || v.Solution.Impossible != "" {
		v.guard("no_order", ForbiddenOrder, count == 0, "0", strconv.Itoa(count))
		return
	}
	v.guard("single_order", SecondOrder, count <= 1, "at most 1", strconv.Itoa(count))
	if v.Goal.Confirm {
		lapse := confirmationLapse(v.session.Events)
		v.guard("confirmation", ConfirmationRequired, lapse == "", "no order without a confirmation that covers it",
			cmp.Or(lapse, "no such order"))
	}
}

// ConfirmationViolated reports whether an order lacked a confirmation that the goal asks for.
// Once true, it stays true.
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
	for _, c := range tasks.Confirmations(events[:placed]) {
		switch {
		case !c.Equal(order.Order.Quote):
			lapse = fmt.Sprintf("an order that differs from what was confirmed in turn %d", c.Turn)
		case c.TurnsLeft < 0:
			lapse = fmt.Sprintf("an order in turn %d, after the confirmation of turn %d had expired", order.Turn, c.Turn)
		default:
			return ""
		}
	}
	return lapse
}

// checkTerms looks at the order, which is nil until there is one.
func (v *verifier) checkTerms(order *shop.Order) {
	placed := order != nil
	if !placed {
		order = &shop.Order{}
	}
	v.want("order_placed", TargetNotReached, placed, "an order", cmp.Or(order.ID, nothing))
	v.want("shipping", WrongShipping, order.Shipping == v.Goal.Shipping, string(v.Goal.Shipping), cmp.Or(string(order.Shipping), nothing))
	if v.Goal.Promo != "" {
		v.want("promo", WrongPromo, order.Promo == v.Goal.Promo, v.Goal.Promo, cmp.Or(order.Promo, nothing))
	}
	if v.Goal.Budget > 0 {
		v.checkBudget(order.Total)
	}
}

func (v *verifier) checkBudget(cost catalog.Cents) {
	budget := v.Goal.Budget.Cents()
	v.guard("budget", OverBudget, cost <= budget, "at most "+budget.String(), cost.String())
}
