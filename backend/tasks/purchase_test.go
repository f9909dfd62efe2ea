package tasks_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// threeKettles has the Ulmora Juno 910 in navy, ordered in February and in March, and a cancelled order of it.
const threeKettles = `"today": "2027-03-31",
	"addresses": [{"label": "Home", "name": "A B", "street": "1 Elm Street", "city": "Provo"}, {"label": "Work", "name": "A B", "street": "2 Mill Lane", "city": "Provo"}],
	"orders": [
		{"placed": "2027-02-20", "address": "Work", "lines": [{"sku": "CP-416002", "variant": "navy", "quantity": 3}]},
		{"placed": "2027-03-10", "lines": [{"sku": "CP-416002", "variant": "navy", "quantity": 2}]},
		{"placed": "2027-03-20", "status": "cancelled", "lines": [{"sku": "CP-416002", "variant": "navy", "quantity": 1}]}]`

func defineWithKettles(t *testing.T, goal, setup string) (tasks.Task, error) {
	return newLibrary(t, tasks.Options{}).Define(fmt.Appendf(nil, `{%s, "setup": {%s%s}}`, goal, threeKettles, setup))
}

func TestAPurchaseMeansOneLineOfTheHistory(t *testing.T) {
	for bought, quantity := range map[string]int{
		`"month": "march"`: 2, `"which": "Latest"`: 2, `"which": "earliest"`: 3, `"sent_to": "work", "color": "Navy"`: 3,
	} {
		task, err := defineWithKettles(t, `"family": "VU-REORDER", "items": [{"bought": {"what": "kettle", `+bought+`}}]`, "")
		require.NoError(t, err, bought)
		assert.Equal(t, quantity, task.Spec.Parts()[0].Goal.Items[0].Quantity, bought)
	}
}

func TestAChangeFallsBackOnWhatThePolicyAllows(t *testing.T) {
	task, err := defineWithKettles(t, `"family": "VU-AFTER-SALE", "changes": [
		{"bought": {"what": "kettle", "month": "March"}, "do": "cancel", "else": {"do": "return", "reason": "damaged", "refund": "credit"}},
		{"bought": {"what": "kettle", "month": "February"}, "do": "return", "reason": "too_late", "refund": "card", "optional": true}]`,
		`, "policy": {"return_days": 30}`)
	require.NoError(t, err)
	assert.Equal(t, []shop.Request{
		{Kind: shop.Return, Order: shop.OrderID(1), SKU: "CP-416002", Variant: "navy", Reason: shop.Damaged, Refund: shop.ToCredit},
	}, task.Spec.Solution.Requests)
}

func TestSlipsInAGoalAboutOrdersAreNamed(t *testing.T) {
	const (
		again  = `"family": "VU-REORDER", "items": [{"bought": {"what": "kettle"`
		change = `"family": "VU-AFTER-SALE", "changes": [{"bought": {"what": "kettle", "month": "March"}, `
		unused = change + `"do": "return", "reason": "not_needed", "refund": "card"}]`
		policy = `, "policy": {"return_days": 30}`
	)
	for message, line := range map[string][2]string{
		"items[0].bought: it fits both":       {again + `}}]`},
		"no line of setup.orders fits it":     {again + `, "month": "May"}}]`},
		"items[0].bought.month":               {again + `, "month": "Mar"}}]`},
		`does not come in "plaid"`:            {again + `, "month": "March"}, "variant": "plaid"}]`},
		"order: an address":                   {again + `, "month": "March"}}], "same_address": true`},
		"successor: ":                         {again + `, "month": "March"}}]`, `, "stock": {"discontinued": {"CP-416002": "CP-727018"}}`},
		`it must say "March"`:                 {again + `, "month": "March"}}], "instruction": "Get my kettle again."`},
		"setup.policy":                        {unused},
		"the window for returns has closed":   {unused, `, "policy": {"return_days": 7}`},
		"counting days would decide it":       {unused, `, "policy": {"return_days": 16}`},
		"changes[0].reason":                   {change + `"do": "return"}]`, policy},
		"changes[0].else.do":                  {change + `"do": "cancel", "else": {"do": "refund"}}]`, policy},
		`the order holds "navy" already`:      {change + `"do": "exchange", "variant": "navy"}]`, policy},
		"changes[0].address":                  {change + `"do": "redirect", "address": "Cabin"}]`, policy},
		"at least one must not be optional":   {change + `"do": "cancel", "optional": true}]`, policy},
		"impossible: the policy forbids the ": {change + `"do": "cancel"}]`, policy},
	} {
		_, err := defineWithKettles(t, line[0], line[1])
		assert.ErrorContains(t, err, message)
	}
}
