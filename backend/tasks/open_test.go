package tasks

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
)

func TestTheUsualInterfaceDependsOnTheTask(t *testing.T) {
	family, tier, look := Families()[0], Tiers()[0], shop.Setup{Look: shop.Look{Grid: true}}
	for _, test := range []struct {
		task Task
		want string
	}{
		{Task{Split: Eval, Spec: Spec{Kind: family, Setup: look}}, api.Varied},
		{Task{Split: Eval, Spec: Spec{Kind: tier}}, api.Classic},
		{Task{Split: EvalOOD, Spec: Spec{Kind: tier}}, api.Unseen},
		{Task{Split: FileSplit, Spec: Spec{Kind: family}}, api.Varied},
		{Task{Split: FileSplit, Spec: Spec{Kind: family, Setup: look}}, api.Classic},
	} {
		assert.Equal(t, test.want, test.task.usualUI(), test.task)
	}
}

func TestOpeningAppliesTheInterfaceAndItsAllowance(t *testing.T) {
	library, err := NewLibrary(Options{})
	require.NoError(t, err)
	order, err := library.Order(api.Selection{Families: []string{"VU-CHECKOUT"}, Split: TrainPool})
	require.NoError(t, err)
	task, err := order.At(0)
	require.NoError(t, err)

	classic, err := task.Open(api.Variation{UI: api.Classic})
	require.NoError(t, err)
	assert.True(t, classic.API().Is(task.API()))
	assert.Equal(t, task.MaxTurns, classic.MaxTurns)

	varied, err := task.Open(api.Variation{UI: "varied:7"})
	require.NoError(t, err)
	assert.Equal(t, "varied:7", varied.Spec.Setup.UI.Name)
	assert.Equal(t, varied.Spec.Setup.UI.Choices, varied.Shop.Choices)
	assert.Equal(t, task.MaxTurns+screens.Allowance(varied.Spec.Setup.UI, task.MaxTurns), varied.MaxTurns)

	_, err = task.Open(api.Variation{UI: "unseen:3"})
	assert.ErrorContains(t, err, "refused on train-pool")

	define := func(d Definition) (Task, error) {
		line, _ := json.Marshal(d)
		return library.Define(line)
	}
	d := task.Definition()
	d.MaxTurns = task.MaxTurns
	own, err := define(d)
	require.NoError(t, err)
	unseen, err := own.Open(api.Variation{UI: api.Unseen})
	require.NoError(t, err)
	assert.Equal(t, task.MaxTurns, unseen.MaxTurns, "a limit that the user gave")
	assert.False(t, IsEvaluation(own.API()))
	assert.True(t, IsEvaluation(unseen.API()))

	d.Setup.UI = varied.Spec.Setup.UI
	_, err = define(d)
	assert.ErrorContains(t, err, "option ui")
}
