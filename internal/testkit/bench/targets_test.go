//go:build interop && linux

package bench

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
)

// recorded is how many episodes each binary plays on classic: thirty of each kind.
const recorded = 390

func (l lab) besideRelease() (results table) {
	ours, ourOut := l.record(l.current(), api.Classic, scaled(recorded))
	theirs, theirOut := l.record(l.released(), "", scaled(recorded))
	for _, mode := range []struct {
		name  string
		steps int
	}{{"dom", 2000}, {"cua", 1000}} {
		options := object{"mode": mode.name}
		current, old := l.startLoad(l.current(), 8, ours, options), l.startLoad(l.released(), 8, theirs, options)
		inTurns(scaled(mode.steps), current, old)
		current.stop()
		old.stop()
		results = append(results, ratio(fmt.Sprintf("Server CPU for a `%s` step over HTTP, resets included", mode.name), "ms",
			current.cpuUsed/float64(current.done.steps), old.cpuUsed/float64(old.done.steps), release, 0.5))
	}
	const rounds = 3
	for _, command := range []string{"rescore", "export"} {
		var current, old usage
		for range rounds {
			current.add(l.run(l.current(), command, ourOut), rounds*len(ours))
			old.add(l.run(l.released(), command, theirOut), rounds*len(theirs))
		}
		name, cores := "`"+command+"`", float64(runtime.GOMAXPROCS(0))
		results = append(results,
			ratio(name+", CPU for an episode", "ms", current.cpu, old.cpu, release, 0.25),
			ratio(name+", time for an episode", "ms", current.wall, old.wall, release, 0.25),
			figure(name+", cores in use", "%.1f of %g, against %.1f", current.cpu/current.wall, cores, old.cpu/old.wall).
				against("80% of them", current.cpu/current.wall >= 0.8*cores))
	}
	return results
}

func (u *usage) add(other usage, among int) {
	u.wall, u.cpu = u.wall+other.wall/float64(among), u.cpu+other.cpu/float64(among)
}

func (l lab) manyPhones() table {
	ours, _ := l.record(l.current(), api.Classic, scaled(recorded))
	theirs, _ := l.record(l.released(), "", scaled(recorded))
	some, many := scaled(1000), scaled(5000)
	memory := func(binary string, scripts []script) float64 {
		d := l.startLoad(binary, some, scripts, nil)
		defer d.stop()
		d.play(2 * some)
		return d.peakMegabytes() / float64(some)
	}
	each := memory(l.current(), ours)
	results := table{ratio(fmt.Sprintf("Peak memory for each of %d phones", some), "MB", each, memory(l.released(), theirs), release, 0.5)}
	require.Less(l, each*float64(many), *capFlag, "%d phones would not fit under -memory-cap\n%s", many, results)

	small, large := l.startLoad(l.current(), smallFleet, ours, nil), l.startLoad(l.current(), many, ours, nil)
	inTurns(many, small, large)
	for _, d := range []*load{small, large} {
		slices.Sort(d.steps)
		results = append(results, figure(fmt.Sprintf("%d phones over HTTP", cap(d.waiting)), "%v; step p50 %.1f ms, p99 %.1f ms; peak %.0f MB",
			d.done, d.steps[len(d.steps)/2], d.steps[len(d.steps)*99/100], d.peakMegabytes()))
	}
	share := large.done.stepsPerSecond() / small.done.stepsPerSecond()
	return append(results, figure(fmt.Sprintf("%d phones: share of the rate of %d", many, smallFleet), "%.0f%%", 100*share).against("70%", share >= 0.7))
}

// varied leaves resets out, as its longer episodes would make them seem cheaper.
func (l lab) varied() (results table) {
	classic, _ := l.record(l.current(), api.Classic, scaled(recorded))
	varied, _ := l.record(l.current(), "varied", scaled(52))
	s := l.serve(l.current(), 1)
	for _, mode := range []string{"dom", "cua"} {
		var cpu [2]times
		for _, one := range varied {
			same := slices.IndexFunc(classic, func(other script) bool { return other.task == one.task })
			for side, played := range []script{one, classic[same]} {
				for e := s.reset(played, object{"mode": mode}); len(e.actions) > 0; {
					before := s.cpu()
					s.step(e)
					cpu[side] = append(cpu[side], s.cpu()-before)
				}
			}
		}
		results = append(results, ratio(fmt.Sprintf("Server CPU for a `%s` step in `varied`", mode), "ms", cpu[0].mean(), cpu[1].mean(), "`classic`", 1.25))
	}
	return results
}

// worst is the highest mean so far, and where it was.
type worst struct {
	mean  float64
	where string
}

func (w *worst) note(samples times, where string) {
	if samples.mean() > w.mean {
		*w = worst{samples.mean(), where}
	}
}

func (l lab) hardestTasks() table {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(l, err)
	store, err := catalog.Load(catalog.Main)
	require.NoError(l, err)
	var making, judging worst
	measure := func(selection api.Selection, where string) {
		selection.Split, selection.Seed = tasks.TrainPool, *seedFlag
		order, err := library.Order(selection)
		require.NoError(l, err)
		var made meter
		var judged times
		for i := range scaled(20) {
			var task tasks.Task
			made.time(func() { task, err = order.At(i) })
			require.NoError(l, err)
			steps, err := tasks.Route(task)
			require.NoError(l, err)
			at := expert.Position{Session: shop.Start(store, task.Spec.Setup)}
			for _, step := range steps {
				at, err = at.After(step)
				require.NoError(l, err)
			}
			// The median of one task's, as a single pause is longer than all of them.
			repeats := make(times, 9)
			for i := range repeats {
				var verdict hybrid.Result
				repeats[i] = elapsed(func() { verdict = verify.Judge(task, at.Session) })
				require.Equal(l, hybrid.Pass, verdict.Status, task.ID)
			}
			slices.Sort(repeats)
			judged = append(judged, repeats[len(repeats)/2])
		}
		making.note(made.cpu, where)
		judging.note(judged, where)
	}
	for _, tier := range tasks.Tiers() {
		measure(api.Selection{Tiers: []string{string(tier)}}, fmt.Sprintf("`%s`", tier))
	}
	for _, family := range tasks.Families() {
		if !family.HasLevels() {
			measure(api.Selection{Families: []string{string(family)}}, fmt.Sprintf("`%s`", family))
			continue
		}
		for level := 1; level <= tasks.MaxLevel; level++ {
			measure(api.Selection{Families: []string{string(family)}, Level: level}, fmt.Sprintf("`%s` at level %d", family, level))
		}
	}
	return table{
		figure("Making a task, in the slowest kind and level", "%.1f ms, for %s", making.mean, making.where).against("20 ms", making.mean < 20),
		figure("A verdict, in the slowest kind and level", "%.0f µs, for %s", 1000*judging.mean, judging.where).against("200 µs", judging.mean < 0.2),
	}
}
