//go:build interop

package bench

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/agents"
	"github.com/cartproof/cartproof/internal/fault"
	"github.com/cartproof/cartproof/internal/observation"
	"github.com/cartproof/cartproof/internal/rig"
	"github.com/cartproof/cartproof/internal/rigtest"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/runner"
	"github.com/cartproof/cartproof/internal/trajectory"
)

const (
	smallFleet = 10
	fleetTasks = 26
)

// measureEmbedded times the default of run and serve: a phone with no adb server between.
func measureEmbedded(t testing.TB, s size) table {
	progress("an embedded phone")
	r := rigtest.Start(t, rig.Options{Out: t.TempDir()})
	var resets, steps meter
	for _, task := range someTasks(t, r, s.tasks) {
		solve(t, r.Envs()[0], task, untimed, untimed)
		for range s.rounds * repeats {
			solve(t, r.Envs()[0], task, resets.time, steps.time)
		}
	}
	return table{
		figure("Embedded phone: step", "%v; CPU %.2f ms", steps.wall, steps.cpu.mean()),
		figure("Embedded phone: reset", "%v; CPU %.2f ms", resets.wall, resets.cpu.mean()),
	}
}

// measureDisk uses mode both for screenshots, as the oracle cannot play without elements.
func measureDisk(t testing.TB, s size) (results table) {
	for _, mode := range []observation.Mode{observation.DOM, observation.Both} {
		out := t.TempDir()
		r := rigtest.Start(t, rig.Options{Out: out})
		steps := 0
		for _, task := range someTasks(t, r, s.tasks) {
			job := runner.Job{Request: rollout.Request{TaskID: task, Mode: mode}, NewAgent: agents.Oracle}
			meta, err := runner.Play(t.Context(), r.Envs()[0], job)
			require.NoError(t, err)
			require.Nil(t, meta.Fault)
			steps += meta.Steps
		}
		require.NoError(t, r.Close(t.Context())) // It folds the ledger's log into its file.
		episodes := float64(s.tasks)
		results = append(results, figure(fmt.Sprintf("Disk for an episode in mode `%s`", mode),
			"%.0f KB for %.1f steps, ledger included", diskUsed(t, out)/episodes/1000, float64(steps)/episodes))
	}
	return results
}

// diskUsed counts the bytes of whole blocks.
func diskUsed(t testing.TB, folder string) (bytes float64) {
	require.NoError(t, filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			bytes += 512 * float64(info.Sys().(*syscall.Stat_t).Blocks)
		}
		return err
	}))
	return bytes
}

func measureFleet(t testing.TB, s size) table {
	progress("%d phones, then %d, then %[1]d again", smallFleet, s.fleet)
	play := func(phones int) throughput {
		scope := &scope{TB: t}
		defer debug.FreeOSMemory()
		defer scope.end()
		return newFleet(scope, phones).play(s.fleetEpisodes)
	}
	before := play(smallFleet)
	idle := memory(t, "VmRSS")
	many := play(s.fleet)
	each := (memory(t, "VmHWM") - idle) / float64(s.fleet)
	// The small fleet plays on both sides of the large one, as a machine's speed drifts.
	after := play(smallFleet)
	few := throughput{
		stepsPerSecond:    (before.stepsPerSecond + after.stepsPerSecond) / 2,
		episodesPerSecond: (before.episodesPerSecond + after.episodesPerSecond) / 2,
	}
	share := many.stepsPerSecond / few.stepsPerSecond
	name := fmt.Sprintf("%d phones: ", s.fleet)
	return table{
		figure(fmt.Sprintf("%d phones: rate", smallFleet), "%v", few),
		figure(name+"rate", "%v", many),
		figure(name+"share of that rate", "%.0f%%", 100*share).against("70%", share >= 0.7),
		figure(name+"peak resident memory", "%.2f MB each", each).against("3 MB", each <= 3),
	}
}

// memory gives a line of the process's status, in megabytes.
func memory(t testing.TB, name string) float64 {
	status, err := os.ReadFile("/proc/self/status")
	require.NoError(t, err)
	_, line, _ := strings.Cut(string(status), name+":")
	var kibibytes float64
	_, err = fmt.Sscan(line, &kibibytes)
	require.NoError(t, err)
	return kibibytes * 1024 / 1e6
}

type fleet struct {
	testing.TB
	rig   *rig.Rig
	tasks []string
}

// newFleet takes each phone through its first reset, which also sets it up.
func newFleet(t testing.TB, phones int) fleet {
	r := rigtest.Start(t, rig.Options{Sim: phones, Out: t.TempDir()})
	f := fleet{t, r, someTasks(t, r, fleetTasks)}
	var resets errgroup.Group
	resets.SetLimit(smallFleet)
	for _, env := range r.Envs() {
		resets.Go(func() error {
			episode, err := env.Reset(t.Context(), rollout.Request{TaskID: f.tasks[0]})
			if err == nil {
				episode.Abandon(t.Context(), fault.New(fault.Interrupted, "it only set the phone up"))
			}
			return err
		})
	}
	require.NoError(t, resets.Wait())
	return f
}

type throughput struct{ stepsPerSecond, episodesPerSecond, cpuPerEpisode float64 }

func (t throughput) String() string {
	return fmt.Sprintf("%.0f steps/s, %.0f episodes/s", t.stepsPerSecond, t.episodesPerSecond)
}

// play has all the phones work at once. The time includes resets and the oracle.
func (f fleet) play(episodes int) throughput {
	jobs := func(yield func(runner.Job, error) bool) {
		for i := range episodes {
			if !yield(runner.Job{Request: rollout.Request{TaskID: f.tasks[i%len(f.tasks)]}, NewAgent: agents.Oracle}, nil) {
				return
			}
		}
	}
	steps := 0
	var whole meter
	whole.time(func() {
		require.NoError(f, runner.Run(f.Context(), f.rig.Envs(), jobs, func(_ runner.Job, meta trajectory.Metadata) error {
			steps += meta.Steps
			if meta.Fault != nil {
				return meta.Fault
			}
			if *meta.Outcome != hybrid.Success {
				return fmt.Errorf("the oracle's episode ended in %s", *meta.Outcome)
			}
			return nil
		}))
	})
	seconds := whole.wall[0] / 1000
	return throughput{float64(steps) / seconds, float64(episodes) / seconds, whole.cpu[0] / float64(episodes)}
}

// BenchmarkFleet is the fleets alone, for profiling. Each iteration is an episode.
func BenchmarkFleet(b *testing.B) {
	for _, phones := range []int{smallFleet, 1000} {
		b.Run(fmt.Sprintf("%d", phones), func(b *testing.B) {
			f := newFleet(b, phones)
			b.ReportAllocs()
			b.ResetTimer()
			rate := f.play(b.N)
			b.ReportMetric(rate.stepsPerSecond, "steps/s")
			b.ReportMetric(rate.cpuPerEpisode, "cpu-ms/op")
			b.ReportMetric(rate.stepsPerSecond/rate.episodesPerSecond, "steps/op")
			b.ReportMetric(memory(b, "VmHWM"), "peak-MB")
		})
	}
}
