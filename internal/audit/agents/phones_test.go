package agents

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

// watched keeps the screen that a hint needs.
type watched struct {
	rollout.Frontend
	shown api.Screen
}

func (w *watched) Look(ctx context.Context) (settle.Screen, error) {
	screen, err := w.Frontend.Look(ctx)
	if w.shown.Outside = expert.Shown(screen.View.Elements, w.shown).Outside; err == nil && !w.shown.Outside {
		w.shown = api.Screen{Window: screen.View.Window, Elements: screen.View.Elements}
	}
	return screen, err
}

func TestHintsWinOnSimulatedPhones(t *testing.T) {
	r, rng := envtest.Start(t, env.Options{}), rand.New(rand.NewPCG(17, 1))
	phone := &watched{Frontend: r.Workers()[0].Frontend}
	r.Workers()[0].Frontend = phone
	for _, task := range envtest.Tasks(t, r, api.Selection{Split: tasks.TrainPool, Seed: 3, N: max(13, *hintEpisodes/100)}) {
		episode, err := r.Workers()[0].Reset(t.Context(), rollout.Request{TaskID: task.ID, MaxTurns: roomyTurns})
		require.NoError(t, err)
		reply, toGo := episode.Reply(), 0
		for n := rng.IntN(mostRandomActions + 1); n > 0 && !reply.Done; n-- {
			reply, err = episode.Step(t.Context(), wander(rng, task.Instruction, phone.shown.Elements, phone.shown.Outside))
			require.NoError(t, err)
		}
		for ; !reply.Done; toGo-- {
			given, err := r.Clients[0].Hint(t.Context(), episode.Session().SID, phone.shown)
			require.NoError(t, err)
			if toGo == 0 {
				toGo = given.StepsToGo
			}
			require.Equal(t, toGo, given.StepsToGo, task.ID)
			reply, err = episode.Step(t.Context(), given.Action)
			require.NoError(t, err)
			assert.Equal(t, toGo == 1, reply.Done, task.ID)
			if reply.Done {
				assert.InDelta(t, 1, *episode.Metadata().TerminalReward, 0, task.ID)
			}
		}
	}
}
