package cartproof_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof"
)

func TestForksAndHintsNeedNoFolder(t *testing.T) {
	for _, out := range []string{"", t.TempDir()} {
		env, err := cartproof.Start(t.Context(), cartproof.Config{Out: out})
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, env.Close()) })
		parent, err := env.Reset(t.Context(), "", cartproof.Options{Task: []byte(`{"task_id": "vu-checkout-train-pool-0000"}`), StepsLeft: 1})
		require.NoError(t, err)
		seen := parent.Observation()
		hint, err := parent.Hint(t.Context())
		require.NoError(t, err)
		assert.Equal(t, new(1), hint.StepsToGo)
		_, verdict, err := parent.Step(t.Context(), cartproof.Infeasible)
		require.NoError(t, err)
		assert.EqualValues(t, -1, verdict.Reward)

		fork, err := parent.Fork(t.Context(), seen.Turn, cartproof.Options{})
		require.NoError(t, err)
		assert.Equal(t, seen, fork.Observation())
		_, verdict, err = fork.Step(t.Context(), hint.Action)
		require.NoError(t, err)
		assert.EqualValues(t, 1, verdict.Reward)

		_, err = env.Reset(t.Context(), "", cartproof.Options{From: &cartproof.From{EpisodeID: fork.ID(), Step: 1}})
		assert.Equal(t, out == "", err != nil, err)
	}
}
