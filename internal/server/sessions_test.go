package server_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func TestAnOutsidePlayerIsPaidFromVerify(t *testing.T) {
	s := servertest.Start(t, server.Options{})
	opened := s.Call("POST", "/v1/sessions", servertest.Object{"task_id": "t4-eval-0000"})
	session := servertest.Decode[server.PlaySession](opened)
	assert.NotContains(t, string(opened.Body), "task_spec")

	address, err := url.Parse(session.URL)
	require.NoError(t, err)
	page := servertest.NewClient(t, "http://"+address.Host+address.Path, address.Fragment)
	assert.Contains(t, string(page.Call("GET", "", nil).Body), "Cartproof Store")
	servertest.Decode[servertest.Object](page.Call("POST", "/operations", servertest.Object{"id": "1", "op": "go:orders"}))
	servertest.Decode[servertest.Object](page.Call("POST", "/turns", servertest.Object{"kind": "complete"}))

	servertest.Decode[api.Closed](s.Call("DELETE", "/v1/sessions/"+session.SID, nil))
	assert.Equal(t, hybrid.Fail, servertest.Decode[api.BackendState](s.Call("GET", "/api/verify/"+session.SID, nil)).Verifiers[0].Status)
	page.Call("POST", "/bootstrap", nil).Refused(http.StatusUnauthorized, "unauthorized")

	assert.Equal(t, http.StatusNotFound, s.Call("POST", "/v1/sessions", servertest.Object{"task_id": "nope"}).Status)
	s.Call("DELETE", "/v1/sessions/play-unknown", nil).Refused(http.StatusNotFound, server.CodeNotFound)
	episode := s.Reset(servertest.Object{"task_id": "t4-eval-0000"})
	s.Call("DELETE", "/v1/sessions/"+episode.EpisodeID, nil).Refused(http.StatusNotFound, server.CodeNotFound)
	assert.EqualValues(t, "evaluated", s.Step(episode.EpisodeID, `{"action_type": "wait"}`).DeviceDB)
}

func TestASessionIsFoundAgainAfterARestart(t *testing.T) {
	first := servertest.Start(t, server.Options{})
	open := func(s *servertest.Server, sid string) servertest.Response {
		return s.Call("POST", "/v1/sessions", servertest.Object{"task_id": "t4-eval-0000", "sid": sid})
	}
	before := servertest.Decode[server.PlaySession](open(first, ""))
	first.Stop()
	second := servertest.Start(t, server.Options{Env: env.Options{Out: first.Out}})
	address, err := url.Parse(servertest.Decode[server.PlaySession](open(second, before.SID)).URL)
	require.NoError(t, err)
	page := servertest.NewClient(t, "http://"+address.Host+address.Path, address.Fragment)
	assert.Equal(t, http.StatusOK, page.Call("POST", "/bootstrap", nil).Status)

	open(second, "play-unknown").Refused(http.StatusNotFound, server.CodeNotFound)
	episode := second.Reset(servertest.Object{"task_id": "t4-eval-0000"})
	open(second, episode.EpisodeID).Refused(http.StatusUnprocessableEntity, server.CodeInvalid)
	servertest.Decode[api.Closed](second.Call("DELETE", "/v1/sessions/"+before.SID, nil))
	open(second, before.SID).Refused(http.StatusNotFound, server.CodeNotFound)
}

func TestASessionKeepsItsInterfaceAndTakesQuestions(t *testing.T) {
	s := servertest.Start(t, server.Options{})
	open := func(ui, sid string) servertest.Response {
		return s.Call("POST", "/v1/sessions", servertest.Object{"task_id": "t4-eval-0000", "ui": ui, "sid": sid})
	}
	session := servertest.Decode[server.PlaySession](open("varied:7", ""))
	assert.Equal(t, session, servertest.Decode[server.PlaySession](open(session.UI, session.SID)))
	open("classic", session.SID).Refused(http.StatusNotFound, server.CodeNotFound)
	open("modern", "").Refused(http.StatusUnprocessableEntity, server.CodeInvalid)

	address, err := url.Parse(session.URL)
	require.NoError(t, err)
	page := servertest.NewClient(t, "http://"+address.Host+address.Path, address.Fragment)
	asked := page.Call("POST", "/turns", servertest.Object{"kind": "ask_user", "text": "Which color?"})
	assert.Contains(t, string(asked.Body), "all there is to know")
}
