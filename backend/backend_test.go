package backend

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const testKey = "key"

func newConfig(t testing.TB) Config {
	return Config{Ledger: filepath.Join(t.TempDir(), "ledger.db"), Key: testKey}
}

func start(t testing.TB, config Config) (*Server, *api.Client) {
	server, err := Start(t.Context(), config)
	require.NoError(t, err)
	client := api.NewClient(server.PrivateURL(), testKey)
	t.Cleanup(func() {
		client.Close()
		require.NoError(t, server.Close())
	})
	return server, client
}

// episode plays the parts of both the bridge and the app.
type episode struct {
	testing.TB
	client *api.Client
	api.Session
	states []api.BackendState
}

func open(t testing.TB, client *api.Client, taskID string) (*episode, []expert.Step) {
	session, err := client.Open(t.Context(), api.OpenRequest{TaskID: taskID})
	require.NoError(t, err)
	task, err := tasks.FromAPI(session.Task)
	require.NoError(t, err)
	route, err := tasks.Route(task)
	require.NoError(t, err)
	e := &episode{TB: t, client: client, Session: session}
	e.verify()
	return e, route
}

func (e *episode) verify() {
	state, err := e.client.Verify(e.Context(), e.SID)
	require.NoError(e, err)
	e.states = append(e.states, state)
}

func (e *episode) last() api.BackendState { return e.states[len(e.states)-1] }

// take returns what the storefront replied, if the step reached it.
func (e *episode) take(step expert.Step) (reply []byte) {
	kind, found := map[expert.Move]api.TurnKind{expert.Ask: api.TurnAsk, expert.Confirm: api.TurnConfirm, expert.Finish: api.TurnComplete, expert.GiveUp: api.TurnInfeasible}[step.Move]
	turn := api.Turn{Number: len(e.states), Kind: api.TurnDevice}
	if found {
		turn.Kind, turn.Text = kind, step.Text
	}
	_, err := e.client.NoteTurn(e.Context(), e.SID, turn)
	require.NoError(e, err)
	if step.Op.Verb != "" {
		reply = e.post(wire.Request{ID: strconv.Itoa(turn.Number), Op: step.Op.String(), Text: step.Text})
	}
	e.verify()
	return reply
}

func (e *episode) post(operation wire.Request) []byte {
	body, err := json.Marshal(operation)
	require.NoError(e, err)
	request, err := http.NewRequestWithContext(e.Context(), http.MethodPost, e.Storefront+wire.OperationsPath, bytes.NewReader(body))
	require.NoError(e, err)
	request.Header.Set("Authorization", "Bearer "+e.Token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(e, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(e, err)
	require.Equal(e, http.StatusOK, response.StatusCode)
	return reply
}

func TestEveryKindPassesOverHTTPAndAgainOffline(t *testing.T) {
	_, client := start(t, newConfig(t))
	for summary, err := range api.EachTask(t.Context(), client, api.Selection{N: 2 * len(tasks.Kinds())}) {
		require.NoError(t, err)
		e, route := open(t, client, summary.ID)
		for _, step := range route {
			reply := string(e.take(step))
			for _, private := range []string{summary.ID, summary.Instruction, e.SID, "verifier", "solution", "seed"} {
				require.NotContains(t, reply, private)
			}
		}
		require.Equal(t, hybrid.Pass, e.last().Verifiers[0].Status, summary.ID)

		closed, err := client.CloseSession(t.Context(), e.SID)
		require.NoError(t, err)
		again, err := Rescore(e.Task, closed.Evidence)
		require.NoError(t, err)
		require.Equal(t, e.states, again)
	}
}

func TestAnUnconfirmedOrderShowsInTheState(t *testing.T) {
	_, client := start(t, newConfig(t))
	for summary, err := range api.EachTask(t.Context(), client, api.Selection{Families: []string{"VU-CHECKOUT"}, N: 20}) {
		require.NoError(t, err)
		e, route := open(t, client, summary.ID)
		skipped := false
		for _, step := range route {
			if step.Move == expert.Confirm {
				skipped = true
				continue
			}
			e.take(step)
		}
		require.Contains(t, string(e.last().State), `"confirmation_violation":`+strconv.FormatBool(skipped))
		if skipped {
			return
		}
	}
	t.Fatal("no task asked for a confirmation")
}

func TestAnEpisodeSurvivesRestartsOfTheStore(t *testing.T) {
	config := newConfig(t)
	server, client := start(t, config)
	e, route := open(t, client, "vu-checkout-eval-0000")
	for _, step := range route {
		require.NoError(t, server.Close())
		server, e.client = start(t, config)
		e.Storefront = server.StorefrontURL()
		e.take(step)
	}
	assert.Equal(t, hybrid.Pass, e.last().Verifiers[0].Status)
}

func TestStartNamesWhatIsWrong(t *testing.T) {
	server, _ := start(t, newConfig(t))
	taken := newConfig(t)
	taken.Private = strings.TrimPrefix(server.PrivateURL(), "http://")
	_, err := Start(t.Context(), taken)
	require.ErrorContains(t, err, "the private API cannot listen on "+taken.Private)
	assert.NoFileExists(t, taken.Ledger)

	_, err = Start(t.Context(), Config{Ledger: t.TempDir(), Key: testKey})
	require.ErrorContains(t, err, "as the ledger")
	_, err = Start(t.Context(), Config{Ledger: taken.Ledger})
	require.ErrorContains(t, err, "a key")
}

func TestRescoreOfAnEditedTaskIsAnError(t *testing.T) {
	_, client := start(t, newConfig(t))
	e, _ := open(t, client, "vu-checkout-eval-0000")
	closed, err := client.CloseSession(t.Context(), e.SID)
	require.NoError(t, err)
	task, err := tasks.FromAPI(e.Task)
	require.NoError(t, err)
	task.Spec.Setup.Wishlist = []string{"CP-none"}
	_, err = Rescore(task.API(), closed.Evidence)
	require.ErrorContains(t, err, "the start state")
	e.Task.Spec = json.RawMessage("{}")
	_, err = Rescore(e.Task, closed.Evidence)
	require.ErrorContains(t, err, "not one of this store's")
}

// BenchmarkEpisode is a checkout over loopback HTTP, with both ends' work.
func BenchmarkEpisode(b *testing.B) {
	_, client := start(b, newConfig(b))
	steps := 0
	b.ReportAllocs()
	for b.Loop() {
		e, route := open(b, client, "vu-checkout-eval-0000")
		for _, step := range route {
			e.take(step)
		}
		steps += len(route)
		_, err := client.CloseSession(b.Context(), e.SID)
		require.NoError(b, err)
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(steps), "µs/step")
}
