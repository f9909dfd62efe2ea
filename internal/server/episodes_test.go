package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

const (
	wait     = `{"action_type": "wait"}`
	scroll   = `{"action_type": "scroll", "direction": "down"}`
	complete = `{"action_type": "status", "goal_status": "complete"}`

	get, post, remove = http.MethodGet, http.MethodPost, http.MethodDelete
)

func withPhones(t testing.TB, n int) *servertest.Server {
	return servertest.Start(t, server.Options{Env: env.Options{Sim: n}})
}

func checkout(more servertest.Object) servertest.Object {
	request := servertest.Object{"family": "VU-CHECKOUT", "seed": 1}
	for name, value := range more {
		request[name] = value
	}
	return request
}

func stepAt(c servertest.Client, id string, turn int, action string) servertest.Response {
	return c.Call(post, "/v1/episodes/"+id+"/steps", servertest.Object{"action": json.RawMessage(action), "turn": turn})
}

func TestAnEpisodeFromResetToReward(t *testing.T) {
	s := withPhones(t, 1)
	started := s.Reset(checkout(nil))
	assert.Equal(t, "running", s.Status(started.EpisodeID).Status)

	var fields servertest.Object
	require.NoError(t, json.Unmarshal(s.TryStep(started.EpisodeID, scroll).Body, &fields))
	assert.Subset(t, fields, servertest.Object{"done": false, "truncated": false, "terminal_reward": nil, "score": nil, "progress": nil, "outcome": nil})
	last := s.Step(started.EpisodeID, complete)
	assert.True(t, last.Done)
	assert.Equal(t, new(-1.0), last.TerminalReward)

	status := s.Status(started.EpisodeID)
	assert.Equal(t, []any{"done", last.Verdict, last.Verifiers}, []any{status.Status, status.Verdict, status.Verifiers})
	s.TryStep(started.EpisodeID, wait).Refused(http.StatusConflict, server.CodeEnded)
	state := servertest.Decode[api.BackendState](s.Call(get, "/api/verify/"+started.EpisodeID, nil))
	assert.Equal(t, hybrid.Fail, state.Verifiers[0].Status)

	again := s.Reset(checkout(servertest.Object{"wait_s": 0}))
	assert.Equal(t, started.StartStateHash, again.StartStateHash, "the phone is free at done, and the seed names the task")
}

func TestARepeatedStepActsOnce(t *testing.T) {
	s := withPhones(t, 1)
	id := s.Reset(checkout(servertest.Object{"mode": "both"})).EpisodeID
	replies := make([]servertest.Response, 4)
	var racing sync.WaitGroup
	for i := range replies {
		racing.Go(func() { replies[i] = stepAt(s.Client, id, 0, scroll) })
	}
	racing.Wait()
	last := stepAt(s.Client, id, 1, complete)
	assert.Equal(t, 2, s.Status(id).Steps)

	s.Stop()
	restarted := servertest.Start(t, server.Options{Env: env.Options{Out: s.Out}})
	replies = append(replies, stepAt(restarted.Client, id, 0, `{"direction":"down","action_type":"scroll"}`))
	for _, reply := range replies {
		assert.True(t, reply.Status == http.StatusOK && bytes.Equal(replies[0].Body, reply.Body), "%.300s", reply.Body)
	}
	assert.Equal(t, string(last.Body), string(stepAt(restarted.Client, id, 1, complete).Body))
	stepAt(restarted.Client, id, 0, wait).Refused(http.StatusConflict, server.CodeConflict)
	stepAt(restarted.Client, restarted.Reset(checkout(nil)).EpisodeID, 1, wait).Refused(http.StatusConflict, server.CodeConflict)
}

func TestARepeatedResetGetsTheSameEpisodes(t *testing.T) {
	s := withPhones(t, 2)
	request := servertest.Object{"tier": "all", "n": 2, "request_id": "r1", "owner": "a"}
	replies := make([]servertest.Response, 3)
	var racing sync.WaitGroup
	for i := range replies {
		racing.Go(func() { replies[i] = s.Call(post, "/v1/groups", request) })
	}
	racing.Wait()
	group := servertest.Decode[server.Group](replies[0]).Episodes
	require.Len(t, group, 2)
	assert.Equal(t, group[0].Observation, group[1].Observation)
	assert.NotEmpty(t, group[0].GroupID)
	s.Step(group[0].EpisodeID, scroll)
	for _, reply := range append(replies, s.Call(post, "/v1/groups", request)) {
		assert.Equal(t, string(replies[0].Body), string(reply.Body))
	}
	request["mode"] = "cua"
	s.Call(post, "/v1/groups", request).Refused(http.StatusConflict, server.CodeConflict)
}

func TestAnAgentsBadActionIsNeverAnError(t *testing.T) {
	s := withPhones(t, 1)
	id := s.Reset(checkout(nil)).EpisodeID
	for _, bad := range []string{
		`null`, `7`, `"tap the button"`, `{"action_type": "click", "index": 1e999}`, `{"action_typ": "wait"}`,
		strings.Repeat("[", 5000) + strings.Repeat("]", 5000), `"` + strings.Repeat("é", action.MaxSize) + `"`,
	} {
		turn := s.Status(id).Observation.Turn
		first := stepAt(s.Client, id, turn, bad)
		assert.Contains(t, servertest.Decode[rollout.Reply](first).Observation.Message, "Invalid action")
		assert.Contains(t, string(first.Body), `"invalid_action":true`)
		assert.Equal(t, string(first.Body), string(stepAt(s.Client, id, turn, bad).Body))
	}
	assert.Contains(t, string(stepAt(s.Client, id, s.Status(id).Observation.Turn, scroll).Body), `"invalid_action":false`)
}

func TestScreenshotsAndCoordinates(t *testing.T) {
	s := withPhones(t, 1)
	started := s.Reset(checkout(servertest.Object{"ui": "classic", "mode": "both", "screenshot_format": "jpeg", "screenshot_max_side": 800}))
	config, format, err := image.DecodeConfig(bytes.NewReader(started.Observation.Screenshot))
	require.NoError(t, err)
	assert.Equal(t, []any{"jpeg", 360, 800}, []any{format, config.Width, config.Height})
	assert.Equal(t, action.Size{Width: 360, Height: 800}, started.Observation.Screen, "pixels are the picture's")

	x, y := started.Observation.Elements[0].Bounds.Center()
	call := fmt.Sprintf(`<tool_call>{"name": "mobile_use", "arguments": {"action": "click", "coordinate": [%d, %d]}}</tool_call>`, x, y)
	path := "/v1/episodes/" + started.EpisodeID
	reply := servertest.Decode[rollout.Reply](s.Call(post, path+"/steps?omit_screenshot=true", servertest.Object{"action": call}))
	assert.Contains(t, reply.Observation.Text, "focused", "the tap opened the search")
	assert.Empty(t, reply.Observation.Screenshot)

	latest, first := s.Call(get, path+"/screenshot", nil), s.Call(get, path+"/screenshot?turn=0", nil)
	assert.Equal(t, "image/jpeg", latest.Header.Get("Content-Type"))
	assert.True(t, bytes.Equal(first.Body, started.Observation.Screenshot) && !bytes.Equal(first.Body, latest.Body))
	s.Call(get, path+"/screenshot?turn=2", nil).Refused(http.StatusNotFound, server.CodeNotFound)

	s.Call(remove, path, nil)
	blind := s.Reset(checkout(servertest.Object{"mode": "cua", "coord_space": "norm1000"})).Observation
	assert.Equal(t, action.Size{Width: 1000, Height: 1000}, blind.Screen)
	assert.Empty(t, blind.Elements)
	assert.Empty(t, blind.Text)
}

func TestErrorsNameTheField(t *testing.T) {
	s := withPhones(t, 1)
	for want, request := range map[string]servertest.Object{
		"famly":       {"famly": "x"},
		"no family":   {"family": "x"},
		"max_turns":   {"max_turns": 5000},
		"seed":        {"seed": "one"},
		"coord_space": {"coord_space": "inches"},
		"env_id":      {"env_id": "other"},
		"task_id":     {"task_id": "a", "tier": "t1"},
		"labels.a":    {"labels": servertest.Object{"a": strings.Repeat("x", 300)}},
		"browsers":    {"frontend": "browser"},
	} {
		refusal := s.Call(post, "/v1/episodes", request).Refused(http.StatusUnprocessableEntity, server.CodeInvalid)
		assert.Contains(t, refusal.Message, want)
		assert.False(t, refusal.Fault)
	}
	s.Call(post, "/v1/groups", servertest.Object{"n": 2}).Refused(http.StatusUnprocessableEntity, server.CodeInvalid)
	s.Call(post, "/v1/episodes", servertest.Object{"task_id": "none"}).Refused(http.StatusNotFound, server.CodeNotFound)
	s.Call(post, "/v1/episodes", strings.Repeat(" ", server.MaxBody+1)).Refused(http.StatusRequestEntityTooLarge, server.CodeInvalid)
	s.Call(get, "/v1/episodes/..%2F..%2Fetc", nil).Refused(http.StatusNotFound, server.CodeNotFound)
	s.Call(remove, "/v1/episodes", nil).Refused(http.StatusUnprocessableEntity, server.CodeInvalid)
	s.Call(get, "/v2", nil).Refused(http.StatusNotFound, server.CodeNotFound)

	id := s.Reset(servertest.Object{"wait_s": 0}).EpisodeID
	for body, want := range map[string]string{`{}`: "action", `{"action": {}, "trun": 0}`: "trun", `{"action": {}, "turn": -1}`: "turn"} {
		assert.Contains(t, s.Call(post, "/v1/episodes/"+id+"/steps", body).Refused(http.StatusUnprocessableEntity, server.CodeInvalid).Message, want)
	}
	assert.Zero(t, s.Status(id).Steps, "a refused call uses no turn")
}

func TestOnlyTheProbesAreServedWithoutTheKey(t *testing.T) {
	s := withPhones(t, 1)
	id := s.Reset(checkout(nil)).EpisodeID
	for _, key := range []string{"", "wrong", servertest.Key + "x"} {
		stranger := servertest.NewClient(t, s.Base, key)
		for _, path := range []string{"/v1/tasks", "/v1/devices", "/v1/stream", "/openapi.json", "/api/verify/" + id, "/v1/episodes/" + id, "/health/../v1/tasks"} {
			stranger.Call(get, path, nil).Refused(http.StatusUnauthorized, server.CodeUnauthorized)
		}
		assert.Equal(t, "healthy", servertest.Decode[server.Health](stranger.Call(get, "/health", nil)).Status)
		assert.Equal(t, "ready", servertest.Decode[server.Health](stranger.Call(get, "/ready", nil)).Status)
	}
	assert.Len(t, servertest.Decode[api.TaskList](s.Call(get, "/v1/tasks?tier=t1,t2&n=3", nil)).Tasks, 3)
}
