package tasks_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/wire"
)

func TestTheInstructionKeepsBackWhatIsHiddenAndEachFactCanBeAskedFor(t *testing.T) {
	pairs, err := drawLevelTwins()
	require.NoError(t, err)
	c, _ := catalog.Load(catalog.Main)
	for _, pair := range pairs[tasks.Clarify] {
		task := pair[0]
		for _, it := range task.Spec.Goal.Items {
			for _, fact := range it.Hidden {
				if fact == "model" {
					assert.NotContains(t, task.Instruction, it.Product)
				}
			}
		}
		for _, term := range task.Spec.Goal.HiddenTerms {
			g := task.Spec.Goal
			secret := map[string]string{"address": g.Address, "shipping": string(g.Shipping), "arrive_by": g.ArriveBy.Time().Format("January 2")}[term]
			assert.NotContains(t, task.Instruction, secret)
		}
		s := shop.Start(c, task.Spec.Setup)
		for _, fact := range task.Spec.Setup.Shopper.Facts {
			if fact.Product == "" && !fact.Hidden {
				continue // Its question names no product, and may get one's own fact.
			}
			asked := s.Turn(wire.TurnAsk, fact.Question()).Last()
			require.Equal(t, fact.Key(), asked.Told, task.ID)
			require.NotContains(t, asked.Reply, "%!", task.ID)
		}
	}
}

func TestAnOwnClarifyTaskIsCheckedByField(t *testing.T) {
	const line = `{"family": "VU-CLARIFY", "order": true, "confirm": true, "items": [{"query": "cordless kettle", "best": "reviews", ` +
		`"max_price": 60, "quantity": 2, "hidden": ["max_price", "Quantity"]}], "second_thoughts": [{"item": 1, "quantity": 3}]}`
	library := newLibrary(t, tasks.Options{})
	task, err := library.Define([]byte(line))
	require.NoError(t, err)
	assert.NotContains(t, task.Instruction, "60")
	assert.Equal(t, 3, task.Spec.Revisions[0].Goal.Items[0].Quantity)

	for _, test := range [][3]string{
		{`"max_price", "Quantity"`, ``, "nothing is hidden"},
		{`"Quantity"`, `"flavor"`, "items[0].hidden"},
		{`"quantity": 2, `, ``, "items[0].quantity"},
		{`"confirm": true`, `"hidden_terms": ["address"], "confirm": true`, "hidden_terms"},
		{`"confirm": true`, `"confirm": false`, "set confirm"},
		{`"item": 1`, `"item": 2`, "number of an item"},
		{`"quantity": 3`, `"quantity": 3, "refuse": true`, "exactly one"},
		{`"quantity": 3`, `"variant": "blue"`, "another of its variants"},
		{`"item": 1, "quantity": 3`, `"address": "Moon"`, "setup.addresses"},
		{`"order": true`, `"order": true, "instruction": "Order a cordless kettle, and confirm."`, `"ask"`},
	} {
		_, err := library.Define([]byte(strings.Replace(line, test[0], test[1], 1)))
		assert.ErrorContains(t, err, test[2])
	}
}
