package ledger

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

func taskOf(t testing.TB, setup shop.Setup) api.Task {
	spec, err := json.Marshal(setup)
	require.NoError(t, err)
	return api.Task{TaskSummary: api.TaskSummary{ID: "task"}, Spec: spec}
}

// readSetup returns a verdict that tells how many events it saw.
func readSetup(task api.Task) (c Task, err error) {
	c.Judge = func(s shop.Session) hybrid.Result {
		return hybrid.NewResult(strconv.Itoa(len(s.Events)), hybrid.TypeSuccessCriteria, hybrid.InProgress)
	}
	c.Reply = func(*catalog.Catalog, string) api.TurnReply { return api.TurnReply{} }
	c.ConfirmationViolated = func(shop.Session) bool { return false }
	err = json.Unmarshal(task.Spec, &c.Setup)
	return c, err
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "ledger.db") }

func openAt(t testing.TB, path string, options Options) *Ledger {
	options.Read = readSetup
	l, err := Open(t.Context(), path, options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, l.Close()) })
	return l
}

func begin(t testing.TB, l *Ledger, sid string) (token string) {
	token, err := l.Begin(sid, taskOf(t, shop.Setup{}))
	require.NoError(t, err)
	return token
}

func operate(t testing.TB, l *Ledger, token, id, op, text string) wire.Reply {
	reply, err := l.Operate(token, wire.Request{ID: id, Op: op, Text: text})
	require.NoError(t, err)
	return reply
}

func stateOf(t testing.TB, l *Ledger, sid string) (state api.BackendState) {
	data, err := l.State(sid)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &state))
	return state
}
