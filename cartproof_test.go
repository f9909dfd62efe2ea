package cartproof_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

const someTask = "t4-train-pool-0000"

func start(t *testing.T, config cartproof.Config) *cartproof.Env {
	env, err := cartproof.Start(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, env.Close()) })
	return env
}

func faultCode(t *testing.T, err error) cartproof.FaultCode {
	t.Helper()
	fault, ok := errors.AsType[*cartproof.Fault](err)
	require.True(t, ok, "%v is no fault", err)
	return fault.Code
}

func TestACompactRecordHasItsActionsAndNoScreens(t *testing.T) {
	out := t.TempDir()
	env := start(t, cartproof.Config{Out: out, Record: "compact"})
	verdict, err := env.Run(t.Context(), someTask, cartproof.Options{Mode: "both"}, func(context.Context, cartproof.Observation) (cartproof.Action, error) {
		return cartproof.Complete, nil
	})
	require.NoError(t, err)
	dirs, err := filepath.Glob(filepath.Join(out, "2*"))
	require.NoError(t, err)
	stored, err := cartproof.ReadTrajectory(dirs[0])
	require.NoError(t, err)
	assert.True(t, stored.ScreensDropped)
	assert.Equal(t, verdict.Reward, stored.Verdict.Reward)
	assert.JSONEq(t, string(cartproof.Complete), string(stored.Steps[1].Action))
	assert.Empty(t, stored.Steps[1].Observation.Screenshot)
}

func TestMoreEpisodesThanDevicesTakeTurnsAndAreStoredAsPlayed(t *testing.T) {
	out := t.TempDir()
	env := start(t, cartproof.Config{Sim: 2, Out: out})
	script := []cartproof.Action{cartproof.Scroll("down"), cartproof.Wait, cartproof.Complete}
	var playing sync.WaitGroup
	for range 6 {
		playing.Go(func() {
			verdict, err := env.Run(t.Context(), someTask, cartproof.Options{Mode: "cua"}, func(_ context.Context, o cartproof.Observation) (cartproof.Action, error) {
				return script[o.Turn], nil
			})
			assert.NoError(t, err)
			assert.Equal(t, -1.0, verdict.Reward)
		})
	}
	playing.Wait()
	count := 0
	for stored, err := range cartproof.Trajectories(out) {
		require.NoError(t, err)
		count++
		assert.Equal(t, hybrid.Failure, stored.Verdict.Outcome)
		assert.NotEmpty(t, stored.Verdict.FailureCode)
		assert.Empty(t, stored.Steps[0].Action)
		assert.JSONEq(t, string(cartproof.Complete), string(stored.Steps[3].Action))
		assert.Equal(t, "image/png", http.DetectContentType(stored.Steps[1].Observation.Screenshot))
	}
	assert.Equal(t, 6, count)
}

func TestFaultsAreTypedAndFreeTheDevice(t *testing.T) {
	env := start(t, cartproof.Config{})
	_, err := env.Run(t.Context(), someTask, cartproof.Options{}, func(context.Context, cartproof.Observation) (cartproof.Action, error) { return "", io.EOF })
	assert.Equal(t, cartproof.AgentFailed, faultCode(t, err))
	assert.ErrorIs(t, err, io.EOF)

	episode, err := env.Reset(t.Context(), someTask, cartproof.Options{})
	require.NoError(t, err)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = env.Reset(ended, someTask, cartproof.Options{})
	require.ErrorIs(t, err, context.Canceled, "the one phone is taken")
	_, verdict, err := episode.Step(ended, cartproof.Complete)
	assert.Nil(t, verdict)
	assert.Equal(t, cartproof.Interrupted, faultCode(t, err))

	episode, err = env.Reset(t.Context(), someTask, cartproof.Options{})
	require.NoError(t, err)
	_, _, err = episode.Step(t.Context(), cartproof.Complete)
	require.NoError(t, err)
	_, _, err = episode.Step(t.Context(), cartproof.Complete)
	assert.ErrorIs(t, err, cartproof.ErrEnded)
}

func TestABadRequestIsNoFaultAndHoldsNoDevice(t *testing.T) {
	env := start(t, cartproof.Config{})
	for range 2 {
		_, err := env.Reset(t.Context(), "no-such-task", cartproof.Options{})
		assert.ErrorContains(t, err, "no-such-task")
		assert.NotErrorAs(t, err, new(*cartproof.Fault))
	}
	_, err := env.Reset(t.Context(), someTask, cartproof.Options{Mode: "vision"})
	assert.ErrorContains(t, err, "dom, cua, both")
}

func TestCloseVoidsWhatIsRunning(t *testing.T) {
	out := t.TempDir()
	env := start(t, cartproof.Config{Out: out})
	episode, err := env.Reset(t.Context(), someTask, cartproof.Options{})
	require.NoError(t, err)
	stored, err := cartproof.ReadTrajectory(filepath.Join(out, episode.ID()))
	require.NoError(t, err)
	assert.True(t, stored.Verdict == nil && stored.Fault == nil, "it is running")

	require.NoError(t, env.Close())
	_, _, err = episode.Step(t.Context(), cartproof.Wait)
	assert.Equal(t, cartproof.Released, faultCode(t, err))
	_, err = env.Reset(t.Context(), someTask, cartproof.Options{})
	assert.ErrorIs(t, err, cartproof.ErrClosed)
}

func TestEveryFaultCodeIsExported(t *testing.T) {
	source, err := os.ReadFile("verdict.go")
	require.NoError(t, err)
	assert.Equal(t, len(fault.Codes()), bytes.Count(source, []byte("= FaultCode(fault.")))
}

func TestAnObservationSaysWhetherTheActionWasInvalid(t *testing.T) {
	episode, err := start(t, cartproof.Config{}).Reset(t.Context(), someTask, cartproof.Options{})
	require.NoError(t, err)
	defer episode.Close()
	for _, a := range []cartproof.Action{"I would tap it.", cartproof.Wait} {
		shown, _, err := episode.Step(t.Context(), a)
		require.NoError(t, err)
		assert.Equal(t, a != cartproof.Wait, shown.InvalidAction, a)
	}
}
