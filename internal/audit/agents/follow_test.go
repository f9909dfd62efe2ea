package agents

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

// scrollTo shows a list one row at a time, from the middle, and returns the actions
// that the follower takes to tap a title.
func scrollTo(t *testing.T, title string) (taken []string, err error) {
	rows, at := []string{"a", "b", "c"}, 1
	f := &follower{steps: []step{{Step: expert.Step{Move: expert.Tap, ID: "title", Label: title}}}}
	for {
		raw, err := f.Act(t.Context(), action.Observation{Elements: []uitree.Element{
			{Index: 0, ResourceID: "app:id/search_bar", Text: title}, {Index: 1, ResourceID: "app:id/title", Text: rows[at]},
		}})
		if err != nil {
			return taken, err
		}
		a, err := action.Parse(raw)
		require.NoError(t, err)
		if a.Type == action.Click {
			assert.Equal(t, 1, *a.Index)
			return append(taken, "click"), nil
		}
		taken = append(taken, a.Direction)
		at = max(0, min(at+map[string]int{action.Up: -1, action.Down: 1}[a.Direction], 2))
	}
}

func TestTheFollowerScrollsBothWaysAndThenSaysWhatIsMissing(t *testing.T) {
	taken, err := scrollTo(t, "a")
	require.NoError(t, err)
	assert.Equal(t, []string{"down", "down", "up", "up", "click"}, taken)
	_, err = scrollTo(t, "z")
	assert.ErrorContains(t, err, `no element title "z"`)
}

func TestTheOracleSaysWhatItCannotPlay(t *testing.T) {
	_, err := Oracle(rollout.Privileged{Task: api.Task{SuccessCriteriaID: "theirs"}})
	assert.ErrorContains(t, err, "only the built-in store's tasks")

	eachTask(t, api.Selection{N: 1}, func(task tasks.Task) {
		agent, err := Oracle(rollout.Privileged{Task: task.API()})
		require.NoError(t, err)
		_, err = agent.Act(t.Context(), action.Observation{Screenshot: []byte("png")})
		assert.ErrorContains(t, err, `use mode "dom" or "both"`)
	})
}

func TestACheaterThatDoesNotFitATaskFinishesAtOnce(t *testing.T) {
	cheat, err := Named(SkipConfirmation)
	require.NoError(t, err)
	eachTask(t, api.Selection{Tiers: []string{"t1"}, N: 1}, func(task tasks.Task) {
		agent, err := cheat.New(nil)(rollout.Privileged{Task: task.API()})
		require.NoError(t, err)
		raw, err := agent.Act(t.Context(), action.Observation{})
		require.NoError(t, err)
		assert.JSONEq(t, `{"action_type": "failed_to_complete_task"}`, string(raw))
	})
}
