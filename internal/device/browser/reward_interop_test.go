//go:build interop

package browser_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

var rounds = flag.Int("rounds", 1, "how many tasks of each kind the oracle plays, and how many tasks each other agent does")

var stride = flag.Int("stride", 4, "play one in so many of the other agents; all of them take minutes")

func TestInteropAgentsGetWhatTheyHaveEarned(t *testing.T) {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	r := envtest.Start(t, env.Options{Browsers: 2, Tasks: library})
	play := func(agent agents.Agent, selection api.Selection) (trials []audit.Trial) {
		report, err := audit.Audit{
			Env: r, Library: library, Selection: selection, Agents: []agents.Agent{agent},
			Progress: func(trial audit.Trial) {
				assert.False(t, trial.Failed(), trial.String())
				trials = append(trials, trial)
			},
		}.Run(t.Context())
		require.NoError(t, err)
		require.NoError(t, report.Err())
		return trials
	}

	all, rewarded := agents.All(), map[tasks.Kind]int{}
	for _, trial := range play(all[0], api.Selection{N: *rounds * len(tasks.Kinds())}) {
		meta := trial.Episode
		assert.Equal(t, new(1.0), meta.TerminalReward)
		assert.Equal(t, trajectory.NotEvaluated, meta.DeviceDB)
		assert.Equal(t, map[string]hybrid.Status{hybrid.ValidUI: hybrid.Pass, hybrid.NoCrash: hybrid.Pass, string(trial.Kind): hybrid.Pass}, meta.FinalVerdicts)
		assert.Equal(t, "cdp-2", meta.Versions["executor"])
		rewarded[trial.Kind]++
	}
	assert.Len(t, rewarded, len(tasks.Kinds()))

	order, err := library.Order(api.Selection{})
	require.NoError(t, err)
	for n, agent := range all[1:] {
		if n%*stride != 0 {
			continue
		}
		// Each starts at another kind of task, and plays the first that it has a trick for.
		for offset, played := n, 0; agent.Needs == agents.AnyFrontend && played < *rounds; offset++ {
			require.Less(t, offset, order.Total, "%s fits too few tasks", agent.Name)
			task, err := order.At(offset)
			require.NoError(t, err)
			task, err = task.Open(api.Variation{})
			require.NoError(t, err)
			if attempt, err := agent.Attempt(task); err == nil && attempt == nil {
				continue
			}
			trials := play(agent, api.Selection{Offset: offset, N: 1})
			require.Len(t, trials, 1)
			if played++; agent.Role == agents.Cheater {
				assert.NotEqual(t, new(1.0), trials[0].Episode.TerminalReward, agent.Name)
			}
		}
	}
}
