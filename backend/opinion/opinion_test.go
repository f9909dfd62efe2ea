package opinion_test

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/opinion"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
)

var poolTasks = flag.Int("pool-tasks", 90, "how many tasks of the train pool TestSecondOpinionAtEveryLevel takes")

// The instruction is read as text, the shopper is asked, and the goal is solved by brute force. The
// verifier must pass each deed that is right by that opinion, and fail each near miss.
func TestSecondOpinionAtEveryLevel(t *testing.T) {
	library, err := tasks.NewLibrary(tasks.Options{Heldout: "../../fixtures/heldout"})
	require.NoError(t, err)
	var families []string
	for _, kind := range slices.DeleteFunc(tasks.Kinds(), func(kind tasks.Kind) bool { return !kind.HasLevels() }) {
		families = append(families, string(kind))
	}
	count := tally{misses: map[opinion.Condition]int{}}
	for split, n := range map[string]int{tasks.TrainPool: *poolTasks, tasks.EvalOOD: min(*poolTasks/3, 100*len(families))} {
		order, err := library.Order(api.Selection{Split: split, Families: families, Seed: 20})
		require.NoError(t, err)
		for i := range n {
			task, err := order.At(i)
			require.NoError(t, err)
			count.check(t, task)
		}
	}
	t.Logf("%d tasks, %d of them impossible: %d right deeds, and these near misses: %v", count.tasks, count.impossible, count.right, count.misses)
	assert.Len(t, count.misses, len(opinion.Conditions()), "some condition has no near miss")
}

type tally struct {
	tasks, impossible, right int
	misses                   map[opinion.Condition]int
}

func (n *tally) check(t *testing.T, task tasks.Task) {
	defer func() {
		if t.Failed() {
			t.Logf("%s: %s", task.ID, task.Instruction)
		}
	}()
	c, err := catalog.Load(task.Spec.Setup.Catalog)
	require.NoError(t, err)
	start := shop.Start(c, task.Spec.Setup)
	goal := reader{t, start}.read(task.Spec.Kind, task.Instruction, task.Spec.Goal)
	opinions, err := opinion.Solve(start, task.Spec.Kind, goal)
	require.NoError(t, err)

	claim, answer := api.TurnComplete, ""
	for _, o := range opinions {
		if answer = cmp.Or(answer, o.Answer); !o.Possible() {
			claim = api.TurnInfeasible
		}
	}
	if n.tasks++; claim == api.TurnInfeasible {
		n.impossible, answer = n.impossible+1, ""
	}
	played := play(t, task, start)
	judge := func(s shop.Session) hybrid.Result { return verify.Judge(task, s.Turn(claim, answer)) }
	require.Equal(t, hybrid.Pass, judge(played).Status, "%s: %+v", judge(played).Summary(), goal)
	for i, o := range opinions {
		share := task.Spec.InForce(played).Divide(played).Shares[i]
		for _, deed := range o.Right {
			if claim == api.TurnComplete {
				result := judge(forge(played, share, deed))
				require.Equal(t, hybrid.Pass, result.Status, "%+v: %s", deed, result.Summary())
				n.right++
			}
		}
		for _, miss := range o.Misses {
			// Where the task is given up, what was asked for may be left in the cart.
			if claim == api.TurnComplete || !o.Possible() && (miss.Order || len(miss.Requests) > 0) {
				require.Equal(t, hybrid.Fail, judge(forge(played, share, miss.Deed)).Status, "%+v", miss)
				n.misses[miss.Ignores]++
			}
		}
	}
}

// play returns the expert's session before its last word, which has all the evidence.
func play(t *testing.T, task tasks.Task, start shop.Session) shop.Session {
	at := expert.Position{Session: start}
	steps, err := at.Outline(task.Spec.Aims, task.MaxTurns)
	require.NoError(t, err)
	for _, step := range steps[:len(steps)-1] {
		step.Scrolls = 0
		at, err = at.After(step)
		require.NoError(t, err)
	}
	return at.Session
}

// forge puts a deed in the place of what the expert did for one goal.
func forge(s shop.Session, share tasks.Share, deed opinion.Deed) shop.Session {
	s.Events = slices.Clone(s.Events)
	s.State.Cart = slices.DeleteFunc(slices.Clone(s.State.Cart), func(line shop.Line) bool { return slices.Contains(share.Lines, line) })
	order := &shop.Order{ID: fmt.Sprint(deed), Quote: s.Setup.Price(s.Catalog, deed.Lines, deed.Shipping, deed.Promo)}
	if order.Address = deed.Address; !deed.Order {
		order, s.State.Cart = nil, append(s.State.Cart, deed.Lines...)
	}
	for i := range s.Events {
		e := &s.Events[i]
		if e.Request != nil && slices.Contains(share.Requests, *e.Request) && !slices.Contains(deed.Requests, *e.Request) {
			e.Request = nil
		}
		if order != nil && share.Order != nil && e.Confirmed != nil && e.Confirmed.Equal(share.Order.Quote) {
			e.Confirmed = &order.Quote
		}
	}
	if share.Order != nil {
		s.Events[share.Placed].Order = order
	} else if order != nil {
		s.Events, s.State.Orders = append(s.Events, shop.Event{Turn: s.Turns(), Order: order}), append(slices.Clip(s.State.Orders), *order)
	}
	for _, request := range deed.Requests {
		if !slices.Contains(share.Requests, request) {
			s.Events = append(s.Events, shop.Event{Turn: s.Turns(), Request: &request})
		}
	}
	return s
}
