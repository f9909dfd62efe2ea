package env_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

func TestEpisodesFollowTheUserInFront(t *testing.T) {
	e := envtest.Start(t, env.Options{})
	task := envtest.Tasks(t, e, api.Selection{N: 1})[0]
	for _, user := range []int{0, 10, 10, 0} {
		if phone := e.Phones()[0].Sim; phone.CurrentUser() != user {
			phone.SwitchUser(user)
		}
		meta := envtest.Play(t, e, task.ID, agents.Oracle)
		require.Equal(t, new(1.0), meta.TerminalReward, "user %d: %v", user, meta.Fault)
	}
}
