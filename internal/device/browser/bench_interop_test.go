//go:build interop

package browser_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/device/browser"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

// BenchmarkBrowserStep plays the oracle, an episode an iteration, and times its
// whole verified steps and its resets.
func BenchmarkBrowserStep(b *testing.B) {
	r := envtest.Start(b, env.Options{Browsers: 1, Chromium: os.Getenv(browser.Variable), Out: b.TempDir()})
	list := envtest.Tasks(b, r, envtest.WithoutLevels(api.Selection{N: 13}))
	for _, mode := range []action.Mode{action.DOM, action.Both} {
		b.Run(string(mode), func(b *testing.B) {
			var steps, resets []time.Duration
			var cpu float64
			for b.Loop() {
				began := time.Now()
				s := begin(b, r.Workers()[0], rollout.Request{TaskID: list[len(resets)%len(list)].ID, Mode: mode})
				resets = append(resets, time.Since(began))
				oracle, err := agents.Oracle(rollout.Privileged{Task: s.Session().Task})
				require.NoError(b, err)
				cpu -= s.cpuMilliseconds()
				for !s.Ended() {
					chosen, err := oracle.Act(b.Context(), *s.Reply().Observation)
					require.NoError(b, err)
					began = time.Now()
					s.do(chosen)
					steps = append(steps, time.Since(began))
				}
				cpu += s.cpuMilliseconds()
				require.Equal(b, new(1.0), s.Metadata().TerminalReward)
			}
			b.ReportMetric(percentile(steps, 50), "ms/step-p50")
			b.ReportMetric(percentile(steps, 95), "ms/step-p95")
			b.ReportMetric(cpu/float64(len(steps)), "chromium-cpu-ms/step")
			b.ReportMetric(percentile(resets, 50), "ms/reset-p50")
		})
	}
}

func percentile(times []time.Duration, percent int) float64 {
	slices.Sort(times)
	return times[len(times)*percent/100].Seconds() * 1000
}

// BenchmarkBrowserMemory returns what Chromium takes with one context on a page of
// results, and what each further one adds.
func BenchmarkBrowserMemory(b *testing.B) {
	const contexts = 9
	r := envtest.Start(b, env.Options{Browsers: contexts, Chromium: os.Getenv(browser.Variable)})
	var sizes []float64
	for b.Loop() {
		for _, worker := range r.Workers() {
			s := begin(b, worker, rollout.Request{TaskID: someTask})
			s.typeIn("search_bar", "kettle", true)
			sizes = append(sizes, s.megabytes())
		}
	}
	b.ReportMetric(sizes[0], "MB-with-one")
	b.ReportMetric((sizes[contexts-1]-sizes[0])/(contexts-1), "MB/context")
}

// sumOver adds up a number in the /proc files of a process group.
func sumOver(group int, files, pattern string) (sum float64) {
	number := regexp.MustCompile(pattern)
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range processes {
		pid, _ := strconv.Atoi(filepath.Base(dir))
		if its, err := syscall.Getpgid(pid); err != nil || its != group {
			continue
		}
		paths, _ := filepath.Glob(filepath.Join(dir, files))
		for _, path := range paths {
			content, _ := os.ReadFile(path)
			if found := number.FindSubmatch(content); found != nil {
				value, _ := strconv.ParseFloat(string(found[1]), 64)
				sum += value
			}
		}
	}
	return sum
}

// megabytes is the browser's proportional set size.
func (s stage) megabytes() float64 {
	return sumOver(s.browser.PID(), "smaps_rollup", `\nPss: +(\d+) kB`) * 1024 / 1e6
}

// cpuMilliseconds is what the browser's live threads have used.
func (s stage) cpuMilliseconds() float64 {
	return sumOver(s.browser.PID(), "task/*/schedstat", `^(\d+)`) / 1e6
}
