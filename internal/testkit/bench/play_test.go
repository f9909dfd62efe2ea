//go:build interop

package bench

import (
	"cmp"
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

// times are in milliseconds.
type times []float64

func (s times) mean() float64 {
	sum := 0.0
	for _, t := range s {
		sum += t
	}
	return sum / float64(len(s))
}

func (s times) String() string {
	return fmt.Sprintf("mean %.2f ms, p99 %.1f ms (n = %d)", s.mean(), slices.Sorted(slices.Values(s))[len(s)*99/100], len(s))
}

// meter times calls by the clock, and by the CPU of the whole process.
type meter struct{ wall, cpu times }

func (m *meter) time(call func()) {
	cpu, began := cpuTime(), time.Now()
	call()
	m.wall = append(m.wall, time.Since(began).Seconds()*1000)
	m.cpu = append(m.cpu, (cpuTime()-cpu).Seconds()*1000)
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// someTasks are the first of the evaluation split, in which the kinds without levels take turns.
func someTasks(t testing.TB, r *env.Env, n int) (ids []string) {
	for _, task := range envtest.Tasks(t, r, envtest.WithoutLevels(api.Selection{N: n})) {
		ids = append(ids, task.ID)
	}
	return ids
}

// solve plays the oracle through a task. The reset and each step go to a function
// that must call them once, so the oracle's own time is in neither.
func solve(t testing.TB, worker *rollout.Worker, taskID string, aroundReset, aroundStep func(func())) {
	solveRequest(t, worker, rollout.Request{TaskID: taskID}, aroundReset, aroundStep)
}

func solveRequest(t testing.TB, worker *rollout.Worker, request rollout.Request, aroundReset, aroundStep func(func())) {
	request.Variation.UI = cmp.Or(request.Variation.UI, api.Classic)
	var episode *rollout.Episode
	var err error
	aroundReset(func() { episode, err = worker.Reset(t.Context(), request) })
	require.NoError(t, err)
	oracle, err := agents.Oracle(rollout.Privileged{Task: episode.Session().Task})
	require.NoError(t, err)
	for reply := episode.Reply(); !reply.Done; {
		require.Equal(t, request.Mode == action.Both, len(reply.Observation.Screenshot) > 0)
		action, err := oracle.Act(t.Context(), *reply.Observation)
		require.NoError(t, err)
		aroundStep(func() { reply, err = episode.Step(t.Context(), action) })
		require.NoError(t, err)
	}
	require.Equal(t, hybrid.Success, *episode.Metadata().Outcome)
}

func untimed(call func()) { call() }
