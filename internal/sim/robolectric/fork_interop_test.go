//go:build interop

package robolectric_test

import (
	"testing"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/robolectric"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	"github.com/cartproof/cartproof/internal/testkit/forktest"
)

func TestInteropRealAppForks(t *testing.T) {
	apps := []app.App{hostFor(t, robolectric.NewestAPI)}
	forktest.Check(t, envtest.Start(t, env.Options{SimApps: apps, Profiles: envtest.Impatient(patience), Out: t.TempDir()}), 12)
}
