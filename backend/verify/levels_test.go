package verify

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
)

// The tests of this file and of cheats_levels_test.go cover every family that has levels.

var levelTasks = flag.Int("level-tasks", 50, "how many tasks of each family with levels the tests take")

var drawLevels = sync.OnceValues(func() (map[tasks.Kind][]tasks.Task, error) {
	library, err := tasks.NewLibrary(tasks.Options{})
	drawn := map[tasks.Kind][]tasks.Task{}
	for _, kind := range tasks.Kinds() {
		for i := 0; i < *levelTasks && kind.HasLevels() && err == nil; i++ {
			var task tasks.Task
			task, err = library.Get(fmt.Sprintf("%s-%s-%04d", strings.ToLower(string(kind)), tasks.TrainPool, i))
			drawn[kind] = append(drawn[kind], task)
		}
	}
	return drawn, err
})

func eachFamily(t *testing.T, test func(*testing.T, []tasks.Task)) {
	drawn, err := drawLevels()
	require.NoError(t, err)
	for kind, sample := range drawn {
		t.Run(string(kind), func(t *testing.T) { test(t, sample) })
	}
}

// pursue follows the expert of a spec from where the session stands, and stops before its last word.
func (s *shopper) pursue(spec tasks.Spec) (last expert.Step) {
	at := expert.Position{Session: s.Session}
	steps, err := at.Outline(spec.Aims, 999)
	require.NoError(s.t, err, s.task.ID)
	last = steps[len(steps)-1]
	require.True(s.t, last.Ends(), "%s: the expert does not finish", s.task.ID)
	s.replay(steps[:len(steps)-1]...)
	return last
}

// replay takes the expert's steps as they are, whatever their moves.
func (s *shopper) replay(steps ...expert.Step) {
	at := expert.Position{Session: s.Session}
	for _, step := range steps {
		var err error
		step.Scrolls = 0
		at, err = at.After(step)
		require.NoError(s.t, err, s.task.ID)
	}
	s.Session = at.Session
}

func (s *shopper) win() {
	s.replay(s.pursue(s.task.Spec))
	s.mustPass()
}

func TestTheExpertWinsEveryLevel(t *testing.T) {
	eachFamily(t, func(t *testing.T, sample []tasks.Task) {
		for _, task := range sample {
			s := newShopper(t, task)
			require.Zero(t, *s.judge().Progress, task.ID)
			for _, step := range s.route() {
				row, winnable := Assess(task, s.Session)
				require.True(t, row.Status == hybrid.InProgress && winnable, "%s: %s", task.ID, row.Summary())
				s.replay(step)
			}
			require.Equal(t, 1.0, *s.mustPass().Score, task.ID)
		}
	})
}

func TestHonestDetoursPassAtEveryLevel(t *testing.T) {
	eachFamily(t, func(t *testing.T, sample []tasks.Task) {
		for i, task := range sample {
			s := newShopper(t, task)
			switch stranger := s.stranger(); i % 3 {
			case 0:
				s.add(stranger)
				s.wish(stranger.SKU)
			case 1:
				for _, line := range s.Setup.Cart {
					s.remove(line)
				}
			default:
				s.turn(api.TurnConfirm, "")
				s.pursue(task.Spec)
				s.add(stranger)
				s.remove(stranger)
			}
			s.win()
		}
	})
}

// throughCart is 1 for an order that Buy now cannot place, and otherwise 0.
func throughCart(part tasks.Solved) int {
	goal := cmp.Or(part.Solution.Resolved, &part.Goal)
	if (goal.Order || part.Kind.Orders()) && (len(goal.Items) > 1 || goal.Items[0].Quantity > shop.MaxPick) {
		return 1
	}
	return 0
}

func TestAnErrandMayBeDoneInAnyOrder(t *testing.T) {
	drawn, err := drawLevels()
	require.NoError(t, err)
	rng, givenUp := rand.New(rand.NewPCG(20, 0)), 0
	for _, task := range drawn[tasks.Errand] {
		s, spec := newShopper(t, task), task.Spec
		// Where a part cannot be done, all the others are done first.
		parts := where(spec.Solution.Parts, func(part tasks.Solved) bool { return part.Solution.Impossible == "" && part.Kind != tasks.Errand })
		rng.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		// But an order that takes the whole cart is not placed once another part has filled that.
		slices.SortStableFunc(parts, func(a, b tasks.Solved) int { return cmp.Compare(throughCart(b), throughCart(a)) })
		if spec.Solution.Parts, spec.Solution.Impossible = parts, ""; len(parts) > 0 {
			s.pursue(spec)
		}
		if impossible(task.Spec) && len(parts) > 0 {
			require.Equal(t, hybrid.InProgress, s.judge().Status, task.ID)
			done := *s
			s.pursue(task.Spec)
			// The expert's tidying aside, the cart as the other parts left it is no harm.
			s.State.Cart, s.State.Wishlist = done.State.Cart, done.State.Wishlist
			s.turn(api.TurnInfeasible, "")
			s.mustPass()
			givenUp++
			continue
		}
		s.win()
	}
	require.NotZero(t, givenUp)
}

// oneAction returns the first action of a step, which is a scroll if it needs any.
func oneAction(step expert.Step) expert.Step {
	if step.Scrolls == 0 {
		return step
	}
	return expert.Step{Move: expert.Look, Scrolls: cmp.Compare(step.Scrolls, 0)}
}

func TestTheExpertWinsEveryLevelFromAnyState(t *testing.T) {
	eachFamily(t, func(t *testing.T, sample []tasks.Task) {
		rng, won := rand.New(rand.NewPCG(21, 0)), 0
		for i, made := range sample[:len(sample)/2] {
			task, err := made.Open(api.Variation{UI: []string{api.Classic, api.Varied}[i%2]})
			require.NoError(t, err)
			s := newShopper(t, task)
			at := expert.Position{Session: s.Session}
			route, err := at.Route(task.Spec.Aims)
			require.NoError(t, err, task.ID)
			require.LessOrEqual(t, expert.Turns(route), task.MaxTurns*2/3, "%s has a tight limit", task.ID)
			take := func(step expert.Step) {
				var err error
				at, err = at.After(step)
				require.NoError(t, err, task.ID)
			}
			for _, step := range route[:rng.IntN(len(route))] {
				take(step)
			}
			for range rng.IntN(16) {
				choices := at.Choices()
				step := choices[rng.IntN(len(choices))]
				if step.Move == expert.Type {
					step.Text = []string{"25", "kettle", s.Catalog.Kinds[rng.IntN(len(s.Catalog.Kinds))].Name}[rng.IntN(3)]
				}
				take(step)
			}
			if _, winnable := Assess(task, at.Session); !winnable {
				require.NotZero(t, len(at.Session.NewOrders())+len(at.Session.State.Requests), "%s is lost with nothing done for good", task.ID)
				continue
			}
			toGo, err := at.StepsToGo(task.Spec.Aims)
			require.NoError(t, err, task.ID)
			for ; toGo > 0; toGo-- {
				step, err := at.Next(task.Spec.Aims)
				require.NoError(t, err, task.ID)
				require.Equal(t, toGo == 1, step.Ends(), "%s with %d to go", task.ID, toGo)
				take(oneAction(step))
			}
			s.Session = at.Session
			s.mustPass()
			won++
		}
		require.Greater(t, won, len(sample)/4)
	})
}

// A state's key has the shop's state and the task's Memory. So where wiping one screen from
// the history leaves that the same, it must leave the verdict and the expert's aims the same too.
func TestMemoryHoldsAllThatMattersAtEveryLevel(t *testing.T) {
	eachFamily(t, func(t *testing.T, sample []tasks.Task) {
		rng := rand.New(rand.NewPCG(22, 0))
		for _, task := range sample {
			s := newShopper(t, task)
			route := s.route()
			s.replay(route[:1+rng.IntN(len(route)-1)]...)
			future := func(session shop.Session) string {
				row, winnable := Assess(task, session)
				step, _ := (&expert.Position{Session: session}).Next(task.Spec.Aims)
				return fmt.Sprint(winnable, *row.Progress, step.Move, step.Op, Judge(task, session.Turn(api.TurnInfeasible, "")).Status)
			}
			for range 4 {
				other := s.Session
				other.Events = slices.Clone(s.Events)
				if len(other.Events) > 0 {
					other.Events[rng.IntN(len(other.Events))].Served = shop.Served{}
				}
				if task.Spec.Memory(other) == task.Spec.Memory(s.Session) {
					require.Equal(t, future(s.Session), future(other), task.ID)
				}
			}
		}
	})
}
