package agents

import (
	"cmp"
	"flag"
	"image"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

var (
	fitTasks   = flag.Int("fit-tasks", 0, "on how many tasks TestFixedTaps fits new scripts, in place of the stored ones")
	fitBeam    = flag.Int("fit-beam", 3, "how many scripts that fitting keeps at each step")
	blindTasks = flag.Int("blind-tasks", 100, "on how many other tasks TestFixedTaps tries each script")
)

// The search's grid, in pixels, how many points it tries at each step, and the length of a script.
const (
	cell        = 12
	columns     = 1080 / cell
	pointsTried = 4
	longest     = 16
)

// blindRun is one task under a script.
type blindRun struct {
	task *tasks.Task
	*glass
}

func blindRuns(t *testing.T, ui string, offset, n int) (runs []blindRun) {
	eachTask(t, api.Selection{Split: tasks.TrainPool, Families: []string{string(tasks.SearchAdd)}, Seed: 19, Offset: offset, N: n}, func(task tasks.Task) {
		task = inInterface(t, task, ui)
		p, err := newPlan(task)
		assert.NoError(t, err)
		runs = append(runs, blindRun{&task, newGlass(p.start, phoneWindow())})
	})
	return runs
}

// after leaves the run as it was, though the two share a screen until an operation draws a new one.
func (r blindRun) after(s blindStep) blindRun {
	g := *r.glass
	g.offsets, g.typed = maps.Clone(g.offsets), maps.Clone(g.typed)
	if s.do == action.InputText || g.focus != nil {
		g.render() // Typing writes into the screen.
	}
	for _, a := range s.actions(action.Size{Width: 1080, Height: 2400}, r.task.Spec.Goal.Items[0]) {
		if g.session.Turns() < r.task.MaxTurns {
			g.act(a.JSON())
		}
	}
	return blindRun{r.task, &g}
}

func (r blindRun) wins(s shop.Session) bool {
	return !slices.Equal(s.State.Cart, s.Setup.Cart) && verify.Judge(*r.task, s.Turn(api.TurnComplete, "")).Status == hybrid.Pass
}

// promise guesses how likely a session is to be won blindly from here.
func (r blindRun) promise(s shop.Session) float64 {
	spec, state, value := &r.task.Spec, &s.State, 0.04
	switch isTyped := len(state.Searches) > 0; {
	case spec.Solution.Impossible != "" || !slices.Equal(state.Wishlist, s.Setup.Wishlist) || len(s.NewOrders()) > 0:
		return 0
	case r.wins(s):
		return 1
	case !slices.Equal(state.Cart, s.Setup.Cart):
		return 0.6 * math.Ceil(*verify.Judge(*r.task, s).Progress)
	case isTyped && state.Page.Screen == shop.Product && spec.Admits(0, s.Catalog.Product(state.Page.Pick.SKU)) && s.Setup.Stock.InStock(state.Page.Pick.SKU):
		if value = 0.38; state.Page.Pick.Quantity == spec.Goal.Items[0].Quantity {
			value = 0.42
		}
		if state.View.Sheet() != nil && slices.Contains(s.Offered(), shop.Op{Verb: shop.Add}) {
			return value + 0.12
		}
	case isTyped && state.Page.Screen == shop.Results && state.Page.Query.Text == spec.Goal.Items[0].Query:
		value = 0.2
	case state.Page.Screen == shop.Search:
		value = 0.1
	case state.View.Sheet() != nil && slices.Contains(s.Offered(), shop.GoTo(shop.Search)):
		return 0.06
	}
	if state.Popup || state.View.Sheet() != nil {
		return value * 0.6
	}
	return value
}

// candidate is a script, with where it has brought each task.
type candidate struct {
	script  []blindStep
	runs    []blindRun
	promise float64
	wins    int
}

func (c candidate) then(s blindStep, patience float64) candidate {
	next := candidate{script: append(slices.Clip(c.script), s)}
	for _, r := range c.runs {
		r = r.after(s)
		promise := r.promise(r.session)
		if next.runs, next.promise = append(next.runs, r), next.promise+math.Pow(promise, 1/patience); promise == 1 {
			next.wins++
		}
	}
	return next
}

// bestPoints tries a tap on every control of every task, and returns the points of the
// screen that gain most over all tasks, with the point that lies in most fields.
func (c candidate) bestPoints(patience float64) (points []image.Point, field image.Point) {
	const cells = columns * 2400 / cell
	var gains, fields [cells]float64
	paint := func(grid *[cells]float64, box image.Rectangle, set func(float64) float64) {
		for y := (box.Min.Y + cell/2) / cell; y*cell+cell/2 < box.Max.Y; y++ {
			for x := (box.Min.X + cell/2) / cell; x*cell+cell/2 < box.Max.X; x++ {
				grid[y*columns+x] = set(grid[y*columns+x])
			}
		}
	}
	for _, r := range c.runs {
		var own [cells]float64
		now := math.Pow(r.promise(r.session), 1/patience)
		gain := func(box image.Rectangle, op, text string) {
			value := 0.0
			if op != "" {
				value = math.Pow(r.promise(r.session.Turn(api.TurnDevice, "").Do(shop.ParseOp(op), text)), 1/patience) - now
			}
			paint(&own, box, func(float64) float64 { return value })
		}
		gain(r.window, r.screen.Outside, "")
		for i, n := range r.nodes {
			if i == 0 || takesTouch(n) {
				gain(r.boxes[i], n.Tap, r.textOf(n))
			}
			if n.Kind == wire.Field && r.session.State.Page.Screen != shop.Results {
				paint(&fields, r.boxes[i], func(n float64) float64 { return n + 1 })
			}
		}
		for i := range gains {
			gains[i] += own[i]
		}
	}
	// Of equal cells, the middle one is safest on other tasks.
	best := func(grid *[cells]float64) image.Point {
		var tops []int
		for i, top := 0, slices.Max(grid[:]); i < cells; i++ {
			if grid[i] == top {
				tops = append(tops, i)
			}
		}
		i := tops[len(tops)/2]
		return image.Pt(i%columns*cell+cell/2, i/columns*cell+cell/2)
	}
	for range pointsTried {
		at := best(&gains)
		points = append(points, at)
		paint(&gains, image.Rect(at.X-200, at.Y-100, at.X+200, at.Y+100).Intersect(phoneWindow()), func(float64) float64 { return math.Inf(-1) })
	}
	return points, best(&fields)
}

func (c candidate) successors(patience float64) (next []candidate) {
	c.runs = slices.DeleteFunc(slices.Clone(c.runs), func(r blindRun) bool { return r.promise(r.session) == 0 })
	points, field := c.bestPoints(patience)
	steps := []blindStep{
		{do: action.InputText}, {do: action.NavigateBack}, {action.InputText, field.X, field.Y, once},
		{action.InputText, points[0].X, points[0].Y, once}, {action.Click, points[0].X, points[0].Y, eachFurtherUnit},
	}
	for i, at := range points {
		if steps = append(steps, blindStep{action.Click, at.X, at.Y, once}); i < 2 {
			steps = append(steps, blindStep{action.Click, at.X, at.Y, eachUnit})
		}
	}
	for _, s := range steps {
		next = append(next, c.then(s, patience))
	}
	// A scroll gains nothing until the tap after it.
	scrolled := c.then(blindStep{do: action.Scroll}, patience)
	points, _ = scrolled.bestPoints(patience)
	for _, per := range []repetition{once, eachUnit} {
		next = append(next, scrolled.then(blindStep{action.Click, points[0].X, points[0].Y, per}, patience))
	}
	return next
}

// search is a beam search for the script that wins most runs. With more patience, it spends more steps on runs that lag.
func search(runs []blindRun, patience float64) (best candidate) {
	for beam := []candidate{{runs: runs}}; len(beam) > 0; {
		var next []candidate
		for _, c := range beam {
			next = append(next, slices.DeleteFunc(c.successors(patience), func(n candidate) bool { return n.promise <= c.promise || len(n.script) > longest })...)
		}
		for _, c := range next {
			best = better(best, c)
		}
		slices.SortStableFunc(next, func(a, b candidate) int { return cmp.Compare(b.promise, a.promise) })
		next = slices.CompactFunc(next, func(a, b candidate) bool { return a.promise == b.promise })
		beam = next[:min(len(next), *fitBeam)]
	}
	return best
}

func better(a, b candidate) candidate {
	if b.wins > a.wins {
		return b
	}
	return a
}

func (c candidate) thenAll(script []blindStep) candidate {
	for _, s := range script {
		c = c.then(s, 1)
	}
	return c
}

// polish puts in steps that only pay later, such as one that closes a pop-up. Each is
// sought among the runs that the script loses, and is kept if the script then wins more.
func polish(runs []blindRun, best candidate) candidate {
	for i := 0; i < len(best.script) && len(best.script) < longest; i++ {
		script, lost := best.script, candidate{}
		before := candidate{runs: runs}.thenAll(script[:i])
		for j, r := range before.thenAll(script[i:]).runs {
			if !r.wins(r.session) {
				lost.runs = append(lost.runs, before.runs[j])
			}
		}
		// A step that the script takes anyway gains most at once, so those for covered screens are sought apart.
		covered := candidate{runs: slices.DeleteFunc(slices.Clone(lost.runs), func(r blindRun) bool { return r.screen.Overlay == nil })}
		for _, group := range []candidate{lost, covered} {
			for _, c := range group.successors(1) {
				if c.promise > group.then(blindStep{do: action.Wait}, 1).promise {
					best = better(best, before.thenAll(c.script).thenAll(script[i:]))
				}
			}
		}
	}
	return best
}

func fit(runs []blindRun) (best candidate) {
	for _, patience := range []float64{1, 2.5} {
		best = better(best, polish(runs, search(runs, patience)))
	}
	return best
}

// The script that wins most of classic shows that the fitting is no straw man.
func TestFixedTaps(t *testing.T) {
	for ui, within := range map[string][2]float64{api.Classic: {65, 100}, api.Varied: {0, 5}} {
		t.Run(ui, func(t *testing.T) {
			script := fittedScript(ui == api.Classic)
			if *fitTasks > 0 {
				fitted := fit(blindRuns(t, ui, *blindTasks, *fitTasks))
				script = fitted.script
				t.Logf("wins %d of the %d tasks that it was fitted to: %v", fitted.wins, *fitTasks, script)
			}
			tried := candidate{runs: blindRuns(t, ui, 0, *blindTasks)}.thenAll(script)
			percent := 100 * float64(tried.wins) / float64(*blindTasks)
			t.Logf("wins %.1f%% of %d other tasks", percent, *blindTasks)
			assert.True(t, percent >= within[0] && percent <= within[1], "that is not within %v", within)
		})
	}
}
