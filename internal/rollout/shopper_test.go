package rollout_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

func taskWithSecondThoughts(t *testing.T) string {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	for i := 2; ; i += tasks.MaxLevel {
		task, err := library.Get(fmt.Sprintf("vu-clarify-train-pool-%04d", i))
		require.NoError(t, err)
		if len(task.Spec.Revisions) > 0 && task.Spec.Solution.Impossible == "" {
			return task.ID
		}
	}
}

func TestTheShoppersRefusalStopsATiedTapAndCarriesIntoAFork(t *testing.T) {
	s := newStage(t, env.Options{})
	s.taskID = taskWithSecondThoughts(t)
	s.reset(rollout.Request{Dialect: "autoglm", Variation: api.Variation{Hazards: api.AllHazards}})
	s.wantReward(1, hybrid.Success)
	played, refusal := s.stored(), 0
	for !played.Steps[refusal].Declined {
		refusal++
	}
	fork := func(step int) {
		request, err := rollout.Options{From: &trajectory.From{Step: step}}.RequestIn(func(string) (*trajectory.Episode, error) { return played, nil })
		require.NoError(t, err)
		s.reset(request)
	}
	// The tap is on Place order, and is tied to the confirmation.
	fork(refusal - 1)
	before, index := played.Steps[refusal-1], 0
	for before.Observation.Elements[index].ID() != screens.IDPlaceOrder {
		index++
	}
	x, y := before.Observation.Elements[index].Bounds.Center()
	tap := fmt.Sprintf(`do(action="Tap", element=[%d,%d]`, x, y)
	reply := s.step(tap + `, message="Pay?")`)
	assert.Contains(t, reply.Observation.Message, "The rest of your reply was not performed")
	require.False(t, s.episode.Ended())
	s.step(tap + ")")
	require.True(t, s.episode.Ended())
	assert.Contains(t, fmt.Sprint(*s.episode.Metadata().FailureCode), verify.OrderAfterRefusal)

	fork(refusal)
	assert.Equal(t, played.Steps[refusal].Observation.Message, s.episode.Reply().Observation.Message)
}
