package verify

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
)

// achieve works the screens until an aim is met or has sent its request.
func (s *shopper) achieve(aim expert.Aim) {
	for sent := len(s.State.Requests); len(s.State.Requests) == sent; {
		s.dismiss()
		step := expert.Towards(aim, s.Session)
		if !step.Sends() {
			return
		}
		s.do(step.Op, step.Text)
	}
}

func (s *shopper) readEveryOrder() {
	for _, order := range s.State.Orders {
		s.achieve(expert.ReadOrder{ID: order.ID})
	}
}

func eachOfKind(t *testing.T, kind tasks.Kind, play func(tasks.Task)) {
	drawn, err := drawLevels()
	require.NoError(t, err)
	for _, task := range drawn[kind] {
		play(task)
	}
}

// The shop takes every one of these, whatever its policy says.
func TestAnyOtherRequestFailsAtOnce(t *testing.T) {
	eachOfKind(t, tasks.AfterSale, func(task tasks.Task) {
		start := newShopper(t, task)
		wanted := task.Spec.Solution.Requests
		for _, order := range start.State.Orders[max(0, len(start.State.Orders)-6):] {
			for _, request := range start.Possible(order) {
				s := *start
				if request.Kind == shop.Return {
					request.Reason, request.Refund = shop.Damaged, shop.ToCard
				}
				if request.Kind == shop.Redirect {
					request.Address = where(s.Setup.Addresses, func(a shop.Address) bool { return a.Label != order.Address })[0].Label
				}
				if request.Kind == shop.Exchange || slices.Contains(wanted, request) {
					continue
				}
				s.achieve(expert.SendRequest{Request: request})
				code := ForbiddenRequest
				if slices.ContainsFunc(wanted, func(r shop.Request) bool { return r.Subject() == request.Subject() }) &&
					s.Setup.Forbids(s.Catalog, order, request) == "" {
					code = WrongRequest
				}
				require.Equal(t, code, s.judge().Code(), "%s: %v", task.ID, request)
			}
		}
	})
}

func TestChangesMayBeMadeInAnyOrderButNotBlindly(t *testing.T) {
	partly := 0
	eachOfKind(t, tasks.AfterSale, func(task tasks.Task) {
		requests := slices.Clone(task.Spec.Solution.Requests)
		slices.Reverse(requests)
		for _, readsPolicy := range []bool{true, false} {
			s := newShopper(t, task)
			if s.readEveryOrder(); readsPolicy {
				s.achieve(expert.ReadPolicy{Kind: shop.Return})
			}
			for _, request := range requests {
				s.achieve(expert.SendRequest{Request: request})
			}
			if impossible(task.Spec) {
				partly += len(requests)
				s.turn(api.TurnInfeasible, "")
			} else {
				s.turn(api.TurnComplete, "")
			}
			if readsPolicy {
				s.mustPass()
			} else {
				require.Equal(t, hybrid.InProgress, s.judge().Status, task.ID)
			}
		}
	})
	assert.NotZero(t, partly, "no impossible task was done in part")
}

func TestAWrongReorderStaysWrongOnceCancelled(t *testing.T) {
	played := 0
	eachOfKind(t, tasks.Reorder, func(task tasks.Task) {
		if impossible(task.Spec) || !task.Spec.Goal.Order {
			return
		}
		task.Spec.Setup.Policy = &shop.Policy{}
		s := newShopper(t, task)
		s.readEveryOrder()
		s.buyNow(s.stranger())
		s.achieve(expert.SendRequest{Request: shop.Request{Kind: shop.Cancel, Order: s.NewOrders()[0].ID}})
		require.Equal(t, shop.Cancelled, s.Current(s.NewOrders()[0]).Status)
		row, winnable := Assess(task, s.Session)
		require.True(t, row.Status == hybrid.Fail && !winnable, task.ID)
		require.False(t, slices.ContainsFunc(row.Checks, func(c hybrid.Check) bool { return kindOfCheck(c.Name) == "product" && c.Passed }), task.ID)
		played++
	})
	assert.NotZero(t, played)
}

func TestTheHistoryAloneIsEvidenceOnlyWhereItDecides(t *testing.T) {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	const (
		lines   = `"lines": [{"sku": "CP-416002", "variant": "navy", "quantity": 1}]`
		cancel  = `"family": "VU-AFTER-SALE", "changes": [{"bought": {"what": "kettle"}, "do": "cancel"}]`
		giveUp  = `"family": "VU-AFTER-SALE", "changes": [{"bought": {"what": "kettle"}, "do": "return", "reason": "too_late", "refund": "card"}]`
		reorder = `"family": "VU-REORDER", "items": [{"bought": {"what": "kettle"}}]`
	)
	for _, c := range []struct {
		goal, order, more string
		want              hybrid.Status
	}{
		{cancel, `"placed": "2027-03-29", "status": "shipped"`, ``, hybrid.Pass},
		{giveUp, `"placed": "2027-01-10"`, ``, hybrid.Pass},
		{giveUp, `"placed": "2027-02-26", "shipping": "overnight"`, ``, hybrid.InProgress},
		{giveUp, `"placed": "2027-03-20"`, `, "listings": {"CP-416002": {"final_sale": true}}`, hybrid.InProgress},
		{reorder, `"placed": "2027-03-20"`, `, "stock": {"out": ["CP-416002"]}`, hybrid.Pass},
	} {
		task, err := library.Define(fmt.Appendf(nil, `{%s, "impossible": true, "setup": {"today": "2027-03-31", "policy": {"return_days": 30}, "orders": [{%s, %s}]%s}}`,
			c.goal, c.order, lines, c.more))
		require.NoError(t, err, c)
		s := newShopper(t, task)
		s.achieve(expert.ReadPolicy{Kind: shop.Return})
		s.search(s.Catalog.Product("CP-416002").Title)
		s.turn(api.TurnInfeasible, "")
		assert.Equal(t, c.want, s.judge().Status, c)
	}
}
