// Package envtest starts an environment for one test, and plays episodes on it.
package envtest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Start starts an environment that is closed with the test. Unless the options name
// devices or browsers, it has at least one simulated phone.
func Start(t testing.TB, options env.Options) *env.Env {
	t.Helper()
	if len(options.Devices) == 0 && options.Browsers == 0 {
		options.Sim = max(options.Sim, 1)
	}
	r, err := env.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Close(t.Context())) })
	return r
}

// Impatient returns our store's profile with another deadline for settling, for
// tests that wait for a fault.
func Impatient(deadline time.Duration) []*profile.Profile {
	p := profile.Default()
	p.Settle.Deadline = deadline
	return []*profile.Profile{p}
}

// Tasks lists the default backend's tasks for a selection.
func Tasks(t testing.TB, r *env.Env, selection api.Selection) []api.TaskSummary {
	t.Helper()
	var listed []api.TaskSummary
	for task, err := range api.EachTask(t.Context(), r.Targets[0].Backend, selection) {
		require.NoError(t, err)
		listed = append(listed, task)
	}
	return listed
}

// WithoutLevels makes a selection one of the thirteen kinds that have no levels.
func WithoutLevels(selection api.Selection) api.Selection {
	selection.Tiers = []string{"all"}
	for _, family := range tasks.Families() {
		if !family.HasLevels() {
			selection.Families = append(selection.Families, string(family))
		}
	}
	return selection
}

// Classic returns a request for a task in the classic shop, whose ids, coordinates and turns tests know.
func Classic(taskID string) rollout.Request {
	return rollout.Request{TaskID: taskID, Variation: api.Variation{UI: api.Classic}}
}

// Play runs one episode on the first worker, in the classic shop.
func Play(t testing.TB, r *env.Env, taskID string, newAgent rollout.NewAgent) trajectory.Metadata {
	t.Helper()
	meta, err := rollout.Play(t.Context(), r.Workers()[0], rollout.Job{Request: Classic(taskID), NewAgent: newAgent})
	require.NoError(t, err)
	return meta
}
