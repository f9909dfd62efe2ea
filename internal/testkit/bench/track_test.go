//go:build interop

package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

// track is one simulated phone behind the real adb server. A phone has one UiAutomation
// connection, so each way to read its screen has a track of its own.
type track struct {
	testing.TB
	env      *env.Env
	phone    *sim.Phone
	device   *adb.Device
	worker   *rollout.Worker
	recorder *recorder
	// common is what baselines need to play on it.
	common job
	// The phone counts these as it starts the programs.
	javaStarts atomic.Int64
}

// isJava is true of the commands that start a Java process on some API level from 26 up.
func isJava(program string) bool {
	return slices.Contains([]string{"app_process", "uiautomator", "input", "monkey", "am", "pm", "wm", "settings"}, program)
}

// newTrack takes the driver from options.
func newTrack(tb testing.TB, server *adbtest.Server, options env.Options) *track {
	t := &track{TB: tb, recorder: &recorder{}}
	var err error
	t.phone, err = sim.Start(context.WithoutCancel(t.Context()), sim.Options{APK: android.APK(), AllowRoot: true, OnExec: func(program string) {
		if isJava(program) {
			t.javaStarts.Add(1)
		}
	}})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, t.phone.Close()) })
	serial := server.Connect(t, t.phone.Addr())
	// The baselines need root, to pull an app's files.
	require.NoError(t, server.Client().Device(serial).Root(t.Context()))
	server.Reconnect(t, t.phone.Addr())

	options.Devices, options.ADB, options.Out, options.Key = []string{serial}, server.Client(), t.TempDir(), rand.Text()
	options.Listen = t.recorder.listen
	if options.Driver == driver.StockName { // The baselines repeat what is recorded there.
		options.WrapShell, options.WrapBackend = t.recorder.wrapShell, t.recorder.wrapBackend
	}
	t.env = envtest.Start(t, options)
	t.device, t.worker = t.env.Phones()[0].Device, t.env.Workers()[0]
	backend, err := url.Parse(t.env.Store.PrivateURL())
	require.NoError(t, err)
	t.common = job{Serial: serial, Backend: backend.Host, Key: options.Key, Queries: queriesOf(t.env.Targets[0].Profile)}
	return t
}

// tally is what cartproof's episodes on one track took.
type tally struct {
	steps, resets meter
	// trips and java are of every step, and atOnce of those with one input that settled at the first try.
	trips, java, atOnce times
	connections         int64
}

func (t *track) play(request rollout.Request, into *tally) {
	solveRequest(t, t.worker, request, into.resets.time, func(step func()) {
		before, java := t.device.Stats(), t.javaStarts.Load()
		into.steps.time(step)
		after := t.device.Stats()
		trips := float64(after.RoundTrips - before.RoundTrips)
		into.trips, into.java = append(into.trips, trips), append(into.java, float64(t.javaStarts.Load()-java))
		if last := t.recorder.last; last.Cost.Tries == 1 && last.Gesture != nil && last.Gesture.Text == "" {
			into.atOnce = append(into.atOnce, trips)
			into.connections += after.Streams - before.Streams
		}
	})
}

// roundTrips is the row for the steps that settled at once.
func roundTrips(measure string, target float64, tallies ...*tally) row {
	var atOnce times
	var connections int64
	for _, t := range tallies {
		atOnce, connections = append(atOnce, t.atOnce...), connections+t.connections
	}
	most := slices.Max(append(atOnce, 0))
	return figure(measure, "at most %.0f, with %d new connections (n = %d)", most, connections, len(atOnce)).
		against(fmt.Sprintf("%.0f, and none", target), len(atOnce) > 0 && most <= target && connections == 0)
}
