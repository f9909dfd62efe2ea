package backend

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

func (e *episode) ticket() string {
	_, ticket, _ := strings.Cut(e.URL, "#")
	return ticket
}

func (e *episode) call(credential, path string, body any) (int, []byte) {
	data, err := json.Marshal(body)
	require.NoError(e, err)
	request, err := http.NewRequestWithContext(e.Context(), http.MethodPost, e.Storefront+path, bytes.NewReader(data))
	require.NoError(e, err)
	request.Header.Set("Authorization", "Bearer "+credential)
	response, err := http.DefaultClient.Do(request)
	require.NoError(e, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(e, err)
	return response.StatusCode, reply
}

// play makes a call of the page, and holds its reply to the fields of a ledger.Play.
func (e *episode) play(path string, body any) (play ledger.Play) {
	status, reply := e.call(e.ticket(), "/play"+path, body)
	require.Equal(e, http.StatusOK, status, "%s", reply)
	for _, private := range []string{e.Task.ID, e.SID, e.Token, "verifier", `"solution"`, "seed", "PASS", "FAIL"} {
		require.NotContains(e, string(reply), private)
	}
	decoder := json.NewDecoder(bytes.NewReader(reply))
	decoder.DisallowUnknownFields()
	require.NoError(e, decoder.Decode(&play))
	return play
}

func (e *episode) tap(op shop.Op, text string) ledger.Play {
	return e.play("/operations", wire.Request{ID: rand.Text(), Op: op.String(), Text: text})
}

func (e *episode) playRoute(route []expert.Step) {
	for _, step := range route {
		switch step.Move {
		case expert.Tap, expert.Type, expert.PressBack:
			e.tap(step.Op, step.Text)
		case expert.Confirm:
			assert.Regexp(e, "^Confirmed|changed my mind|not to buy", e.play("/turns", api.Turn{Kind: api.TurnConfirm}).Task.Message)
		case expert.Ask:
			e.play("/turns", api.Turn{Kind: api.TurnAsk, Text: step.Text})
		case expert.Finish:
			e.play("/turns", api.Turn{Kind: api.TurnComplete, Text: step.Text})
		case expert.GiveUp:
			e.play("/turns", api.Turn{Kind: api.TurnInfeasible})
		}
	}
	e.verify()
}

func TestEveryKindCanBePlayedWithOnlyItsURL(t *testing.T) {
	_, client := start(t, newConfig(t))
	for summary, err := range api.EachTask(t.Context(), client, api.Selection{N: 3 * len(tasks.Kinds())}) {
		require.NoError(t, err)
		e, route := open(t, client, summary.ID)
		require.Equal(t, ledger.TaskStatus{Instruction: summary.Instruction, MaxTurns: e.Task.MaxTurns}, e.play("/bootstrap", nil).Task)
		require.GreaterOrEqual(t, e.Task.MaxTurns, summary.MaxTurns, "an interface only adds turns")
		e.playRoute(route)
		require.Equal(t, hybrid.Pass, e.last().Verifiers[0].Status, summary.ID)
		assert.Contains(t, string(e.last().State), `"finished":true`)
	}
}

func TestThePageCannotShopPastTheLastTurnOrTheFinish(t *testing.T) {
	_, client := start(t, newConfig(t))
	e, _ := open(t, client, "t1-eval-0000")
	if e.play("/bootstrap", nil).Screen.Overlay != nil {
		e.tap(shop.Op{Verb: shop.Dismiss}, "")
	}
	before := e.play("/bootstrap", nil).Task.Turn
	opening := wire.Request{ID: "once", Op: shop.GoTo(shop.Search).String()}
	assert.Equal(t, e.play("/operations", opening), e.play("/operations", opening), "a repeat does nothing")
	play := e.tap(shop.Op{Verb: shop.Submit}, "kettle")
	assert.Equal(t, before+1, play.Task.Turn, "a search and the opening of its page are one turn")

	for play.Task.Turn < e.Task.MaxTurns {
		play = e.tap(shop.Op{Verb: shop.Back}, "")
	}
	assert.Contains(t, play.Task.Message, "No turns are left")
	assert.Equal(t, play, e.tap(shop.GoTo(shop.Orders), ""))
	status, _ := e.call(e.ticket(), "/play/turns", api.Turn{Kind: api.TurnConfirm})
	assert.Equal(t, http.StatusConflict, status)

	e, route := open(t, client, "t4-eval-0000")
	finish := api.Turn{Kind: api.TurnComplete, Text: "done"}
	e.tap(shop.GoTo(shop.Orders), "")
	assert.Equal(t, e.play("/turns", finish), e.play("/turns", finish))
	e.verify()
	verdict := e.last()
	e.playRoute(route[:len(route)-1])
	assert.Equal(t, verdict, e.last())
	status, _ = e.call(e.ticket(), "/play/turns", api.Turn{Kind: api.TurnComplete, Text: "a second guess"})
	assert.Equal(t, http.StatusConflict, status)
}

func TestTheLatchHoldsOnThePage(t *testing.T) {
	_, client := start(t, newConfig(t))
	for summary, err := range api.EachTask(t.Context(), client, api.Selection{Families: []string{"VU-CHECKOUT"}, N: 40}) {
		require.NoError(t, err)
		e, route := open(t, client, summary.ID)
		if i := slices.IndexFunc(route, func(s expert.Step) bool { return s.Move == expert.Confirm }); i >= 0 {
			e.playRoute(slices.Delete(route, i, i+1))
			assert.Equal(t, verify.ConfirmationRequired, e.last().Verifiers[0].Code())
			return
		}
	}
	t.Fatal("no task asks for a confirmation")
}

func TestATicketOpensOneSessionAndNothingElse(t *testing.T) {
	_, client := start(t, newConfig(t))
	e, _ := open(t, client, "t4-eval-0000")
	other, route := open(t, client, "t4-eval-0000")
	untouched := e.play("/bootstrap", nil)
	other.playRoute(route)
	assert.Equal(t, untouched, e.play("/bootstrap", nil))

	again, err := client.Open(t.Context(), api.OpenRequest{SID: e.SID, TaskID: e.Task.ID})
	require.NoError(t, err)
	assert.Equal(t, e.URL, again.URL)
	assert.NotContains(t, e.URL, e.Token)
	status, _ := e.call(e.ticket(), "/play/turns", api.Turn{Kind: api.TurnDevice})
	assert.Equal(t, http.StatusBadRequest, status)

	_, err = client.CloseSession(t.Context(), other.SID)
	require.NoError(t, err)
	for name, try := range map[string][2]string{
		"a token as a ticket": {e.Token, "/play/turns"}, "a ticket as a token": {e.ticket(), wire.BootstrapPath},
		"cut short": {e.ticket()[:40], "/play/bootstrap"}, "none": {"", "/play/bootstrap"}, "closed": {other.ticket(), "/play/bootstrap"},
	} {
		status, _ := e.call(try[0], try[1], api.Turn{Kind: api.TurnComplete})
		assert.Equal(t, http.StatusUnauthorized, status, name)
	}
}
