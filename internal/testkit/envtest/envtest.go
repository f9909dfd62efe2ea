// Package rigtest starts a rig for one test, and plays episodes on it.
package rigtest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/eval"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Start starts a rig that is closed with the test. Unless the options name
// devices or browsers, it has at least one simulated phone.
func Start(t testing.TB, options rig.Options) *rig.Rig {
	t.Helper()
	if len(options.Devices) == 0 && options.Browsers == 0 {
		options.Sim = max(options.Sim, 1)
	}
	r, err := rig.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Close(t.Context())) })
	return r
}

// Impatient gives our store's profile with another deadline for settling, for
// tests that wait for a fault.
func Impatient(deadline time.Duration) []*profile.Profile {
	p := profile.Default()
	p.Settle.Deadline = deadline
	return []*profile.Profile{p}
}

// Tasks lists the default backend's tasks for a selection.
func Tasks(t testing.TB, r *rig.Rig, selection api.Selection) []api.TaskSummary {
	t.Helper()
	var tasks []api.TaskSummary
	for task, err := range r.Worlds[0].Backend.EachTask(t.Context(), selection) {
		require.NoError(t, err)
		tasks = append(tasks, task)
	}
	return tasks
}

// Play runs one episode in the rig's first environment.
func Play(t testing.TB, r *rig.Rig, taskID string, newAgent runner.NewAgent) trajectory.Metadata {
	t.Helper()
	meta, err := runner.Play(t.Context(), r.Envs()[0], runner.Job{Request: rollout.Request{TaskID: taskID}, NewAgent: newAgent})
	require.NoError(t, err)
	return meta
}
