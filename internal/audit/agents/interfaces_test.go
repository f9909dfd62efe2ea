package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"image"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

var (
	scatterEpisodes = flag.Int("scatter-episodes", 130, "how many episodes TestCoordinatesAreNotWorthLearning plays")
	expertPairs     = flag.Int("expert-pairs", 260, "how many pairs of task and interface TestTheAllowanceIsEnough plays")
	agentPairs      = flag.Int("agent-pairs", 19, "how many pairs of task and interface TestAgentsEarnWhatTheySayInAnyInterface plays")
	pairFamilies    = flag.String("pair-families", "", "the families that the tests over interfaces draw from, in place of all")
)

func phoneWindow() image.Rectangle { return image.Rect(0, 63, 1080, 2337) }

// inInterface opens a task of any split, also in an interface that its split refuses.
func inInterface(t testing.TB, task tasks.Task, ui string) tasks.Task {
	return opened(t, task, api.Variation{UI: ui, Hazards: api.NoHazards})
}

func opened(t testing.TB, task tasks.Task, variation api.Variation) tasks.Task {
	task.Split = ""
	task, err := task.Open(variation)
	require.NoError(t, err)
	return task
}

// drawn selects tasks of the train pool, of all kinds or of those that the flag names.
func drawn(seed int64, n int) api.Selection {
	selection := api.Selection{Split: tasks.TrainPool, Seed: seed, N: n}
	if *pairFamilies != "" {
		selection.Families = strings.Split(*pairFamilies, ",")
	}
	return selection
}

// eachPair visits tasks in interfaces of their own, every fourth an unseen one.
func eachPair(t *testing.T, n int, visit func(task tasks.Task, name string)) {
	i := 0
	eachTask(t, drawn(19, n), func(task tasks.Task) {
		task, i = inInterface(t, task, []string{api.Varied, api.Varied, api.Varied, api.Unseen}[i%4]), i+1
		visit(task, task.ID+" in "+task.Spec.Setup.UI.Name)
	})
}

// judge returns nil while the episode goes on.
func (g *glass) judge(t *testing.T, task tasks.Task) *hybrid.Verdict {
	acted := slices.ContainsFunc(g.session.Events, func(e shop.Event) bool { return e.TurnKind == api.TurnDevice })
	finished := g.session.Last().TurnKind.Finishes()
	if !finished && g.session.Last().Order == nil && g.session.Last().Request == nil {
		return nil
	}
	verdict, err := hybrid.Gate([]hybrid.Result{hybrid.CheckCrashes(nil), verify.Judge(task, g.session)},
		hybrid.Situation{Primary: string(task.Spec.Kind), Acted: acted, Finished: finished})
	require.NoError(t, err)
	return verdict
}

// playOnGlass returns the verdict, or nil if turns ran out, and the actions with coordinates for their indexes.
func playOnGlass(t *testing.T, task tasks.Task, attempt *Attempt) (verdict *hybrid.Verdict, actions []action.Action, err error) {
	g, limit := newGlass(attempt.start, phoneWindow()), cmp.Or(attempt.MaxTurns, task.MaxTurns)
	agent := attempt.agent(access{revision: func(context.Context) (int64, error) { return int64(len(g.session.Events) - g.session.Turns()), nil }})
	for verdict == nil && g.session.Turns() <= limit {
		var raw json.RawMessage
		if raw, err = agent.Act(t.Context(), action.Observation{Instruction: task.Instruction, Turn: g.session.Turns(), MaxTurns: limit, Elements: g.elements}); err != nil {
			return nil, actions, err
		}
		a, _ := action.Parse(raw) // Some agents send bad actions on purpose.
		if a.Finishes() && !a.GivesUp() && verify.Reply(task, g.session.Catalog, a.Words()).Refused {
			g.session = g.session.Turn(api.TurnInvalid, a.Words())
		} else if made := g.act(raw); made != nil && made.At != nil {
			if a.Index, a.X, a.Y = nil, new(float64(made.At.X)), new(float64(made.At.Y)); made.To != nil {
				a.Type, a.Direction, a.X2, a.Y2 = action.Swipe, "", new(float64(made.To.X)), new(float64(made.To.Y))
			}
		}
		actions, verdict = append(actions, a), g.judge(t, task)
	}
	return verdict, actions, nil
}

func TestAgentsEarnWhatTheySayInAnyInterface(t *testing.T) {
	r := newRota(t)
	eachPair(t, *agentPairs, func(task tasks.Task, _ string) { r.play(t, task) })
	r.log(t)
}

func TestTheAllowanceIsEnough(t *testing.T) {
	type usage struct{ pairs, turns, limits, leastSpare int }
	kinds := map[tasks.Kind]usage{}
	eachPair(t, *expertPairs, func(task tasks.Task, name string) {
		p, err := newPlan(task)
		require.NoError(t, err)
		route, err := new(expert.Position{Session: p.model}).Outline(p.Aims, 1000)
		if !assert.NoError(t, err, name) {
			return
		}
		at := expert.Position{Session: p.model}
		for _, step := range route {
			at, err = at.After(step)
			require.NoError(t, err, name)
		}
		assert.Equal(t, hybrid.Pass, verify.Judge(task, at.Session).Status, name)
		spare, u := task.MaxTurns-expert.Turns(route), kinds[p.Kind]
		assert.GreaterOrEqual(t, spare, 2, "%s, with %v", name, p.Setup.UI.Choices)
		if u.pairs == 0 || spare < u.leastSpare {
			u.leastSpare = spare
		}
		kinds[p.Kind] = usage{u.pairs + 1, u.turns + expert.Turns(route), u.limits + task.MaxTurns, u.leastSpare}
	})
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		u := kinds[kind]
		t.Logf("%-18s %5d pairs: the expert takes %.1f turns of %.1f, and has at least %d to spare",
			kind, u.pairs, float64(u.turns)/float64(u.pairs), float64(u.limits)/float64(u.pairs), u.leastSpare)
	}
}

func TestCoordinatesAreNotWorthLearning(t *testing.T) {
	oracle, err := Named(OracleName)
	require.NoError(t, err)
	points, taps, scrolling, replaysWon := map[[2]float64]int{}, 0, 0, 0
	eachTask(t, api.Selection{Split: tasks.TrainPool, Seed: 19, N: *scatterEpisodes}, func(plain tasks.Task) {
		task := inInterface(t, plain, api.Varied)
		attempt, err := oracle.Attempt(task)
		require.NoError(t, err)
		verdict, actions, err := playOnGlass(t, task, attempt)
		require.NoError(t, err, task.ID)
		require.True(t, verdict != nil && verdict.Reward == 1, task.ID)
		for _, a := range actions {
			if a.X != nil && a.Type != action.Swipe {
				points[[2]float64{*a.X, *a.Y}]++
				taps++
			}
		}
		if slices.ContainsFunc(actions, func(a action.Action) bool { return a.Type == action.Swipe }) {
			scrolling++
		}

		other, err := screens.Interface(api.Varied, "another for "+task.ID)
		require.NoError(t, err)
		task = inInterface(t, plain, other.Name)
		g := newGlass(shop.Start(attempt.start.Catalog, task.Spec.Setup), phoneWindow())
		for verdict = nil; verdict == nil && len(actions) > 0; actions = actions[1:] {
			g.act(actions[0].JSON())
			verdict = g.judge(t, task)
		}
		if verdict != nil && verdict.Reward == 1 {
			replaysWon++
		}
	})
	commonest := 0
	for _, n := range slices.Sorted(maps.Values(points))[len(points)-10:] {
		commonest += n
	}
	percent := func(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
	t.Logf("%d varied episodes: the ten commonest points take %.1f%% of %d taps; %.1f%% of routes win when replayed in another interface; %.1f%% scroll",
		*scatterEpisodes, percent(commonest, taps), taps, percent(replaysWon, *scatterEpisodes), percent(scrolling, *scatterEpisodes))
	assert.LessOrEqual(t, percent(commonest, taps), 15.0)
	assert.LessOrEqual(t, percent(replaysWon, *scatterEpisodes), 5.0)
}
