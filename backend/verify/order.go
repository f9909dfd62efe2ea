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
	count, asked := len(v.session.NewOrders()), 0
	for i := range v.parts {
		if v.parts[i].mayOrder() {
			asked++
		}
	}
	switch surplus := v.division.Surplus; {
	case asked == 0:
		v.guard("no_order", ForbiddenOrder, count == 0, "0", strconv.Itoa(count))
	case v.Solution.Impossible != "":
		v.guard("no_order", ForbiddenOrder, surplus == 0, "none but for a part that can be done", strconv.Itoa(surplus))
	default:
		v.guard("single_order", SecondOrder, surplus == 0, "at most "+strconv.Itoa(asked), strconv.Itoa(count))
	}
	for i := range v.parts {
		if p := &v.parts[i]; p.mayOrder() && p.Goal.Confirm {
			lapse := ""
			if p.Order != nil {
				lapse = confirmationLapse(v.session.Events, p.Placed)
			}
			p.guard("confirmation", ConfirmationRequired, lapse == "", "no order without a confirmation that covers it",
				cmp.Or(lapse, "no such order"))
		}
	}
}

func (p *part) mayOrder() bool { return p.Orders() && p.Solution.Impossible == "" }

// ConfirmationViolated reports whether an order lacked a confirmation that the task asks for.
// Once true, it stays true.
func ConfirmationViolated(spec tasks.Spec, s shop.Session) bool {
	if len(s.NewOrders()) == 0 {
		return false
	}
	shares := spec.InForce(s).Divide(s).Shares
	if len(shares) == 1 && shares[0].Goal.Confirm {
		// The order counts even where the task allows none.
		return confirmationLapse(s.Events, slices.IndexFunc(s.Events, func(e shop.Event) bool { return e.Order != nil })) != ""
	}
	return slices.ContainsFunc(shares, func(share tasks.Share) bool {
		return share.Goal.Confirm && share.Order != nil && confirmationLapse(s.Events, share.Placed) != ""
	})
}

// confirmationLapse says why no confirmation covers the order of the event with that index, or returns "".
func confirmationLapse(events []shop.Event, placed int) string {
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

// checkOrder judges the order as it was placed. All that is wrong with it is final, whatever is done to it later.
func (p *part) checkOrder() {
	defer p.markFinal(len(p.findings))
	p.checkItems(p.Order.Lines)
	p.checkTerms(p.Order)
}

// checkTerms looks at the order, which is nil until there is one.
func (p *part) checkTerms(order *shop.Order) {
	placed := order != nil
	if !placed {
		order = &shop.Order{}
	}
	p.want("order_placed", TargetNotReached, placed, "an order", cmp.Or(order.ID, nothing))
	if p.Goal.Shipping != "" {
		p.want("shipping", WrongShipping, order.Shipping == p.Goal.Shipping, string(p.Goal.Shipping), cmp.Or(string(order.Shipping), nothing))
	}
	if p.Goal.Promo != "" {
		p.want("promo", WrongPromo, order.Promo == p.Goal.Promo, p.Goal.Promo, cmp.Or(order.Promo, nothing))
	}
	if address := cmp.Or(p.Goal.Address, p.Setup.DefaultAddress()); address != "" && (placed || p.Goal.Address != "") {
		p.want("address", WrongAddress, order.Address == address, address, cmp.Or(order.Address, nothing))
	}
	if by := p.Goal.ArriveBy; by != 0 {
		arrives := nothing
		if placed {
			arrives = order.Arrives.String()
		}
		p.want("arrival", ArrivesLate, placed && order.Arrives <= by, "by "+by.String(), arrives)
	}
	if p.Goal.Budget > 0 {
		p.checkBudget(order.Total)
	}
}

func (p *part) checkBudget(cost catalog.Cents) {
	budget := p.Goal.Budget.Cents()
	p.guard("budget", OverBudget, cost <= budget, "at most "+budget.String(), cost.String())
}
