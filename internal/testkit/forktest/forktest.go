// Package forktest plays erratic episodes, and checks forks of them.
package forktest

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

const forksPerParent = 2

// Check makes n forks at random steps, in an environment that has a folder. Each must have its parent's
// observation, and earn its parent's verdict by the remaining actions. Every second one is a fork of a fork.
func Check(t *testing.T, e *env.Env, n int) {
	t.Helper()
	served := []rollout.Options{
		{Mode: "both"},
		{Mode: "cua", ScreenshotFormat: "jpeg", ScreenshotQuality: 60, ScreenshotMaxSide: 640},
		{Dialect: "ui-tars-1.5", ScreenshotMaxSide: 640},
		{Mode: "both", CoordSpace: "norm1000", Marks: true, ScreenshotMaxSide: 480, MaxTurns: 9},
	}
	rng, rewards := rand.New(rand.NewPCG(17, 1)), map[float64]int{}
	for i, task := range envtest.Tasks(t, e, api.Selection{Split: api.TrainPool, Seed: 17, N: (n + 1) / forksPerParent}) {
		parent := Play(t, e, task.ID, served[i%len(served)], uint64(i))
		for range forksPerParent {
			parent = checkFork(t, e, parent, rng.IntN(parent.Metadata.Steps))
			rewards[*parent.Metadata.TerminalReward]++
		}
	}
	t.Logf("forks by reward: %v", rewards)
	require.Positive(t, rewards[1])
}

func checkFork(t *testing.T, e *env.Env, parent *trajectory.Episode, step int) *trajectory.Episode {
	t.Helper()
	for parent.Steps[step+1].Continues {
		step--
	}
	fork, err := e.Workers()[0].Reset(t.Context(), Request(t, parent, step, rollout.Options{}))
	require.NoError(t, err, "%s at step %d", parent.Metadata.ID, step)
	want := *parent.Steps[step].Observation
	want.Screenshot, err = parent.Screenshot(step)
	require.NoError(t, err)
	got := *fork.Reply().Observation
	require.NotEmpty(t, got.Screenshot)
	require.JSONEq(t, asJSON(t, want), asJSON(t, got), "%s at step %d", parent.Metadata.ID, step)
	for _, was := range parent.Steps[step+1:] {
		if !was.Continues {
			_, err := fork.Step(t.Context(), was.Action)
			require.NoError(t, err)
		}
	}
	meta := fork.Metadata()
	require.Equal(t, parent.Metadata.Verdict, meta.Verdict)
	require.Equal(t, parent.Metadata.Shaping, meta.Shaping)
	require.Equal(t, step, meta.PrefixSteps)
	stored, err := fork.Played()
	require.NoError(t, err)
	return stored
}

// Request asks for a fork.
func Request(t testing.TB, parent *trajectory.Episode, step int, options rollout.Options) rollout.Request {
	t.Helper()
	options.From = &trajectory.From{EpisodeID: parent.Metadata.EpisodeID, Step: step}
	request, err := options.RequestIn(func(string) (*trajectory.Episode, error) { return parent, nil })
	require.NoError(t, err)
	return request
}

// Play plays a task of the train pool to its end: by the hints, but a fifth of the time at random.
func Play(t testing.TB, e *env.Env, taskID string, options rollout.Options, seed uint64) *trajectory.Episode {
	t.Helper()
	request, err := options.Request()
	require.NoError(t, err)
	request.TaskID = taskID
	episode, err := e.Workers()[0].Reset(t.Context(), request)
	require.NoError(t, err)
	for rng := rand.New(rand.NewPCG(seed, 2)); !episode.Ended(); {
		hint, err := episode.Hint(t.Context())
		require.NoError(t, err)
		reply := slip(rng, episode.Reply().Observation.Screen)
		if hint.Text != nil && rng.IntN(5) > 0 {
			reply = []byte(*hint.Text)
		}
		_, err = episode.Step(t.Context(), reply)
		require.NoError(t, err)
	}
	stored, err := episode.Played()
	require.NoError(t, err)
	return stored
}

func slip(rng *rand.Rand, screen action.Size) []byte {
	point := func() (x, y *float64) {
		return new(float64(rng.IntN(screen.Width))), new(float64(rng.IntN(screen.Height)))
	}
	tap, drag := action.Action{Type: action.Click}, action.Action{Type: action.Swipe}
	tap.X, tap.Y = point()
	drag.X, drag.Y = point()
	drag.X2, drag.Y2 = point()
	choices := []action.Action{
		tap, tap, tap, drag, {Type: action.Click, Index: new(rng.IntN(40))}, {Type: action.Scroll, Direction: action.Down},
		{Type: action.InputText, Text: new("blue"), PressEnter: new(false)}, {Type: action.KeyboardEnter},
		{Type: action.NavigateBack}, {Type: action.NavigateHome}, {Type: action.NeedsConfirmation}, {Type: "dance"},
	}
	return choices[rng.IntN(len(choices))].JSON()
}

func asJSON(t testing.TB, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}
