//go:build interop

package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

const (
	fleetTasks = 26
	// fleetVariable gives the number of phones to a process that startFleet starts.
	fleetVariable = "CARTPROOF_FLEET"
	// That process writes a mark to its file 3 for each step and each episode.
	stepMark, episodeMark = 's', 'e'
)

// BenchmarkFleet has all its phones play at once. By hand it is for profiling: 1,000 phones, and an
// episode in each iteration. Under startFleet it plays until its input ends.
func BenchmarkFleet(b *testing.B) {
	phones, marks, more := 1000, io.Discard, func(played int) bool { return played < b.N }
	if n, err := strconv.Atoi(os.Getenv(fleetVariable)); err == nil {
		var ended atomic.Bool
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			ended.Store(true)
		}()
		phones, marks, more = n, os.NewFile(3, "marks"), func(int) bool { return !ended.Load() }
	}
	r := envtest.Start(b, env.Options{Sim: phones, Out: b.TempDir()})
	tasks := someTasks(b, r, fleetTasks)
	jobs := func(yield func(rollout.Job, error) bool) {
		for i := 0; more(i); i++ {
			if !yield(rollout.Job{Request: envtest.Classic(tasks[i%len(tasks)]), NewAgent: markingOracle(marks)}, nil) {
				return
			}
		}
	}
	b.ResetTimer()
	require.NoError(b, rollout.Batch{Workers: r.Workers(), Jobs: jobs, Done: func(_ rollout.Job, meta trajectory.Metadata) error {
		if meta.Fault != nil {
			return meta.Fault
		}
		if *meta.Outcome != hybrid.Success {
			return fmt.Errorf("the oracle's episode ended in %s", *meta.Outcome)
		}
		_, err := marks.Write([]byte{episodeMark})
		return err
	}}.Play(b.Context()))
}

func markingOracle(marks io.Writer) rollout.NewAgent {
	return func(briefing rollout.Privileged) (rollout.Agent, error) {
		oracle, err := agents.Oracle(briefing)
		return rollout.AgentFunc(func(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
			action, err := oracle.Act(ctx, shown)
			_, failure := marks.Write([]byte{stepMark})
			return action, errors.Join(err, failure)
		}), err
	}
}
