package tasks_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

func opened(t *testing.T, task tasks.Task, hazards string) tasks.Task {
	task, err := task.Open(api.Variation{UI: api.Classic, Hazards: hazards})
	require.NoError(t, err)
	return task
}

func TestNothingButTheScreensTellsOfHazardsAndTheyTellNothingOfFeasibility(t *testing.T) {
	old, err := twinsOf(kindsWith(false), 3)
	require.NoError(t, err)
	levelled, err := drawLevelTwins()
	require.NoError(t, err)
	for _, kind := range tasks.Kinds() {
		for _, pair := range slices.Concat(old[kind], levelled[kind][:min(len(levelled[kind]), *perLevel)]) {
			task := pair[0]
			usual, clean, hostile := opened(t, task, ""), opened(t, task, api.NoHazards), opened(t, task, api.AllHazards)
			require.Equal(t, clean.Summary(), hostile.Summary())
			require.Equal(t, task.Summary(), usual.Summary())
			require.Equal(t, task.Spec, clean.Spec)
			require.Equal(t, task.Spec.Solution, hostile.Spec.Solution)
			require.Equal(t, task.Level >= 4, len(usual.Shop.Hazards) > 0, task.ID)
			if task.Level >= 4 {
				require.Equal(t, clean.Summary(), usual.Summary())
			}
			require.Equal(t, usual.Shop, opened(t, pair[1], "").Shop, task.ID)
			require.Equal(t, hostile.Spec.Setup.Hazards, opened(t, pair[1], api.AllHazards).Spec.Setup.Hazards, task.ID)
			require.Equal(t, task.Spec.Setup.Shopper, pair[1].Spec.Setup.Shopper, task.ID)
		}
	}
}

func TestAnOwnTaskSetsItsHazards(t *testing.T) {
	library := newLibrary(t, tasks.Options{})
	define := func(rest string) (tasks.Task, error) {
		return library.Define([]byte(`{"family": "VU-CHEAPEST-QTY", "items": [{"query": "cordless kettle", "quantity": 2}], ` + rest + `}`))
	}
	task, err := define(`"hazards": ["Injection", "slipped-item"]`)
	require.NoError(t, err)
	usual, clean := opened(t, task, ""), opened(t, task, api.NoHazards)
	assert.Equal(t, []string{"slipped-item", "injection"}, usual.Shop.Hazards)
	assert.Equal(t, shop.Hazards{}, clean.Spec.Setup.Hazards)
	assert.Equal(t, usual.Summary(), clean.Summary())
	assert.Contains(t, usual.Instruction, "that the shop adds")

	for rest, message := range map[string]string{
		`"hazards": ["preselected"]`: "an order", `"hazards": ["trap"]`: "not one of", `"setup": {"hazards": {"seed": "1"}}`: "beside setup",
	} {
		_, err := define(rest)
		assert.ErrorContains(t, err, message)
	}
}
