package rollout_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/sim/failures"
)

func TestALostOrSlowLaunchIsRiddenOut(t *testing.T) {
	for _, kind := range []failures.Kind{failures.LostLaunch, failures.LaunchTimeout} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			s := newStage(t, env.Options{})
			s.phone.Inject(kind, 1)
			s.reset(rollout.Request{})
			assert.Equal(t, 1, s.phone.Fired(kind))
			s.wantReward(1, hybrid.Success)
		})
	}
}
