//go:build interop

package bench

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

const (
	addedLatency = 20 * time.Millisecond
	// repeats gives cartproof's short steps about as long a sample as the baselines'.
	repeats = 5
)

// course has a track for each driver. The baselines share those of stock and resident.
type course struct {
	testing.TB
	builtin, stock, resident *track
	baselines                *baselines
}

func newCourse(t testing.TB) *course {
	server := adbtest.StartServer(t)
	return &course{
		TB: t, baselines: startBaselines(t, server),
		builtin:  newTrack(t, server, env.Options{}),
		stock:    newTrack(t, server, env.Options{Driver: driver.StockName}),
		resident: newTrack(t, server, env.Options{UIAutomator2Jar: u2Jar(t)}),
	}
}

func (c *course) setLatency(latency time.Duration) {
	for _, track := range []*track{c.builtin, c.stock, c.resident} {
		track.phone.Transport().SetLatency(latency)
	}
}

// race is what each method took over the same steps.
type race struct {
	builtin, stock tally
	methods        []method
	theirs         map[method]times
}

// race takes the methods in turn for each task, so that a busy moment slows them alike.
func (c *course) race(tasks []string, rounds, repeats int, methods ...method) *race {
	r := &race{methods: methods, theirs: map[method]times{}}
	for _, task := range slices.Repeat(tasks, rounds) {
		script := c.stock.recorder.record(func() { solve(c, c.stock.worker, task, untimed, untimed) })
		for range repeats {
			c.stock.play(rollout.Request{TaskID: task}, &r.stock)
		}
		solve(c, c.builtin.worker, task, untimed, untimed)
		for range repeats {
			c.builtin.play(rollout.Request{TaskID: task}, &r.builtin)
		}
		// So that no baseline's episode is the first of its task on a track.
		solve(c, c.resident.worker, task, untimed, untimed)
		for _, m := range methods {
			track := c.stock
			if m.isResident() {
				track = c.resident
			}
			r.theirs[m] = append(r.theirs[m], c.baselines.replay(m, track, task, script)...)
		}
	}
	return r
}

func (r *race) steps(name string) table {
	rows := table{figure(name+": cartproof", "%v", r.builtin.steps.wall), figure(name+": cartproof, stock driver", "%v", r.stock.steps.wall)}
	for _, m := range r.methods {
		rows = append(rows, figure(name+": "+m.String(), "%v", r.theirs[m]))
	}
	return rows
}

// speedUp has no target if target is 0.
func (r *race) speedUp(measure string, ours *tally, over method, target float64) row {
	ratio := r.theirs[over].mean() / ours.steps.wall.mean()
	result := figure(measure+" "+over.String(), "%.2f×", ratio)
	if target > 0 {
		return result.against(fmt.Sprintf("%.0f×", target), ratio >= target)
	}
	return result
}

func (r *race) fastest() method {
	return slices.MinFunc(r.methods, func(a, b method) int { return cmp.Compare(r.theirs[a].mean(), r.theirs[b].mean()) })
}

func measureSteps(t testing.TB, s size) table {
	progress("steps through the adb server")
	c := newCourse(t)
	tasks := someTasks(t, c.builtin.env, s.tasks)
	near := c.race(tasks, s.rounds, repeats, processes, adbutils, tuned, u2, u2Tuned, u2Batched)
	var pictured tally
	for _, task := range tasks {
		c.builtin.play(rollout.Request{TaskID: task, Mode: action.Both}, &pictured)
	}
	progress("the same with %v added to each round trip", addedLatency)
	c.setLatency(addedLatency)
	far := c.race(tasks[:s.distantTasks], 1, 1, processes, tuned, u2, u2Tuned, u2Batched)
	c.setLatency(0)

	ours := &near.builtin
	java := slices.Concat(ours.java, far.builtin.java, pictured.java)
	resetCost := ours.resets.wall.mean() / ours.steps.wall.mean()
	return slices.Concat(near.steps("Step"), table{
		near.speedUp("Speed-up over", ours, processes, 15),
		near.speedUp("Speed-up over", ours, adbutils, 3),
		near.speedUp("Speed-up over", ours, tuned, 3),
		near.speedUp("Speed-up over", ours, u2, 0),
		near.speedUp("Speed-up over the fastest baseline:", ours, near.fastest(), 3),
		near.speedUp("Speed-up of the stock driver over", &near.stock, tuned, 3),
		roundTrips("Round trips in a step that settles at once, screenshot included", 2, &pictured).onAnyMachine(),
		roundTrips("The same with no screenshot", 2, ours, &far.builtin).onAnyMachine(),
		roundTrips("The same on the stock driver", 4, &near.stock, &far.stock).onAnyMachine(),
		figure("Round trips, over all steps", "mean %.2f; %.2f on the stock driver", ours.trips.mean(), near.stock.trips.mean()),
		figure("Java processes started in a step", "at most %.0f (n = %d)", slices.Max(java), len(java)).
			against("0", slices.Max(java) == 0).onAnyMachine(),
		figure("The same on the stock driver", "mean %.2f", near.stock.java.mean()),
	}, far.steps("Step at +20 ms"), table{
		far.speedUp("Speed-up at +20 ms over", &far.builtin, tuned, 0),
		far.speedUp("Speed-up at +20 ms over", &far.builtin, u2, 0),
		far.speedUp("Speed-up at +20 ms over the fastest baseline:", &far.builtin, far.fastest(), 2),
		figure("Reset", "%v", ours.resets.wall),
		figure("Reset, stock driver", "%v", near.stock.resets.wall),
		figure("Reset, in steps", "%.1f", resetCost).against("5", resetCost <= 5),
	})
}

// BenchmarkSteps prints the steps' rows of the table alone, from half the tasks and one round.
func BenchmarkSteps(b *testing.B) {
	s := fullSize()
	s.tasks, s.rounds = s.tasks/2, 1
	fmt.Printf("\n%s\n", measureSteps(b, s))
	b.ReportMetric(0, "ns/op")
}

// BenchmarkStepThroughServer is cartproof's part alone, for profiling.
func BenchmarkStepThroughServer(b *testing.B) {
	track := newTrack(b, adbtest.StartServer(b), env.Options{})
	tasks := someTasks(b, track.env, fullSize().tasks)
	var steps meter
	for i := 0; b.Loop(); i++ {
		solve(b, track.worker, tasks[i%len(tasks)], untimed, steps.time)
	}
	b.ReportMetric(steps.wall.mean(), "ms/step")
	b.ReportMetric(steps.cpu.mean(), "cpu-ms/step")
}
