package backend

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/hybrid"
)

// openLookup opens a t1 task whose route ends with that move.
func openLookup(t *testing.T, last expert.Move) (*episode, []expert.Step) {
	_, client := start(t, newConfig(t))
	list, err := client.Tasks(t.Context(), api.Selection{Tiers: []string{"t1"}, N: 100})
	require.NoError(t, err)
	for _, task := range list.Tasks {
		if e, route := open(t, client, task.ID); route[len(route)-1].Move == last {
			return e, route
		}
	}
	require.FailNow(t, "no task ends so")
	return nil, nil
}

func (e *episode) status() hybrid.Status {
	e.verify()
	return e.last().Verifiers[0].Status
}

func (e *episode) note(number int, text string) api.TurnReply {
	reply, err := e.client.NoteTurn(e.Context(), e.SID, api.Turn{Number: number, Kind: api.TurnComplete, Text: text})
	require.NoError(e, err)
	return reply
}

func TestARefusedAnswerUsesATurnAndDoesNotFinish(t *testing.T) {
	e, route := openLookup(t, expert.Finish)
	e.playRoute(route[:len(route)-1])
	used := e.play("/bootstrap", nil).Task.Turn

	first := e.note(used+1, "3 or 4")
	assert.True(t, first.Refused)
	assert.Contains(t, first.Message, "just the figure")
	assert.Equal(t, first, e.note(used+1, "3 or 4"))
	assert.Equal(t, hybrid.InProgress, e.status())

	assert.Zero(t, e.note(used+2, route[len(route)-1].Text))
	assert.Equal(t, hybrid.Pass, e.status())
}

func TestSayingThatItCannotBeDoneIsAClaim(t *testing.T) {
	e, route := openLookup(t, expert.GiveUp)
	e.playRoute(route[:len(route)-1])
	turn := e.play("/bootstrap", nil).Task.Turn + 1
	for range 2 {
		assert.Equal(t, api.TurnReply{Infeasible: true}, e.note(turn, "The store has no such product."))
	}
	assert.Equal(t, hybrid.Pass, e.status())
}

func TestThePageRefusesAnswersUntilTheLastCall(t *testing.T) {
	e, route := openLookup(t, expert.Finish)
	e.playRoute(route[:len(route)-1])
	unclear := api.Turn{Kind: api.TurnComplete, Text: strings.Repeat("<", 2000)}
	task := e.play("/bootstrap", nil).Task
	for task.Turn < task.MaxTurns {
		task = e.play("/turns", unclear).Task
		assert.False(t, task.Finished)
		assert.Contains(t, task.Message, "just the figure")
	}
	for range 2 {
		assert.True(t, e.play("/turns", unclear).Task.Finished)
	}
	status, _ := e.call(e.ticket(), "/play/turns", api.Turn{Number: task.MaxTurns + 2, Kind: api.TurnComplete, Text: route[len(route)-1].Text})
	assert.Equal(t, http.StatusConflict, status)
	assert.Equal(t, hybrid.InProgress, e.status())
}

func TestAStoredFinishThatWouldBeRefusedStaysFinishedAndIsUndecided(t *testing.T) {
	e, route := openLookup(t, expert.Finish)
	e.playRoute(route)
	closed, err := e.client.CloseSession(t.Context(), e.SID)
	require.NoError(t, err)
	said := `"text":"` + route[len(route)-1].Text + `"`
	require.Contains(t, string(closed.Evidence), said)

	states, err := Rescore(e.Task, json.RawMessage(strings.Replace(string(closed.Evidence), said, `"text":"3 or 4"`, 1)))
	require.NoError(t, err)
	last := states[len(states)-1]
	assert.Contains(t, string(last.State), `"finished":true`)
	assert.Equal(t, hybrid.InProgress, last.Verifiers[0].Status)
}
