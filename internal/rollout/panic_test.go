package rollout_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// panicking is a front end with a bug in one of its methods.
type panicking struct {
	rollout.Frontend
	method string
}

func (p panicking) hit(method string) {
	if p.method == method {
		panic("a bug in " + method)
	}
}

func (p panicking) Reset(ctx context.Context, app *profile.Profile, session api.Session) (map[string]string, error) {
	p.hit("Reset")
	return p.Frontend.Reset(ctx, app, session)
}

func (p panicking) Perform(ctx context.Context, g action.Gesture) (string, error) {
	p.hit("Perform")
	return p.Frontend.Perform(ctx, g)
}

func (p panicking) Records(ctx context.Context) (settle.Records, error) {
	p.hit("Records")
	return p.Frontend.Records(ctx)
}

// Crashes runs on a goroutine of its own.
func (p panicking) Crashes(ctx context.Context) ([]string, error) {
	p.hit("Crashes")
	return p.Frontend.Crashes(ctx)
}

func TestAPanicVoidsItsEpisodeAndNothingElse(t *testing.T) {
	s := newStage(t, env.Options{})
	worker := s.env.Workers()[0]
	sound := worker.Frontend
	for _, method := range []string{"Perform", "Records", "Crashes"} {
		worker.Frontend = panicking{sound, method}
		assert.Contains(t, s.wantVoid(fault.Internal).Fault.Message, method)
		worker.Frontend = sound
		s.reset(rollout.Request{})
	}
	s.wantReward(1, hybrid.Success)

	worker.Frontend = panicking{sound, "Reset"}
	episode, err := worker.Reset(t.Context(), rollout.Request{TaskID: s.taskID})
	assert.True(t, fault.Is(err, fault.Internal), "%v", err)
	assert.True(t, episode.Ended())
}

func TestAListenersPanicChangesNoEpisode(t *testing.T) {
	s := newStage(t, env.Options{})
	s.env.Workers()[0].Listen = func(rollout.Event) { panic("a bug in a listener") }
	assert.Equal(t, 1.0, *s.finish().TerminalReward)
}
