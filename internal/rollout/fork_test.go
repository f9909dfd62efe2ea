package rollout_test

import (
	"encoding/json"
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	"github.com/cartproof/cartproof/internal/testkit/forktest"
)

var forkCount = flag.Int("forks", 16, "how many forks to compare with their parents")

func TestForksStandWhereTheirParentsStood(t *testing.T) {
	forktest.Check(t, envtest.Start(t, env.Options{Out: t.TempDir()}), *forkCount)
}

func TestEpisodesReplayOnAnotherScreen(t *testing.T) {
	here := envtest.Start(t, env.Options{Out: t.TempDir()})
	there := envtest.Start(t, env.Options{SimSpec: phone.Spec{Width: 1080, Height: 2340, Cutout: 110}})
	for i, task := range envtest.Tasks(t, here, api.Selection{Split: api.TrainPool, N: len(tasks.Kinds())}) {
		parent := forktest.Play(t, here, task.ID, rollout.Options{Mode: []string{"dom", "cua"}[i%2], ScreenshotMaxSide: 200 * (i % 2), CoordSpace: "norm1000"}, uint64(i))
		difference, err := there.Workers()[0].Replay(t.Context(), parent)
		require.NoError(t, err)
		assert.Nil(t, difference, task.ID)
	}
}

func TestStoredSamplesCanBeForked(t *testing.T) {
	worker := envtest.Start(t, env.Options{}).Workers()[0]
	forks := 0
	for _, samples := range []string{"v1", "v1-kinds", "v2-compact"} {
		folders, err := trajectory.List("../../fixtures/formats/" + samples)
		require.NoError(t, err)
		for _, folder := range folders {
			parent, err := trajectory.Read(folder)
			require.NoError(t, err)
			step := max(len(parent.Steps)-2, 0)
			fork, err := worker.Reset(t.Context(), forktest.Request(t, parent, step, rollout.Options{}))
			if !assert.NoError(t, err, folder) {
				continue
			}
			forks++
			assert.Equal(t, parent.Steps[step].Observation.Instruction, fork.Reply().Observation.Instruction)
			assert.Equal(t, step, fork.Reply().Observation.Turn)
			fork.Abandon(t.Context(), fault.New(fault.Released, "tested"))
		}
	}
	assert.Greater(t, forks, 30)
}

func TestAMismatchIsAFault(t *testing.T) {
	e := envtest.Start(t, env.Options{Out: t.TempDir()})
	for name, spoil := range map[string]func(*trajectory.Step){
		"state":  func(s *trajectory.Step) { s.StateDigest = "other" },
		"screen": func(s *trajectory.Step) { s.ScreenDigest, s.Observation.Elements = "other", nil },
		"words":  func(s *trajectory.Step) { s.StateDigest, s.Observation.Elements[1].Text = "", "other" },
		"action": func(s *trajectory.Step) { s.Parsed = &action.Action{Type: action.Status, GoalStatus: action.Complete} },
		"turn":   func(s *trajectory.Step) { s.Observation.Turn++ },
	} {
		parent := forktest.Play(t, e, "vu-checkout-train-pool-0000", rollout.Options{}, 0)
		spoil(&parent.Steps[2])
		fork, err := e.Workers()[0].Reset(t.Context(), forktest.Request(t, parent, 3, rollout.Options{}))
		require.True(t, fault.Is(err, fault.ForkMismatch), "%s: %v", name, err)
		assert.Contains(t, err.Error(), "at step 2")
		stored, err := fork.Played()
		require.NoError(t, err)
		assert.Nil(t, stored.Metadata.TerminalReward)
		assert.Equal(t, fault.ForkMismatch, stored.Metadata.Fault.Code)
	}
}

func TestAConfirmationAndRefundsCarryOver(t *testing.T) {
	worker := envtest.Start(t, env.Options{}).Workers()[0]
	parent, err := worker.Reset(t.Context(), rollout.Request{TaskID: "vu-checkout-train-pool-0000"})
	require.NoError(t, err)
	take := func(a action.Action) rollout.Reply {
		reply, err := parent.Step(t.Context(), a.JSON())
		require.NoError(t, err)
		return reply
	}
	for ended := false; !ended; {
		hint, err := parent.Hint(t.Context())
		require.NoError(t, err)
		if a := *hint.Action; a.Type == action.InputText {
			take(action.Action{Type: action.Click, Index: a.Index})
			hint.Action.Index = nil
		}
		ended = take(*hint.Action).Done
	}
	played, err := parent.Played()
	require.NoError(t, err)
	require.Positive(t, played.Metadata.RefundedTurns)

	last := len(played.Steps) - 1
	fork, err := worker.Reset(t.Context(), forktest.Request(t, played, last-1, rollout.Options{}))
	require.NoError(t, err)
	assert.Equal(t, played.Metadata.RefundedTurns, fork.Metadata().RefundedTurns)
	assert.Equal(t, trajectory.Forked, fork.Metadata().Assistance())
	assert.False(t, fork.Metadata().Hinted)
	reply, err := fork.Step(t.Context(), played.Steps[last].Action)
	require.NoError(t, err)
	assert.Equal(t, new(1.0), reply.TerminalReward, "the confirmation and the order are in the prefix")
}

func TestStepsLeftInEveryDialect(t *testing.T) {
	worker := envtest.Start(t, env.Options{}).Workers()[0]
	for _, dialect := range action.Dialects() {
		request, err := rollout.Options{Dialect: string(dialect), Mode: "dom", StepsLeft: 2}.Request()
		require.NoError(t, err)
		request.TaskID = "vu-filter-add-train-pool-0001"
		episode, err := worker.Reset(t.Context(), request)
		require.NoError(t, err, dialect)
		assert.Positive(t, episode.Metadata().PrefixSteps)
		for left := 2; left > 0; left-- {
			hint, err := episode.Hint(t.Context())
			require.NoError(t, err)
			require.Equal(t, left, *hint.StepsToGo, dialect)
			text, _ := json.Marshal(hint.Text)
			_, err = episode.Step(t.Context(), text)
			require.NoError(t, err)
		}
		assert.Equal(t, new(1.0), episode.Metadata().TerminalReward, dialect)
	}
}
