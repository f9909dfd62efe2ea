package server_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

type frame struct {
	Type string
	Data struct {
		Observation, Metadata map[string]any
		Reward                *float64
		Done, Fault           bool
		Code, Message         string
		EpisodeID             string `json:"episode_id"`
		StepCount             int    `json:"step_count"`
	}
}

func (f frame) id() string { return f.Data.Metadata["episode_id"].(string) }

type peer struct {
	t *testing.T
	*websocket.Conn
}

func dialOpenEnv(t *testing.T, s *servertest.Server) peer {
	conn, response, err := websocket.DefaultDialer.DialContext(t.Context(), strings.Replace(s.Base, "http", "ws", 1)+"/ws", http.Header{"Authorization": {"Bearer " + s.Key}})
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetReadDeadline(time.Now().Add(servertest.Patience)))
	return peer{t, conn}
}

func (p peer) tell(text string) {
	require.NoError(p.t, p.WriteMessage(websocket.TextMessage, []byte(text)))
}

func (p peer) ask(text string) (answer frame) {
	p.tell(text)
	require.NoError(p.t, p.ReadJSON(&answer))
	return answer
}

func (p peer) reset(data string) frame { return p.ask(`{"type":"reset","data":` + data + `}`) }
func (p peer) step(data string) frame  { return p.ask(`{"type":"step","data":` + data + `}`) }

func TestRewardsOnceInTheKindAsked(t *testing.T) {
	p := dialOpenEnv(t, servertest.Start(t, server.Options{}))
	for reset, want := range map[string]float64{
		`{"family":"VU-SEARCH-ADD","seed":0}`:                     -1,
		`{"family":"VU-SEARCH-ADD","seed":0,"reward":"score"}`:    0,
		`{"family":"VU-SEARCH-ADD","seed":0,"reward":"progress"}`: 0,
		`{"task_id":"t4-eval-0000","seed":null}`:                  0,
		`{"task_id":"t4-eval-0000","reward":"hybrid"}`:            -1,
	} {
		first := p.reset(reset)
		assert.Nil(t, first.Data.Reward)
		assert.Nil(t, p.step(scroll).Data.Reward)
		last := p.step(complete)
		assert.True(t, last.Data.Done)
		assert.Equal(t, &want, last.Data.Reward, reset)
		assert.Equal(t, "failure", last.Data.Metadata["outcome"])
		assert.Equal(t, "EXECUTION_ERROR", p.step(complete).Data.Code, "a second finish gets no reward")
		state := p.ask(`{"type":"state"}`).Data
		assert.Equal(t, first.id(), state.EpisodeID)
		assert.Equal(t, 2, state.StepCount)
	}
}

func TestObservationFitsAPromptAndItsSchema(t *testing.T) {
	s := servertest.Start(t, server.Options{})
	schemas := servertest.Decode[map[string]struct{ Properties map[string]any }](s.Call(http.MethodGet, "/schema", nil))
	p := dialOpenEnv(t, s)
	shown := p.reset(`{"mode":"both","screenshot_max_side":64,"episode_id":"mine"}`)
	assert.Len(t, shown.Data.Observation, len(schemas["observation"].Properties))
	for name := range shown.Data.Observation {
		assert.Contains(t, schemas["observation"].Properties, name)
	}
	assert.NotEmpty(t, shown.Data.Metadata["screenshot"])
	assert.Equal(t, "mine", s.Status(shown.id()).Labels["openenv_episode_id"])
	assert.NotContains(t, p.reset(`{"elements":false}`).Data.Observation, "elements")
	assert.Equal(t, fault.Released, s.Status(shown.id()).Fault.Code, "a reset gives up the last episode")
}

func TestBadActionsAreInvalidActions(t *testing.T) {
	p := dialOpenEnv(t, servertest.Start(t, server.Options{}))
	p.reset(`{"family":"VU-CHECKOUT"}`)
	for _, action := range []string{`{}`, `null`, `7`, `{"action_type":"fly"}`, `{"action_type":["click"]}`, `{"action_type":"click","x":NaN,"y":-Infinity}`} {
		assert.Contains(t, p.step(action).Data.Observation["message"], "Invalid action", action)
	}
	assert.Contains(t, p.ask(`{"type":"step"}`).Data.Observation["message"], "Invalid action")
	prose, err := json.Marshal(map[string]string{"action_type": "I will look further. " + scroll})
	require.NoError(t, err)
	assert.Equal(t, "", p.step(string(prose)).Data.Observation["message"])
}

func TestBadFramesKeepTheSocket(t *testing.T) {
	p := dialOpenEnv(t, servertest.Start(t, server.Options{}))
	for text, code := range map[string]string{
		`{"type":"step","data":{`:                       "INVALID_JSON",
		`[]`:                                            "INVALID_JSON",
		`{"type":"mcp"}`:                                "UNKNOWN_TYPE",
		`{"type":"step","data":{}}`:                     "EXECUTION_ERROR",
		`{"type":"reset","data":7}`:                     "VALIDATION_ERROR",
		`{"type":"reset","data":{"famly":"x"}}`:         "VALIDATION_ERROR",
		`{"type":"reset","data":{"family":"x"}}`:        "VALIDATION_ERROR",
		`{"type":"reset","data":{"task_id":"x"}}`:       "VALIDATION_ERROR",
		`{"type":"reset","data":{"seed":-1}}`:           "VALIDATION_ERROR",
		`{"type":"reset","data":{"reward":"most"}}`:     "VALIDATION_ERROR",
		`{"type":"reset","data":{"request_id":"same"}}`: "VALIDATION_ERROR",
		`{"type":"reset","data":{"lease_ttl_s":1}}`:     "VALIDATION_ERROR",
	} {
		assert.Equal(t, code, p.ask(text).Data.Code, text)
	}
	assert.Equal(t, "observation", p.ask(`{"type":"reset"}`).Type)
}

func TestFaultIsAnErrorFrame(t *testing.T) {
	s := servertest.Start(t, server.Options{})
	p := dialOpenEnv(t, s)
	_, err := s.Fleet.Release(p.reset(`{}`).id())
	require.NoError(t, err)
	failed := p.step(complete)
	assert.Equal(t, "error", failed.Type)
	assert.True(t, failed.Data.Fault)
	assert.Contains(t, failed.Data.Message, "RELEASED")
	assert.Equal(t, "observation", p.reset(`{}`).Type)
}

func TestAFullServerClosesAndAClientThatLeavesFreesItsPlace(t *testing.T) {
	s := servertest.Start(t, server.Options{})
	holder, refused, queued := dialOpenEnv(t, s), dialOpenEnv(t, s), dialOpenEnv(t, s)
	holder.reset(`{}`)
	assert.Equal(t, "CAPACITY_REACHED", refused.reset(`{"wait_s":0}`).Data.Code)
	_, _, err := refused.ReadMessage()
	assert.True(t, websocket.IsCloseError(err, websocket.CloseTryAgainLater), err)

	queued.tell(`{"type":"reset","data":{"wait_s":3600}}`)
	servertest.Eventually(t, "it queues", func() bool { return s.Fleet.Waiting() == 1 })
	require.NoError(t, queued.Close())
	servertest.Eventually(t, "it leaves the queue", func() bool { return s.Fleet.Waiting() == 0 })

	holder.tell(`{"type":"close"}`)
	_, _, err = holder.ReadMessage()
	assert.True(t, websocket.IsCloseError(err, websocket.CloseNormalClosure), err)
	assert.Empty(t, s.Fleet.Live(nil))
}

func TestLeaseLivesAndDiesWithTheSocket(t *testing.T) {
	s := servertest.Start(t, server.Options{PingEvery: 500 * time.Millisecond})
	p := dialOpenEnv(t, s)
	id := p.reset(`{}`).id()
	first := *s.Status(id).LeaseExpiresAt
	servertest.Eventually(t, "the lease is renewed with no step", func() bool {
		p.ask(`{"type":"state"}`)
		return s.Status(id).LeaseExpiresAt.After(first)
	})
	// From here the client reads nothing and so answers no ping, as on a half-open connection.
	servertest.Eventually(t, "the phone is freed", func() bool { return len(s.Fleet.Live(nil)) == 0 })
	assert.Equal(t, fault.Released, s.Status(id).Fault.Code)
}

func TestKeyInTheBaseURL(t *testing.T) {
	var log bytes.Buffer
	s := servertest.Start(t, server.Options{Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	token := server.OpenEnvToken(s.Key)
	for _, c := range []struct {
		password, path string
		want           int
	}{
		{s.Key, "/schema", http.StatusOK}, {token, "/metadata", http.StatusOK}, {token, "/ws", http.StatusBadRequest},
		{"", "/schema", http.StatusUnauthorized}, {"wrong", "/ws", http.StatusUnauthorized},
		{token, "/v1/tasks", http.StatusUnauthorized}, {token, "/api/verify/x", http.StatusUnauthorized},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, strings.Replace(s.Base, "//", "//openenv:"+c.password+"@", 1)+c.path, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, c.want, response.StatusCode, c)
	}
	assert.Equal(t, http.StatusUnauthorized, servertest.NewClient(t, s.Base, token).Call(http.MethodGet, "/v1/tasks", nil).Status)
	s.Stop()
	assert.NotContains(t, log.String(), s.Key)
	assert.NotContains(t, log.String(), token)
}
