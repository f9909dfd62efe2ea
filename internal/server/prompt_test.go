package server_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func TestAPromptCanBeShortenedAndAReplyOfSeveralActionsRepeated(t *testing.T) {
	s := withPhones(t, 1)
	started := s.Reset(checkout(servertest.Object{"dialect": "ui-tars-1.0", "mode": "dom"}))
	const waitTwice = `"Action: wait()\n\nwait()"`
	first := stepAt(s.Client, started.EpisodeID, 0, waitTwice)
	assert.Contains(t, string(first.Body), `"turn":2`)
	assert.JSONEq(t, string(first.Body), string(stepAt(s.Client, started.EpisodeID, 0, waitTwice).Body))

	path := "/v1/episodes/" + started.EpisodeID + "/prompt"
	for query, messages := range map[string]int{"": 4, "?shorten=1": 4, "?shorten=2": 2, "?shorten=3": 0} {
		asked := servertest.Decode[server.Prompt](s.Call(http.MethodGet, path+query, nil))
		assert.Len(t, asked.Messages, messages, query)
	}
	stepAt(s.Client, started.EpisodeID, 2, `"Action: finished()"`)
	assert.Equal(t, http.StatusConflict, s.Call(http.MethodGet, path, nil).Status)
}

func TestOpenEnvTakesAModelsText(t *testing.T) {
	p := dialOpenEnv(t, withPhones(t, 1))
	p.reset(`{"family": "VU-CHECKOUT", "dialect": "autoglm", "mode": "dom"}`)
	for _, data := range []string{`{"message": "do(action=\"Wait\")", "metadata": {}}`, `{"action_type": "do(action=\"Wait\")"}`, `{"action_type": "wait"}`} {
		assert.Equal(t, false, p.step(data).Data.Metadata["invalid_action"], data)
	}
}
