//go:build interop

package browser_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

var (
	interfaceCount = flag.Int("interfaces", 0, "how many interfaces to play, if more than have every choice between them")
	pictureDir     = flag.String("pictures", "", "write each step's screenshots, of the phone and of the page, to this folder")
)

// The oracle leads both deep into each shop, and random actions go on from there.
func TestInteropEveryInterfaceGivesThePhonesElements(t *testing.T) {
	const randomActions = 12
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	oracle, err := agents.Named(agents.OracleName)
	require.NoError(t, err)
	var played [][]byte
	r := envtest.Start(t, env.Options{Sim: 1, Browsers: 1, Tasks: library, Listen: func(event rollout.Event) {
		if event.Step != nil && event.Type != rollout.EventStart {
			played = append(played, event.Step.Action)
		}
	}})
	for n, ui := range screens.Sample(*interfaceCount) {
		request := rollout.Request{Variation: api.Variation{UI: ui}}
		played = nil
		report, err := audit.Audit{
			Env: r, Library: library, Workers: r.Workers()[:1], Agents: []agents.Agent{oracle}, Variation: request.Variation,
			Selection: api.Selection{Families: []string{"all"}, Offset: n, N: 1},
			Progress:  func(trial audit.Trial) { request.TaskID = trial.TaskID },
		}.Run(t.Context())
		require.NoError(t, err)
		require.NoError(t, report.Err())

		route, random := played[:len(played)-1], rand.New(rand.NewPCG(uint64(n), 0))
		phone, page := begin(t, r.Workers()[0], request), begin(t, r.Workers()[1], request)
		var last []byte
		for turn := 0; turn < len(route)+randomActions && !phone.Ended(); turn++ {
			savePictures(t, fmt.Sprintf("%d-%02d", n, turn), phone, page)
			requireAlike(t, phone, page, fmt.Sprintf("%s in %s, turn %d, after %s", request.TaskID, ui, turn, last))
			switch {
			case turn < len(route):
				last = route[turn]
			case random.IntN(8) == 0:
				last = action.Action{Type: action.Scroll, Direction: []string{action.Right, action.Left}[turn%2]}.JSON()
			default:
				last = randomAction(random, phone.Reply().Observation.Elements).JSON()
			}
			require.Equal(t, phone.do(last).Verdict, page.do(last).Verdict)
		}
	}
}

func savePictures(t *testing.T, name string, stages ...stage) {
	if *pictureDir == "" {
		return
	}
	for i, s := range stages {
		picture, err := s.frontend.Screenshot(t.Context())
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(*pictureDir, fmt.Sprintf("%s-%d.png", name, i)), picture, 0o644))
	}
}
