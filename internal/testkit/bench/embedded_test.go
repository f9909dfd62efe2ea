//go:build interop

package bench

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

// measureEmbedded times the default of run and serve: a phone with no adb server between.
func measureEmbedded(t testing.TB, s size) table {
	progress("an embedded phone")
	r := envtest.Start(t, env.Options{Out: t.TempDir()})
	var resets, steps meter
	for _, task := range someTasks(t, r, s.tasks) {
		solve(t, r.Workers()[0], task, untimed, untimed)
		for range s.rounds * repeats {
			solve(t, r.Workers()[0], task, resets.time, steps.time)
		}
	}
	return table{
		figure("Embedded phone: step", "%v; CPU %.2f ms", steps.wall, steps.cpu.mean()),
		figure("Embedded phone: reset", "%v; CPU %.2f ms", resets.wall, resets.cpu.mean()),
	}
}

// measureDisk uses mode both for screenshots, as the oracle cannot play without elements.
func measureDisk(t testing.TB, s size) (results table) {
	for _, mode := range []action.Mode{action.DOM, action.Both} {
		out := t.TempDir()
		r := envtest.Start(t, env.Options{Out: out})
		steps := 0
		for _, task := range someTasks(t, r, s.tasks) {
			job := rollout.Job{Request: envtest.Classic(task), NewAgent: agents.Oracle}
			job.Request.Mode = mode
			meta, err := rollout.Play(t.Context(), r.Workers()[0], job)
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
	counted := map[uint64]bool{}
	require.NoError(t, filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			// A file with several names takes its blocks once.
			stat := info.Sys().(*syscall.Stat_t)
			if !counted[stat.Ino] {
				bytes += 512 * float64(stat.Blocks)
			}
			counted[stat.Ino] = true
		}
		return err
	}))
	return bytes
}

// BenchmarkEmbedded prints the embedded phone's rows of the table alone, from one round.
func BenchmarkEmbedded(b *testing.B) {
	fmt.Printf("\n%s\n", measureEmbedded(b, size{tasks: fullSize().tasks, rounds: 1}))
	b.ReportMetric(0, "ns/op")
}
