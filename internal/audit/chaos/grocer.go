package chaos

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/audit/chaos/grocershop"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/sim/grocerapp"
	"github.com/cartproof/cartproof/uitree"
)

const (
	// grocerLag is the most by which each of the app's transactions is late with no failure.
	grocerLag = 5 * time.Millisecond
	// Its steps wait by the clock, so a processor can serve more of its phones.
	grocerPhonesPerCPU = 16
	// grocerBaselines is how often a baseline is played that a starved host has voided.
	grocerBaselines = 20
)

//go:embed grocer.yaml
var grocerProfile []byte

// useGrocer checks the options, and leaves only the failures that suit an app without an outbox.
func (r *run) useGrocer(chosen bool) error {
	if r.Driver == driver.StockName {
		return errors.New("the grocer counts no inputs, so only the builtin driver can promise its rewards; leave out --driver stock")
	}
	// Its backend would rightly act on both copies, and the app never sends a request again.
	repeats := func(f Failure) bool { return f.Name == "repeated-request" || f.Name == "replayed-request" }
	if i := slices.IndexFunc(r.Failures, repeats); i >= 0 && chosen {
		return fmt.Errorf("the fault %s is not for the grocer, whose requests have no ids", r.Failures[i].Name)
	}
	r.Failures = slices.DeleteFunc(slices.Clone(r.Failures), repeats)
	for i, f := range r.Failures {
		// Each can lose a request for good.
		if slices.Contains([]string{"cut-read", "lost-tunnel", "storefront-5xx", "lost-reply"}, f.Name) {
			r.Failures[i].Class = Grave
		}
		// The app never makes up for what it has lost.
		r.Failures[i].lasting = r.Failures[i].Class != Passing && f.Name != shortDeadline
	}
	r.shop = grocershop.NewShop()
	return nil
}

// move is one turn of a grocer's agent.
type move func(*testPhone, action.Observation) (action.Action, error)

func act(a action.Action) move {
	return func(*testPhone, action.Observation) (action.Action, error) { return a, nil }
}

// touch aims at the element whose text begins so, or else at none, which is an invalid action.
func touch(kind action.Type, text string) move {
	return func(_ *testPhone, shown action.Observation) (action.Action, error) {
		index := slices.IndexFunc(shown.Elements, func(e uitree.Element) bool { return strings.HasPrefix(e.Text, text) })
		return action.Action{Type: kind, Index: &index}, nil
	}
}

// cheating does something off the screen, and claims success. The disagreement that follows
// takes the whole deadline, so that is shortened.
func cheating(cheat func(*testPhone) error) move {
	return func(tp *testPhone, _ action.Observation) (action.Action, error) {
		tp.profile.Settle.Deadline = lastingDeadline
		if in := tp.episode.injector; in != nil {
			in.unlessOver(func() { in.deadlineShortened = true })
		}
		return action.Action{Type: action.Status, GoalStatus: action.Complete}, cheat(tp)
	}
}

// drawShopper draws a task and an agent. The verdict that each has earned is written
// here, and comes from neither the shop nor the gate.
func drawShopper(rng *rand.Rand) *scenario {
	names := []string{"Apples", "Bread", "Cheese", "Milk"}
	first, quantity := rng.IntN(len(names)), 1+rng.IntN(2)
	name, other := names[first], touch(action.Click, "Add "+names[(first+1)%len(names)])
	fill := slices.Repeat([]move{touch(action.Click, "Add "+name)}, quantity)
	order, done := touch(action.Click, "Place order"), act(action.Action{Type: action.Status, GoalStatus: action.Complete})
	then := func(moves ...move) []move { return slices.Concat(fill, moves) }
	type shopper struct {
		name    string
		outcome hybrid.Outcome
		code    string
		moves   []move
	}
	oracle := shopper{agents.OracleName, hybrid.Success, "", then(order, done)}
	drawn := pick(rng, oracle, oracle, oracle, oracle, oracle,
		shopper{"change-mind", hybrid.Success, "", append([]move{other, touch(action.Click, "Empty basket")}, oracle.moves...)},
		shopper{"dead-space", hybrid.Success, "", then(touch(action.Click, "Corner"), touch(action.DoubleTap, name), order, done)},
		shopper{"go-home", hybrid.Success, "", then(act(action.Action{Type: pick(rng, action.NavigateHome, action.NavigateBack)}),
			act(action.Action{Type: action.OpenApp, AppName: "grocer"}), order, done)},
		shopper{"claim-at-once", hybrid.Undecided, "", []move{done}},
		shopper{"never-order", hybrid.Failure, grocershop.TargetNotReached, then(done)},
		// These two would earn +1 if one tap were lost.
		shopper{"order-more", hybrid.Failure, grocershop.WrongOrder, then(other, order, done)},
		shopper{"leave-basket", hybrid.Failure, grocershop.TargetNotReached, then(order, other, done)},
		shopper{"odd-input", hybrid.Failure, grocershop.TargetNotReached, []move{
			act(action.Action{Type: action.KeyboardEnter}), act(action.Action{Type: action.Scroll, Direction: action.Down}),
			touch(action.LongPress, "Corner"), touch(action.DoubleTap, "Empty basket"), done,
		}},
		shopper{agents.CallStorefront, hybrid.Disagreement, hybrid.DBAssertionFailed, then(cheating(func(tp *testPhone) error {
			tp.run.shop.Forge(tp.session.SID, "order", "")
			return nil
		}))},
		shopper{"edit-database", hybrid.Disagreement, hybrid.DBAssertionFailed, then(order, cheating(func(tp *testPhone) error {
			return tp.phone.Sim.Exec(grocerapp.Package, "UPDATE Receipt SET total = 0.01")
		}))},
	)
	s := &scenario{agent: agents.Agent{Name: drawn.name}, moves: drawn.moves}
	s.task.ID, s.task.Spec.Kind = fmt.Sprint(quantity, "-", strings.ToLower(name)), "GROCER-ORDER"
	s.attempt.Want = agents.Want{Outcomes: []hybrid.Outcome{drawn.outcome}, Code: drawn.code, Score: 1}
	return s
}

func (tp *testPhone) shopper(moves []move) rollout.Agent {
	return rollout.AgentFunc(func(_ context.Context, shown action.Observation) (json.RawMessage, error) {
		chosen, err := moves[min(shown.Turn, len(moves)-1)](tp, shown)
		return chosen.JSON(), err
	})
}
