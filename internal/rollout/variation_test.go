package rollout_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

func TestUIAndHazardsHaveOneSpelling(t *testing.T) {
	request := requestFor(t, rollout.Options{UI: " Varied:007", Hazards: "injection, Slipped-Item,injection,"})
	assert.Equal(t, api.Variation{UI: "varied:7", Hazards: "slipped-item,injection"}, request.Variation)
	for _, options := range []rollout.Options{{UI: "modern"}, {UI: "varied:-1"}, {UI: "classic:1"}, {Hazards: "none,injection"}, {Hazards: "fire"}, {Level: 6}} {
		_, err := options.Request()
		assert.ErrorAs(t, err, new(*rollout.OptionError), options)
	}
}

func TestTheShopIsStoredAndKeptByAForkAndNeverShown(t *testing.T) {
	s := newStage(t, env.Options{})
	s.reset(requestFor(t, rollout.Options{UI: "varied:7", Hazards: "none"}))
	shown, _ := json.Marshal(s.step(wait).Observation)
	assert.NotRegexp(t, "varied|hazard", string(shown))
	parent, err := s.episode.Played()
	require.NoError(t, err)
	assert.Equal(t, api.Variation{UI: "varied:7", Hazards: "none"}, parent.Metadata.Variation)
	assert.Equal(t, "varied:7", parent.Metadata.Shop.Name)

	fork := func(options rollout.Options) (rollout.Request, error) {
		options.From = &trajectory.From{Step: 1}
		return options.RequestIn(func(string) (*trajectory.Episode, error) { return parent, nil })
	}
	for _, options := range []rollout.Options{{UI: "classic"}, {Hazards: "all"}, {Level: 2}} {
		_, err := fork(options)
		assert.ErrorContains(t, err, "a fork keeps its parent's", options)
	}
	request, err := fork(rollout.Options{})
	require.NoError(t, err)
	s.reset(request)
	meta := s.episode.Metadata()
	assert.Equal(t, parent.Metadata.Variation, meta.Variation)
	assert.Equal(t, parent.Metadata.Shop, meta.Shop)
	assert.Equal(t, parent.Metadata.MaxTurns, meta.MaxTurns)

	s.reset(requestFor(t, rollout.Options{UI: "varied:7", MaxTurns: 3}))
	assert.Equal(t, 3, s.episode.Reply().Observation.MaxTurns)
}

func TestAnOptionThatTheBackendIgnoresIsRefused(t *testing.T) {
	s := newStage(t, env.Options{})
	editReplies(s, t, "/api/sessions", func(session *api.Session) { session.Task.Shop = api.Shop{} })
	for want, options := range map[string]rollout.Options{
		"ui: this app's backend does not have":      {UI: "varied"},
		"hazards: this app's backend does not have": {Hazards: "all"},
		"has no level": {Level: 2},
	} {
		request := requestFor(t, options)
		request.TaskID = s.taskID
		episode, err := s.env.Workers()[0].Reset(t.Context(), request)
		assert.Nil(t, episode)
		assert.ErrorContains(t, err, want)
	}
	request := rollout.Request{TaskID: s.taskID}
	_, err := s.env.Workers()[0].Reset(t.Context(), request)
	assert.NoError(t, err)
}
