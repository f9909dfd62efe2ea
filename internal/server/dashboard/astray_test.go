package dashboard

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

func TestTheFirstStepOffTheExpertsWayIsFound(t *testing.T) {
	e := envtest.Start(t, env.Options{Out: t.TempDir()})
	for i, task := range envtest.Tasks(t, e, api.Selection{Split: api.TrainPool, N: len(tasks.Kinds())}) {
		for _, slipAt := range []int{0, 2} {
			request, err := rollout.Options{Dialect: []string{"", "qwen3-vl"}[i%2], ScreenshotMaxSide: 64, CoordSpace: "norm1000", Mode: []string{"dom", "cua"}[i%2]}.Request()
			require.NoError(t, err)
			request.TaskID = task.ID
			episode, err := e.Workers()[0].Reset(t.Context(), request)
			require.NoError(t, err)
			for !episode.Ended() {
				hint, err := episode.Hint(t.Context())
				require.NoError(t, err)
				if episode.Metadata().Steps+1 == slipAt {
					*hint.Text = "I am lost."
				}
				_, err = episode.Step(t.Context(), []byte(*hint.Text))
				require.NoError(t, err)
			}
			stored, err := episode.Played()
			require.NoError(t, err)
			assert.Equal(t, slipAt, askExpert(stored).LeftAt, task.ID)
		}
	}
}
