package rollout_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

var dialectLevel = flag.Int("dialect-level", 1, "the level at which the expert plays the families with levels in each dialect")

func requestFor(t testing.TB, options rollout.Options) rollout.Request {
	request, err := options.Request()
	require.NoError(t, err)
	return request
}

// The expert never looks at a screenshot, so only the first task has them. Mode dom has the same coordinates.
func TestTheExpertWinsEveryKindInEveryDialect(t *testing.T) {
	e := envtest.Start(t, env.Options{})
	for i, d := range action.Dialects()[1:] {
		kinds := map[string]bool{}
		for _, task := range slices.Concat(
			envtest.Tasks(t, e, envtest.WithoutLevels(api.Selection{Seed: int64(i + 1), N: 13})),
			envtest.Tasks(t, e, api.Selection{Level: *dialectLevel, Seed: int64(i + 1), N: 6}),
		) {
			options := rollout.Options{Dialect: string(d), Mode: "dom"}
			if len(kinds) == 0 {
				options.Mode = ""
			}
			kinds[task.Family+task.Tier] = true
			request := requestFor(t, options)
			request.TaskID = task.ID
			meta, err := rollout.Play(t.Context(), e.Workers()[0], rollout.Job{Request: request, NewAgent: rollout.Speaking(agents.Oracle)})
			require.NoError(t, err)
			require.Nil(t, meta.Fault, "%s on %s", d, task.ID)
			assert.Equal(t, 1.0, *meta.TerminalReward, "%s on %s: %s", d, task.ID, *meta.Outcome)
			assert.Zero(t, meta.Shaping.Format, "%s on %s", d, task.ID)
		}
		assert.Len(t, kinds, len(tasks.Kinds()))
	}
}

func TestADialectBringsDefaultsAndTheUsersOptionsWin(t *testing.T) {
	s := newStage(t, env.Options{})
	for want, options := range map[string]rollout.Options{
		"728x1596 728x1596":  {Dialect: "ui-tars-1.5"},
		"1000x1000 504x1120": {Dialect: "agentcpm"},
		"540x1200 540x1200":  {Dialect: "anthropic"},
		"pixels 720x1600":    {Dialect: "qwen3-vl", CoordSpace: "pixels"},
		"999x999 180x400":    {Dialect: "agentcpm", CoordSpace: "norm999", ScreenshotMaxSide: 400},
	} {
		s.reset(requestFor(t, options))
		picture, _, err := image.DecodeConfig(bytes.NewReader(s.episode.Reply().Observation.Screenshot))
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprintf("%s %dx%d", s.episode.Metadata().CoordSpace, picture.Width, picture.Height))
		assert.Equal(t, options.Dialect, s.stored().Metadata.Dialect.Name())
	}
	_, err := rollout.Options{Dialect: "uitars"}.Request()
	assert.ErrorContains(t, err, `dialect: "uitars" is not one of androidworld, qwen2.5-vl`)
}

func TestEachActionOfAReplyIsATurn(t *testing.T) {
	s := newStage(t, env.Options{})
	s.reset(requestFor(t, rollout.Options{Dialect: "ui-tars-1.0", Mode: "dom", MaxTurns: 5}))
	reply := s.step("Action: call_user()\n\nwait()\n\nclick(start_box='(5000,1)')\n\nwait()")
	assert.True(t, reply.InvalidAction)
	assert.Equal(t, 3, reply.Observation.Turn)
	assert.Regexp(t, `(?s)onfirm.*off the screen.*not performed \(actions left: 1\)`, reply.Observation.Message)
	assert.Len(t, s.episode.Chat().Messages(0), 4, "the screens between a reply's actions are not shown")

	reply = s.step("Action: wait()\n\nwait()\n\nwait()\n\nfinished()")
	assert.True(t, reply.Truncated, "a long reply buys no turn")
	var continues []bool
	for _, step := range s.stored().Steps[1:] {
		continues = append(continues, step.Continues)
	}
	assert.Equal(t, []bool{false, true, true, false, true, true}, continues)
}

func TestATapTiedToAConfirmationIsBoth(t *testing.T) {
	s := newStage(t, env.Options{})
	s.finish()
	steps := s.stored().Steps[1:]
	s.reset(requestFor(t, rollout.Options{Dialect: "autoglm", Mode: "dom", CoordSpace: "pixels"}))
	for i := 0; i < len(steps); i++ {
		reply := string(steps[i].Parsed.JSON())
		if steps[i].Parsed.Type == action.NeedsConfirmation {
			i++
			reply = fmt.Sprintf(`do(action="Tap", element=[%d,%d], message="Order?")`, steps[i].Gesture.At.X, steps[i].Gesture.At.Y)
		}
		s.step(reply)
	}
	stored := s.stored()
	assert.Equal(t, 1.0, *stored.Metadata.TerminalReward)
	assert.Len(t, stored.Steps[1:], len(steps))
	assert.True(t, slices.ContainsFunc(stored.Steps, func(step trajectory.Step) bool { return step.Continues }))
}
