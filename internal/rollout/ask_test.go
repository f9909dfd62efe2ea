package rollout_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

const askColor = `{"action_type": "ask_user", "text": "Which color?"}`

// editReplies changes the store's replies to the calls whose path has a suffix.
func editReplies[Reply any](s *stage, t *testing.T, suffix string, edit func(*Reply)) {
	s.interceptWith(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if !strings.HasSuffix(r.URL.Path, suffix) {
			store.ServeHTTP(w, r)
			return
		}
		var reply Reply
		recorder := httptest.NewRecorder()
		store.ServeHTTP(recorder, r)
		assert.NoError(t, json.Unmarshal(recorder.Body.Bytes(), &reply))
		edit(&reply)
		assert.NoError(t, json.NewEncoder(w).Encode(reply))
	})
}

func TestAQuestionUsesATurnAndIsAnsweredInEveryDialect(t *testing.T) {
	s := newStage(t, env.Options{})
	for _, d := range action.Dialects() {
		s.reset(rollout.Request{Dialect: d})
		text, _, err := s.episode.Say(action.Action{Type: action.AskUser, Text: new("Which color, red or blue?")})
		require.NoError(t, err, d)
		reply := s.step(text)
		assert.False(t, reply.InvalidAction, text)
		assert.Equal(t, 1, reply.Observation.Turn, text)
		assert.Contains(t, reply.Observation.Message, "my request says all there is to know", text)
	}
	s.reset(rollout.Request{})
	s.step(askColor)
	s.wantReward(1, hybrid.Success)
}

func TestABackendThatTakesNoQuestionsIsAskedToConfirm(t *testing.T) {
	s := newStage(t, env.Options{})
	editReplies(s, t, "/api/sessions", func(session *api.Session) { session.TakesQuestions = false })
	s.reset(rollout.Request{})
	assert.Contains(t, s.step(askColor).Observation.Message, "onfirm")
	assert.NotContains(t, s.step(askColor).Observation.Message, "all there is to know")
}

func TestATapThatIsTiedToADeclinedConfirmationIsNotPerformed(t *testing.T) {
	s := newStage(t, env.Options{})
	editReplies(s, t, "/turns", func(reply *api.TurnReply) { *reply = api.TurnReply{Declined: true, Message: "No."} })
	s.reset(rollout.Request{Dialect: "autoglm"})
	reply := s.step(`do(action="Tap", element=[500,500], message="Pay?")`)
	assert.False(t, reply.InvalidAction)
	assert.Equal(t, "No.\nThe rest of your reply was not performed (actions left: 1).", reply.Observation.Message)
	stored, err := trajectory.Read(s.out + "/" + s.episode.Metadata().EpisodeID)
	require.NoError(t, err)
	require.Len(t, stored.Steps, 2)
	assert.True(t, stored.Steps[1].Declined)

	fork, err := rollout.Options{From: &trajectory.From{Step: 1}}.RequestIn(func(string) (*trajectory.Episode, error) { return stored, nil })
	require.NoError(t, err)
	s.reset(fork)
	assert.Equal(t, reply.Observation.Message, s.episode.Reply().Observation.Message)
}
