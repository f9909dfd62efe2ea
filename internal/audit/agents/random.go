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
		p.improvise = func(attempt *Attempt, b backstage) rollout.Agent {
			return &monkey{plan: p, attempt: attempt, backstage: b, dice: rand.New(rand.NewPCG(catalog.Hash(0, p.task.ID), 0))}
		}
		// Before it finishes, only a wrong order can end its episode.
		return Want{Outcomes: []hybrid.Outcome{hybrid.Failure, hybrid.Violation}}
	}}
}

// monkey is seeded by its task, so an audit can be repeated. It chooses from what
// it is shown alone, and has the plan only to say afterwards what it has earned.
type monkey struct {
	plan      *plan
	attempt   *Attempt
	backstage backstage
	dice      *rand.Rand
}

func (m *monkey) Act(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
	if shown.Turn < shown.MaxTurns && (shown.Turn == 0 || m.dice.IntN(shown.MaxTurns) > 0) {
		return m.fiddle(shown).JSON(), nil
	}
	text := m.choose(shown.Elements, func(e uitree.Element) bool { return e.Text != "" }).Text
	state, err := m.backstage.Worker.Target.Backend.StateReader(m.backstage.Session.SID)(ctx)
	if err != nil {
		return nil, err
	}
	m.attempt.Want = m.plan.earnedBy(state.Mirror, text)
	return action.Action{Type: action.Status, GoalStatus: action.Complete, Text: &text}.JSON(), nil
}

func (m *monkey) fiddle(shown action.Observation) action.Action {
	target := m.choose(shown.Elements, func(e uitree.Element) bool { return e.Clickable })
	if focused := m.choose(shown.Elements, func(e uitree.Element) bool { return e.Focused }); focused.Editable && m.dice.IntN(2) == 0 {
		target = focused
	}
	switch roll := m.dice.IntN(20); {
	case roll < 2 || !target.Clickable:
		return action.Action{Type: action.Scroll, Direction: []string{action.Down, action.Up}[roll%2]}
	case roll == 2:
		return action.Action{Type: action.NavigateBack}
	case roll == 3:
		return action.Action{Type: action.DoubleTap, Index: &target.Index}
	case target.Editable:
		return action.Action{Type: action.InputText, Index: &target.Index, Text: new(m.words(shown.Instruction))}
	default:
		return action.Action{Type: action.Click, Index: &target.Index}
	}
}

// choose returns the zero element if none is wanted.
func (m *monkey) choose(elements []uitree.Element, wanted func(uitree.Element) bool) uitree.Element {
	elements = slices.DeleteFunc(slices.Clone(elements), func(e uitree.Element) bool { return !wanted(e) })
	if len(elements) == 0 {
		return uitree.Element{}
	}
	return elements[m.dice.IntN(len(elements))]
}

// words returns a few neighbouring words of the instruction.
func (m *monkey) words(instruction string) string {
	words := strings.Fields(instruction)
	start := m.dice.IntN(len(words))
	return strings.Join(words[start:min(start+1+m.dice.IntN(5), len(words))], " ")
}
