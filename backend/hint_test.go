package backend

import (
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/hint"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/uitree"
)

func TestAHintChangesNothing(t *testing.T) {
	_, client := start(t, newConfig(t))
	e, route := open(t, client, "t1-train-pool-0001")
	live, err := client.Hint(t.Context(), e.SID, api.Screen{})
	require.NoError(t, err)
	assert.Equal(t, expert.Turns(route)+1, live.StepsToGo)
	_, err = client.Hint(t.Context(), e.SID, api.Screen{Elements: []uitree.Element{{Text: "another app"}}})
	assert.ErrorContains(t, err, "the screen is not the session's")
	e.verify()
	assert.Equal(t, e.states[0], e.last())

	closed, err := client.CloseSession(t.Context(), e.SID)
	require.NoError(t, err)
	assert.Contains(t, string(closed.Evidence), `"entries":[]`)
	offline, err := Hints(e.Task, closed.Evidence, []api.Screen{{}})
	require.NoError(t, err)
	require.Len(t, offline, 1)
	stepsToGo, err := offline[0].stepsToGo()
	require.NoError(t, err)
	assert.Equal(t, []any{live.Action, live.Reason, live.StepsToGo}, []any{offline[0].Action, offline[0].Reason, stepsToGo})
}

func TestHintsAreRefusedOnEvaluationTasksByTheirContent(t *testing.T) {
	_, client := start(t, newConfig(t))
	e, _ := open(t, client, "t1-eval-0001")
	_, err := client.Hint(t.Context(), e.SID, api.Screen{})
	refusal, _ := errors.AsType[*api.StatusError](err)
	require.NotNil(t, refusal)
	assert.Equal(t, []any{http.StatusUnprocessableEntity, api.CodeHintRefused, false}, []any{refusal.Status, refusal.Code, refusal.Fault})

	copied := e.Task
	copied.ID, copied.Split = "mine", tasks.FileSplit
	read, err := readTask(copied)
	require.NoError(t, err)
	_, err = read.Hint(shop.Session{}, api.Screen{})
	assert.ErrorIs(t, err, hint.ErrEvaluation)
}
