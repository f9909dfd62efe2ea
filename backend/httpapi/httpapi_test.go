package httpapi

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

const (
	testKey  = "the-key"
	openBody = `{"sid":"s","task_id":"vu-checkout-eval-0000"}`
)

type store struct {
	private, storefront http.Handler
	session             api.Session
}

// newStore has the open session "s", whose verifier panics on the cart page.
func newStore(t *testing.T) store {
	l, err := ledger.Open(t.Context(), filepath.Join(t.TempDir(), "ledger.db"), ledger.Options{Read: func(api.Task) (ledger.Task, error) {
		return ledger.Task{ConfirmationViolated: func(shop.Session) bool { return false }, Judge: func(s shop.Session) hybrid.Result {
			if s.State.Page.Screen == shop.Cart {
				panic("a verifier's bug")
			}
			return hybrid.Result{}
		}}, nil
	}})
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	log := slog.New(slog.DiscardHandler)
	s := store{
		private:    Private{Key: testKey, Ledger: l, Tasks: library, Storefront: &net.TCPAddr{IP: net.IPv4zero, Port: 8471}, Log: log}.Handler(),
		storefront: Storefront(l, log),
	}
	opened := send(s.private, "POST /api/sessions", testKey, openBody)
	require.Equal(t, http.StatusOK, opened.Code, opened.Body)
	require.NoError(t, json.Unmarshal(opened.Body.Bytes(), &s.session))
	return s
}

func send(handler http.Handler, route, credential, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	request := httptest.NewRequest(method, "http://store.test:8472"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+credential)
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, request)
	return reply
}

func failure(t *testing.T, reply *httptest.ResponseRecorder, status int) api.ErrorDetail {
	t.Helper()
	require.Equal(t, status, reply.Code, reply.Body)
	var body api.ErrorBody
	require.NoError(t, json.Unmarshal(reply.Body.Bytes(), &body))
	return body.Error
}

func TestPrivateCallsNeedTheKeyAndAreNotOnTheStorefront(t *testing.T) {
	s := newStore(t)
	for _, route := range []string{"GET /api/tasks", "POST /api/sessions", "POST /api/sessions/s/turns", "GET /api/verify/s", "DELETE /api/sessions/s", "GET /other"} {
		for _, wrong := range []string{"", testKey[:3], testKey + "x", s.session.Token} {
			assert.Equal(t, "unauthorized", failure(t, send(s.private, route, wrong, openBody), http.StatusUnauthorized).Code)
		}
		assert.Equal(t, "not_found", failure(t, send(s.storefront, route, testKey, openBody), http.StatusNotFound).Code)
	}
	assert.Equal(t, http.StatusOK, send(s.private, "GET /health", "", "").Code)
	failure(t, send(Private{}.Handler(), "GET /api/tasks", "", ""), http.StatusUnauthorized)
}

func TestTheStorefrontNeedsAnOpenSessionsToken(t *testing.T) {
	s := newStore(t)
	bootstrap := "POST " + wire.BootstrapPath
	assert.Equal(t, http.StatusOK, send(s.storefront, bootstrap, s.session.Token, "").Code)
	assert.Equal(t, http.StatusOK, send(s.private, "DELETE /api/sessions/s", testKey, "").Code)
	for _, wrong := range []string{"", "s", testKey, s.session.Token} {
		failure(t, send(s.storefront, bootstrap, wrong, ""), http.StatusUnauthorized)
		failure(t, send(s.storefront, "POST "+wire.OperationsPath, wrong, `{"id":"a","op":"go:cart"}`), http.StatusUnauthorized)
	}
	assert.True(t, failure(t, send(s.private, "POST /api/sessions/s/turns", testKey, `{"turn":1,"kind":"wait"}`), http.StatusGone).Fault)
}

func TestAVerifiersPanicIsAFault(t *testing.T) {
	s := newStore(t)
	require.Equal(t, http.StatusOK, send(s.private, "GET /api/verify/s", testKey, "").Code)
	require.Equal(t, http.StatusOK, send(s.storefront, "POST "+wire.OperationsPath, s.session.Token, `{"id":"a","op":"go:cart"}`).Code)
	for range 2 {
		detail := failure(t, send(s.private, "GET /api/verify/s", testKey, ""), http.StatusInternalServerError)
		assert.Equal(t, api.ErrorDetail{Code: "internal", Message: "panic: a verifier's bug", Fault: true}, detail)
	}
	assert.Equal(t, http.StatusOK, send(s.private, "DELETE /api/sessions/s", testKey, "").Code)
}

type brokenCounter struct{ AppAPI }

func (brokenCounter) Bootstrap(string) (wire.Reply, error) {
	return wire.Reply{}, errors.New("the task_spec of a secret task")
}

func TestTheStorefrontKeepsItsFailuresToTheLog(t *testing.T) {
	var log strings.Builder
	reply := send(Storefront(brokenCounter{}, slog.New(slog.NewTextHandler(&log, nil))), "POST "+wire.BootstrapPath, "token", "")
	assert.NotContains(t, failure(t, reply, http.StatusInternalServerError).Message, "secret")
	assert.Contains(t, log.String(), "secret")
}

func TestBadRequestsAreNamed(t *testing.T) {
	s := newStore(t)
	const turns = "POST /api/sessions/s/turns"
	for _, c := range []struct {
		route, body string
		status      int
		want        string
	}{
		{"GET /api/tasks?famly=all", "", 400, `"famly" is not one of the parameters`},
		{"GET /api/tasks?n=ten", "", 400, "n must be a whole number"},
		{"GET /api/tasks?n=1001", "", 400, "from 0 to 1000"},
		{"GET /api/tasks?family=VU-NOPE", "", 400, "VU-CHECKOUT"},
		{"GET /api/tasks?split=test", "", 400, "held out"},
		{"POST /api/sessions", `{"task_id":"nope"}`, 404, "unknown task"},
		{"POST /api/sessions", `{"sid":"s","task_id":"vu-checkout-eval-0001"}`, 409, "choose a new one"},
		{"POST /api/sessions", ``, 400, "JSON object"},
		{turns, `{"turn":1,"kind":"complete","answer":"$5"}`, 400, `unknown field "answer"`},
		{turns, `{"turn":1,"kind":"wait"}{}`, 400, "goes on after"},
		{turns, `{"turn":1,"kind":"nap"}`, 400, "needs_confirmation"},
		{turns, `{"turn":2,"kind":"wait"}`, 409, "the next turn is 1"},
		{turns, `{"text":"` + strings.Repeat("x", MaxPrivateBody) + `"}`, 413, "larger than 1048576 bytes"},
		{"GET /api/verify/nobody", "", 404, "no such session"},
	} {
		assert.Contains(t, failure(t, send(s.private, c.route, testKey, c.body), c.status).Message, c.want)
	}
	assert.Equal(t, http.StatusOK, send(s.private, turns, testKey, `{"turn":1,"kind":"wait"}`).Code, "bad requests used no turn")
}

// An app sends again for ever after any other status, so no typing may earn one.
func TestTheLongestFieldFitsTheStorefrontsLimit(t *testing.T) {
	s := newStore(t)
	operate := func(characters int) *httptest.ResponseRecorder {
		text := strings.Repeat(`\u20ac`, characters)
		return send(s.storefront, "POST "+wire.OperationsPath, s.session.Token, `{"id":"a","op":"recall:`+text+`","text":"`+text+`"}`)
	}
	failure(t, operate(MaxStorefrontBody), http.StatusRequestEntityTooLarge)
	assert.Equal(t, http.StatusOK, operate(wire.MaxFieldLength).Code)
}

func TestListingAndOpening(t *testing.T) {
	s := newStore(t)
	assert.Equal(t, "http://store.test:8471", s.session.Storefront)
	var list api.TaskList
	require.NoError(t, json.Unmarshal(send(s.private, "GET /api/tasks?tier=t1,+t2&tier=t3", testKey, "").Body.Bytes(), &list))
	assert.Equal(t, []int{defaultPage, 300}, []int{len(list.Tasks), list.Total})

	var unnamed api.Session
	require.NoError(t, json.Unmarshal(send(s.private, "POST /api/sessions", testKey, `{"task_id":"`+list.Tasks[0].ID+`"}`).Body.Bytes(), &unnamed))
	assert.Equal(t, list.Tasks[0], unnamed.Task.TaskSummary)
	assert.Equal(t, http.StatusOK, send(s.private, "GET /api/verify/"+unnamed.SID, testKey, "").Code)
}

func TestRepliesAreWhatTheStandardEncoderWouldWrite(t *testing.T) {
	s := newStore(t)
	const text = "<b>\"caf\u00e9\" & \\ \u2028 \U0001F600"
	var body string
	for i, request := range []wire.Request{{Op: "go:search"}, {Op: shop.Op{Verb: shop.Submit}.String(), Text: text}} {
		request.ID = strconv.Itoa(i)
		sent, err := json.Marshal(request)
		require.NoError(t, err)
		body = send(s.storefront, "POST "+wire.OperationsPath, s.session.Token, string(sent)).Body.String()
		var reply wire.Reply
		require.NoError(t, json.Unmarshal([]byte(body), &reply))
		require.False(t, reply.Refused)
		standard, err := json.Marshal(reply)
		require.NoError(t, err)
		assert.Equal(t, string(standard), body)
	}
	assert.Contains(t, body, "\U0001F600")
}
