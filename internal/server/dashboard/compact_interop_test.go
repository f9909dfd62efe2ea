//go:build interop

package dashboard_test

import (
	"testing"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func TestInteropACompactRecordShowsAllButItsScreens(t *testing.T) {
	s := servertest.Start(t, server.Options{Env: env.Options{Record: trajectory.Compact}})
	id := s.Reset(servertest.Object{"tier": "t4", "mode": "both"}).EpisodeID
	s.Step(id, scroll)
	s.Step(id, finish)
	p := openTab(t, startChromium(t), s.URL()).unlock()
	p.visit("#/episodes/" + id + "?step=1")
	p.sees(".screen", "Screen not kept")
	p.sees(".steps", "scroll down")
	p.sees("main", "ROOM_DEVICE_DB")
}
