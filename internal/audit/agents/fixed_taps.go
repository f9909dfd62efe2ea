package agents

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

// blindStep is an action at a point of a 1080 by 2400 screen, or at none. Typing enters the instruction's query.
type blindStep struct {
	do   action.Type
	x, y int
	per  repetition
}

// repetition says how a step is repeated by the instruction's quantity.
type repetition int

const (
	once repetition = iota
	eachUnit
	eachFurtherUnit
)

// actions returns the step's for an item, on a screen of any size.
func (s blindStep) actions(screen action.Size, it tasks.Item) []action.Action {
	return slices.Repeat([]action.Action{s.action(screen, it.Query)}, [...]int{once: 1, eachUnit: it.Quantity, eachFurtherUnit: it.Quantity - 1}[s.per])
}

// fittedScript returns what TestFixedTaps found for classic, or else for varied.
func fittedScript(isClassic bool) []blindStep {
	if isClassic {
		return []blindStep{
			{action.Click, 546, 1446, eachUnit}, {action.InputText, 150, 150, once}, {action.Click, 642, 1470, once}, {action.Click, 342, 1434, once},
			{action.Click, 510, 2118, eachUnit}, {do: action.NavigateBack}, {action.InputText, 558, 2058, once},
		}
	}
	return []blindStep{
		{action.InputText, 942, 2238, once}, {action.InputText, 942, 2106, once}, {do: action.Scroll}, {action.Click, 42, 1470, eachUnit},
		{do: action.Scroll}, {action.Click, 522, 1950, eachUnit}, {action.Click, 894, 678, eachUnit}, {action.InputText, 270, 318, once},
		{do: action.Scroll}, {action.Click, 1026, 1782, eachUnit}, {action.Click, 522, 2154, eachUnit}, {do: action.Scroll},
		{action.Click, 522, 990, eachUnit}, {action.Click, 306, 1530, eachUnit}, {do: action.Scroll}, {action.Click, 306, 1746, eachUnit},
	}
}

func (s blindStep) action(screen action.Size, query string) action.Action {
	a := action.Action{Type: s.do}
	if s.x+s.y > 0 {
		a.X, a.Y = new(float64(s.x*screen.Width/1080)), new(float64(s.y*screen.Height/2400))
	}
	switch s.do {
	case action.InputText:
		a.Text, a.ClearText = &query, true
	case action.Scroll:
		a.Direction = action.Down
	}
	return a
}

func fixedTaps() Agent {
	return Agent{Name: "fixed-taps", Role: Chance, Summary: "never looks at the screen: knows the query and the quantity, and taps where that won most often in training",
		applies: func(p *plan) bool { return p.Kind == tasks.SearchAdd }, script: func(p *plan) Want {
			p.MaxTurns = 0
			p.newAgent = func(attempt *Attempt, reach access) rollout.Agent {
				return &blindAgent{gambler: gambler{p, attempt, reach}, script: fittedScript(p.Setup.UI.IsClassic())}
			}
			return gamble()
		}}
}

type blindAgent struct {
	gambler
	script []blindStep
	taken  int
}

func (b *blindAgent) Act(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
	var actions []action.Action
	for _, s := range b.script {
		actions = append(actions, s.actions(shown.Screen, b.plan.Goal.Items[0])...)
	}
	if b.taken == len(actions) || shown.Turn >= shown.MaxTurns {
		return b.claim(ctx, "")
	}
	b.taken++
	return actions[b.taken-1].JSON(), nil
}
