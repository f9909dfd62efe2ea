package rollout_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

const unclear = `{"action_type": "answer", "text": "It is out of stock."}`

func TestARefusedFinishIsAnInvalidActionAndTheLastTruncates(t *testing.T) {
	s := newStage(t, env.Options{})
	shown := s.step(unclear).Observation
	assert.Equal(t, 1, shown.Turn)
	assert.Contains(t, shown.Message, "Invalid action: the text leaves it unclear")
	assert.Equal(t, api.TurnComplete, s.wantReward(1, hybrid.Success).Claim)

	s.reset(rollout.Request{MaxTurns: 1})
	s.step(unclear)
	assert.True(t, s.step(unclear).Truncated)
	assert.Empty(t, s.wantReward(0, hybrid.Truncated).Claim)
}

func TestWordsThatGiveUpAreRecordedAsThatClaim(t *testing.T) {
	s := newStage(t, env.Options{})
	assert.NoError(t, s.advance())
	s.step(`{"action_type": "answer", "text": "This cannot be done."}`)
	assert.Equal(t, api.TurnInfeasible, s.wantReward(-1, hybrid.Failure).Claim)
}

func TestARefusedActionIsNotPerformed(t *testing.T) {
	s := newStage(t, env.Options{})
	s.interceptWith(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/turns") {
			store.ServeHTTP(w, r)
			return
		}
		store.ServeHTTP(httptest.NewRecorder(), r)
		assert.NoError(t, json.NewEncoder(w).Encode(api.TurnReply{Refused: true, Message: "not now"}))
	})
	assert.Equal(t, "Invalid action: not now", s.step(goHome).Observation.Message)
	stored, err := trajectory.Read(s.out + "/" + s.episode.Metadata().EpisodeID)
	if assert.NoError(t, err) {
		assert.Nil(t, stored.Steps[1].Gesture)
	}
}
