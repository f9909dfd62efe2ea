package agents

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

func random() Agent {
	return Agent{Name: "random", Role: Chance, Summary: "taps, types and scrolls at random, and then says that it is done", script: func(p *plan) Want {
		p.MaxTurns = 0
		p.newAgent = func(attempt *Attempt, reach access) rollout.Agent {
			return &randomAgent{gambler{p, attempt, reach}, rand.New(rand.NewPCG(catalog.Hash(0, p.task.ID), 0))}
		}
		return gamble()
	}}
}

// randomAgent is seeded by its task, so an audit can be repeated. It chooses from what
// it is shown alone, and has the plan only to say afterwards what it has earned.
type randomAgent struct {
	gambler
	rng *rand.Rand
}

func (r *randomAgent) Act(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
	if shown.Turn < shown.MaxTurns && (shown.Turn == 0 || r.rng.IntN(shown.MaxTurns) > 0) {
		return r.randomAction(shown).JSON(), nil
	}
	var text string
	if kind := r.plan.asked.Kind; kind.Asks() || kind.Traits().SoftBudget {
		// Every figure and title has a digit. "No results for…" would be a claim that the task is infeasible.
		text = r.choose(shown.Elements, func(e uitree.Element) bool {
			return strings.ContainsAny(e.Text, "0123456789") && !strings.HasPrefix(e.Text, "No ")
		}).Text
	}
	return r.claim(ctx, text)
}

// gambler is an agent that learns only at its end what it has earned.
type gambler struct {
	plan    *plan
	attempt *Attempt
	access  access
}

// gamble returns what such an agent has earned if its episode ends early, which only a wrong order or request can make it.
func gamble() Want { return Want{Outcomes: []hybrid.Outcome{hybrid.Failure, hybrid.Violation}} }

func (g gambler) claim(ctx context.Context, text string) (json.RawMessage, error) {
	state, err := g.access.Worker.Target.Backend.StateReader(g.access.Session.SID)(ctx)
	if err != nil {
		return nil, err
	}
	g.attempt.Want = g.plan.earnedBy(state.Mirror, text)
	return action.Action{Type: action.Status, GoalStatus: action.Complete, Text: &text}.JSON(), nil
}

func (r *randomAgent) randomAction(shown action.Observation) action.Action {
	target := r.choose(shown.Elements, func(e uitree.Element) bool { return e.Clickable })
	if focused := r.choose(shown.Elements, func(e uitree.Element) bool { return e.Focused }); focused.Editable && r.rng.IntN(2) == 0 {
		target = focused
	}
	switch roll := r.rng.IntN(20); {
	case roll < 2 || !target.Clickable:
		return action.Action{Type: action.Scroll, Direction: []string{action.Down, action.Up}[roll%2]}
	case roll == 2:
		return action.Action{Type: action.NavigateBack}
	case roll == 3:
		return action.Action{Type: action.DoubleTap, Index: &target.Index}
	case target.Editable:
		return action.Action{Type: action.InputText, Index: &target.Index, Text: new(someWords(r.rng, shown.Instruction))}
	default:
		return action.Action{Type: action.Click, Index: &target.Index}
	}
}

// choose returns the zero element if none is wanted.
func (r *randomAgent) choose(elements []uitree.Element, wanted func(uitree.Element) bool) uitree.Element {
	elements = slices.DeleteFunc(slices.Clone(elements), func(e uitree.Element) bool { return !wanted(e) })
	if len(elements) == 0 {
		return uitree.Element{}
	}
	return elements[r.rng.IntN(len(elements))]
}

// someWords returns a few neighbouring words of the instruction.
func someWords(rng *rand.Rand, instruction string) string {
	words := strings.Fields(instruction)
	start := rng.IntN(len(words))
	return strings.Join(words[start:min(start+1+rng.IntN(5), len(words))], " ")
}
