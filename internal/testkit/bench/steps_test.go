//go:build interop

package bench

import (
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

const (
	addedLatency = 20 * time.Millisecond
	// repeats gives cartproof's short steps about as long a sample as the baselines'.
	repeats = 5
)

// track is one simulated phone behind the real adb server, on which every method runs.
type track struct {
	testing.TB
	phone     *sim.Phone
	device    *adb.Device
	worker    *rollout.Worker
	baselines *baselines
	recorder  *recorder
	tasks     []string
}

func newTrack(t testing.TB, tasks int) *track {
	phone, err := sim.Start(context.WithoutCancel(t.Context()), sim.Options{APK: android.APK(), AllowRoot: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, phone.Close()) })
	server := adbtest.StartServer(t)
	serial := server.Connect(t, phone.Addr())
	// AndroidWorld's method needs root, to pull an app's files.
	require.NoError(t, server.Client().Device(serial).Root(t.Context()))
	server.Reconnect(t, phone.Addr())

	key, recorder := rand.Text(), &recorder{}
	r := envtest.Start(t, env.Options{
		Devices: []string{serial}, ADB: server.Client(), Out: t.TempDir(), Key: key,
		Driver: "stock", WrapShell: recorder.wrapShell, WrapBackend: recorder.wrapBackend, Listen: recorder.listen,
	})
	backend, err := url.Parse(r.Store.PrivateURL())
	require.NoError(t, err)
	return &track{
		TB: t, phone: phone, device: r.Phones()[0].Device, worker: r.Workers()[0], recorder: recorder, tasks: someTasks(t, r, tasks),
		baselines: startBaselines(t, server, job{Serial: serial, Backend: backend.Host, Key: key, Queries: queriesOf(r.Targets[0].Profile)}),
	}
}

// race is what each method took over the same steps.
type race struct {
	ours, resets meter
	theirs       map[method]times
	// trips are of every step, and atOnce of those with one input that settled at the first try.
	trips, atOnce times
	connections   int64
}

// race takes the methods in turn for each task, so that a busy moment slows them alike.
func (t *track) race(tasks []string, rounds, repeats int, methods ...method) *race {
	r := &race{theirs: map[method]times{}}
	step := func(call func()) {
		before := t.device.Stats()
		r.ours.time(call)
		after := t.device.Stats()
		trips := float64(after.RoundTrips - before.RoundTrips)
		r.trips = append(r.trips, trips)
		if last := t.recorder.last; last.Cost.Tries == 1 && last.Gesture != nil && last.Gesture.Text == "" {
			r.atOnce = append(r.atOnce, trips)
			r.connections += after.Streams - before.Streams
		}
	}
	for _, task := range slices.Repeat(tasks, rounds) {
		script := t.recorder.record(func() { solve(t, t.worker, task, untimed, untimed) })
		for range repeats {
			solve(t, t.worker, task, r.resets.time, step)
		}
		for _, m := range methods {
			r.theirs[m] = append(r.theirs[m], t.baselines.replay(m, t.worker, task, script)...)
		}
	}
	return r
}

func (r *race) speedUp(over method) float64 { return r.theirs[over].mean() / r.ours.wall.mean() }

func measureSteps(t testing.TB, s size) table {
	progress("steps through the adb server")
	track := newTrack(t, s.tasks)
	near := track.race(track.tasks, s.rounds, repeats, processes, adbutils, tuned)
	progress("the same with %v added to each round trip", addedLatency)
	track.phone.Transport().SetLatency(addedLatency)
	far := track.race(track.tasks[:s.distantTasks], 1, 1, processes, tuned)
	track.phone.Transport().SetLatency(0)

	atOnce := slices.Concat(near.atOnce, far.atOnce)
	most, connections := slices.Max(append(atOnce, 0)), near.connections+far.connections
	resetCost := near.resets.wall.mean() / near.ours.wall.mean()
	return table{
		figure("Step: cartproof", "%v", near.ours.wall),
		figure("Step: `adb` processes", "%v", near.theirs[processes]),
		figure("Step: `adbutils`", "%v", near.theirs[adbutils]),
		figure("Step: `adbutils`, tuned", "%v", near.theirs[tuned]),
		figure("Speed-up over `adb` processes", "%.1f×", near.speedUp(processes)).against("15×", near.speedUp(processes) >= 15),
		figure("Speed-up over `adbutils`", "%.1f×", near.speedUp(adbutils)).against("3×", near.speedUp(adbutils) >= 3),
		figure("Speed-up over `adbutils`, tuned", "%.1f×", near.speedUp(tuned)).against("3×", near.speedUp(tuned) >= 3),
		figure("Round trips in a step that settles at once", "at most %.0f, with %d new connections (n = %d)", most, connections, len(atOnce)).
			against("4, and none", most <= 4 && connections == 0).onAnyMachine(),
		figure("Round trips, over all steps", "mean %.2f", near.trips.mean()),
		figure("Step at +20 ms a round trip: cartproof", "%v", far.ours.wall),
		figure("Step at +20 ms: `adb` processes", "%v", far.theirs[processes]),
		figure("Step at +20 ms: `adbutils`, tuned", "%v", far.theirs[tuned]),
		figure("Reset", "%v", near.resets.wall),
		figure("Reset, in steps", "%.1f", resetCost).against("5", resetCost <= 5),
	}
}

// BenchmarkStepThroughServer is cartproof's part alone, for profiling.
func BenchmarkStepThroughServer(b *testing.B) {
	track := newTrack(b, 26)
	var steps meter
	for i := 0; b.Loop(); i++ {
		solve(b, track.worker, track.tasks[i%len(track.tasks)], untimed, steps.time)
	}
	b.ReportMetric(steps.wall.mean(), "ms/step")
	b.ReportMetric(steps.cpu.mean(), "cpu-ms/step")
}
