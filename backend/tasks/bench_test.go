package tasks_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
)

// onCatalogs runs a benchmark on the standard catalog and on one ten times its
// size: for the kinds in turn, and then for each alone.
func onCatalogs(b *testing.B, run func(*testing.B, *catalog.Catalog, []tasks.Kind)) {
	for _, size := range []int{1, 10} {
		c, err := catalog.New(catalog.Main, size)
		require.NoError(b, err)
		b.Run(fmt.Sprintf("x%d/all", size), func(b *testing.B) { b.ReportAllocs(); run(b, c, tasks.Kinds()) })
		for _, kind := range tasks.Kinds() {
			b.Run(fmt.Sprintf("x%d/%s", size, kind), func(b *testing.B) { b.ReportAllocs(); run(b, c, []tasks.Kind{kind}) })
		}
	}
}

func BenchmarkMakeTask(b *testing.B) {
	onCatalogs(b, func(b *testing.B, c *catalog.Catalog, kinds []tasks.Kind) {
		for i := 0; b.Loop(); i++ {
			if _, err := tasks.GenerateOn(c, kinds[i%len(kinds)], i); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkVerdict judges finished sessions, which cost the most.
func BenchmarkVerdict(b *testing.B) {
	onCatalogs(b, func(b *testing.B, c *catalog.Catalog, kinds []tasks.Kind) {
		var made []tasks.Task
		var played []shop.Session
		for i := range 10 * len(kinds) {
			task, err := tasks.GenerateOn(c, kinds[i%len(kinds)], i/len(kinds))
			require.NoError(b, err)
			steps, err := tasks.RouteOn(c, task)
			require.NoError(b, err)
			made, played = append(made, task), append(played, play(shop.Start(c, task.Spec.Setup), steps))
		}
		for i := 0; b.Loop(); i++ {
			if result := verify.Judge(made[i%len(made)], played[i%len(made)]); result.Status != hybrid.Pass {
				b.Fatal(result.Summary())
			}
		}
	})
}

// play takes the steps without their scrolls, which change nothing in the shop.
func play(s shop.Session, steps []expert.Step) shop.Session {
	at := expert.Position{Session: s}
	for _, step := range steps {
		step.Scrolls = 0
		at, _ = at.After(step) // A route that is cut short may be refused, and is judged as it is.
	}
	return at.Session
}

// BenchmarkLongestErrand judges the longest of some errands of the highest level, at its finish.
func BenchmarkLongestErrand(b *testing.B) {
	c, err := catalog.Load(catalog.Main)
	require.NoError(b, err)
	var longest tasks.Task
	for i := 1; i <= 60; i++ {
		task, _, err := tasks.Twins(c, tasks.Errand, i*tasks.MaxLevel-1)
		require.NoError(b, err)
		if task.Difficulty.Steps > longest.Difficulty.Steps && task.Spec.Solution.Answer != nil {
			longest = task
		}
	}
	steps, err := tasks.Route(longest)
	require.NoError(b, err)
	played := play(shop.Start(c, longest.Spec.Setup), steps)
	b.ReportAllocs()
	for b.Loop() {
		if result := verify.Judge(longest, played); result.Status != hybrid.Pass {
			b.Fatal(result.Summary())
		}
	}
	b.ReportMetric(float64(longest.Difficulty.Steps), "actions")
}
