//go:build interop

package robolectric_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/conformance"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/robolectric"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

var taskCount = flag.Int("tasks", len(tasks.Kinds()), "how many tasks the real app plays at the newest API level; it plays a fifth as many at the oldest")

var interfaceCount = flag.Int("interfaces", 0, "how many interfaces the real app plays, if more than have every choice between them")

// The oracle earns +1 on every family and tier, the cheaters get what they have
// earned, and every step is the same as on the simulated phone. The device
// server is the real one too, and passes its self-test.
func TestInteropRealAppConforms(t *testing.T) {
	onEachServer(t, func(t *testing.T, api int, server *robolectric.Server) {
		n := *taskCount
		if api == robolectric.OldestAPI {
			n = (n + 4) / 5 // The kinds use the same views, which the interfaces cover.
		}
		report, err := conformance.Run(t.Context(), conformance.Options{
			Env:   env.Options{Sim: 1, SimApps: []app.App{hostFor(t, api)}, SimServer: server.Serve, Profiles: envtest.Impatient(patience)},
			Tasks: n, Interfaces: screens.Sample(*interfaceCount),
		})
		require.NoError(t, err)
		t.Log(report)
		assert.Empty(t, report.Failures())
		assert.Equal(t, "builtin", report.Driver, report.Fallback)
		assert.Zero(t, report.Void)
		assert.Greater(t, report.Episodes, 2*n)
	})
}
