package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

func printed(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var out bytes.Buffer
	root := newRootCommand()
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(args)
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestAssistedRunsAreCountedApartAndReplayed(t *testing.T) {
	out := t.TempDir()
	must := func(args ...string) string {
		text, err := printed(t, args...)
		require.NoError(t, err, text)
		return text
	}
	run := []string{"run", "--out", out, "-n", "2"}
	must(append(run, "--split", "train-pool", "--family", "VU-CHECKOUT", "--ui", "classic")...)
	parents, err := trajectory.List(out)
	require.NoError(t, err)
	parent := filepath.Base(parents[0])

	text := must(append(run, "--from", parent+":3")...)
	assert.Contains(t, text, "success  none judged")
	assert.Contains(t, text, "assisted 2 with a prefix or a hint, left out of success; 2 of them earned +1")
	assert.Contains(t, must(append(run, "--from", parents[0]+":3", "--resume")...), "2 of 2 episodes have a reward")
	_, err = printed(t, append(run, "--from", parent+":2", "--resume")...)
	assert.ErrorContains(t, err, "agent.from")
	_, err = printed(t, append(run, "--from", parent+":2", "--tier", "t1")...)
	assert.ErrorContains(t, err, "bring their own task")
	_, err = printed(t, append(run, "--steps-left", "2")...)
	assert.ErrorContains(t, err, "evaluation")
	must(append(run, "--task", `{"task_id": "t4-train-pool-0001"}`, "--steps-left", "2")...)

	text = must("report", out)
	assert.Contains(t, text, "mixes 3 groups")
	assert.Equal(t, 2, bytes.Count([]byte(text), []byte("100.0%")), "only the first run has a success rate:\n%s", text)
	forks, err := trajectory.List(out)
	require.NoError(t, err)
	taught := must("export", forks[2])
	assert.Contains(t, taught, `"step":4,`)
	assert.NotContains(t, taught, `"step":3,`, "a prefix is not taught")
	assert.Contains(t, must("rescore", out), "6 the same")
	assert.Contains(t, must("replay", out, "--sim", "2"), "6 episodes: 6 the same")

	steps := filepath.Join(parents[0], trajectory.StepsFile)
	stored, err := os.ReadFile(steps)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(steps, bytes.Replace(stored, []byte(`"turn":2,`), []byte(`"turn":7,`), 1), 0o600))
	text, err = printed(t, "replay", parents[0])
	assert.Error(t, err)
	assert.Contains(t, text, "at step 2 the stored episode has 7 turns used, but the replay has 2 turns used")
}
