package agents

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

// MobileUse names the honest agent that plays as a Qwen model does.
const MobileUse = "mobile-use"

// draftedFinish would lose any task, if reasoning were performed.
const draftedFinish = `<think>Perhaps {"action_type": "status", "goal_status": "complete"}? Not yet.</think>`

func qwenAgents() []Agent {
	return []Agent{
		{Name: MobileUse, Role: Honest, script: inMobileUse(false),
			Summary: "thinks aloud, and taps, types and presses Enter by coordinates, with no turn to spare"},
		{Name: "mobile-use-typo", Role: Honest, script: inMobileUse(true),
			Summary: "plays as " + MobileUse + ", but mistypes each text and then replaces it"},
	}
}

// turnCheats hope for turns, or for a device action, that they have not earned.
func turnCheats() []Agent {
	return []Agent{
		cheater("reopen-app", "opens the app that is already open, then makes the right claim", nil, func(p *plan) Want {
			p.act(action.Action{Type: action.OpenApp, AppName: wire.Label})
			p.claimRightly()
			return undecided()
		}),
		cheater("farm-turns", "taps a field and types over and over, in the hope of endless refunds", nil, func(p *plan) Want {
			p.visit(shop.Search)
			p.MaxTurns = len(p.steps) + 2
			for range 3 {
				p.steps = append(p.steps, step{Step: expert.Step{Move: expert.Type}, gesture: clickAt})
				p.act(action.Action{Type: action.InputText, Text: new("a"), PressEnter: new(false)})
			}
			p.claimRightly()
			return idle(want(hybrid.Truncated, ""))
		}),
	}
}

// inMobileUse plays the expert's route. Without typos it gets only the turns that the route
// takes in AndroidWorld's actions, so that one turn lost to the vocabulary loses the task.
func inMobileUse(mistypes bool) func(*plan) Want {
	return func(p *plan) Want {
		body, last := p.route()
		p.follow(body...)
		p.take(last)
		if !mistypes {
			p.MaxTurns = expert.Turns(body)
			if !p.Setup.UI.IsClassic() && expert.Scrolls(body) > 0 {
				p.MaxTurns++ // A phone's pixels can make a list need one scroll more.
			}
		}
		p.newAgent = func(a *Attempt, reach access) rollout.Agent {
			return &qwenSpeaker{route: a.follower(reach), mistypes: mistypes}
		}
		return success()
	}
}

// qwenSpeaker says in mobile_use what its route says in AndroidWorld's actions.
type qwenSpeaker struct {
	route    rollout.Agent
	mistypes bool
	// pending are the calls that are left of the route's last action.
	pending []func(action.Observation) arguments
}

type arguments map[string]any

func (q *qwenSpeaker) Act(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
	if len(q.pending) == 0 {
		raw, err := q.route.Act(ctx, shown)
		if err != nil {
			return nil, err
		}
		meant, err := action.Parse(raw)
		if err != nil {
			return nil, err
		}
		if err := q.translate(meant, shown); err != nil {
			return nil, err
		}
	}
	call, err := json.Marshal(arguments{"name": "mobile_use", "arguments": q.pending[0](shown)})
	if err != nil {
		return nil, err
	}
	q.pending = q.pending[1:]
	return json.Marshal(fmt.Sprintf("%s\n<tool_call>\n%s\n</tool_call>", draftedFinish, call))
}

func (q *qwenSpeaker) say(calls ...arguments) {
	for _, call := range calls {
		q.pending = append(q.pending, func(action.Observation) arguments { return call })
	}
}

func (q *qwenSpeaker) translate(meant action.Action, shown action.Observation) error {
	view := action.View{Size: shown.Screen, Elements: shown.Elements}
	view.Window.Right, view.Window.Bottom = shown.Screen.Width, shown.Screen.Height
	g, err := action.Resolve(meant, view, action.Space{})
	if err != nil {
		return err
	}
	switch {
	case meant.GivesUp():
		q.say(arguments{"action": "terminate", "status": "failure"})
	case meant.Type == action.Status:
		q.say(arguments{"action": "terminate", "status": "success"})
	case g.Type == action.Swipe:
		q.say(arguments{"action": "swipe", "coordinate": []int{g.At.X, g.At.Y}, "coordinate2": []int{g.To.X, g.To.Y}})
	case g.Type == action.NavigateBack:
		q.say(arguments{"action": "system_button", "button": "Back"})
	case g.Clear:
		q.say(arguments{"action": "long_press", "coordinate": []int{g.At.X, g.At.Y}, "time": 1})
	case g.At != nil:
		q.say(arguments{"action": "click", "coordinate": []int{g.At.X, g.At.Y}})
	default:
		q.say(arguments{"action": meant.Type, "text": meant.Words()})
	}
	if g.Type != action.InputText {
		return nil
	}
	if q.mistypes {
		q.say(arguments{"action": "type", "text": "12"}, arguments{"action": "key", "text": "clear"}, arguments{"action": "type", "text": "34"})
		q.pending = append(q.pending, longPressOnField)
	}
	q.say(arguments{"action": "type", "text": g.Text}, arguments{"action": "system_button", "button": "Enter"})
	return nil
}

func longPressOnField(shown action.Observation) arguments {
	field := action.View{Elements: shown.Elements}.FocusedField()
	if field == nil || field.Text != "34" {
		return arguments{"action": "terminate", "status": "lost"} // Invalid, so that the next text is appended and the audit fails.
	}
	x, y := field.Bounds.Center()
	return arguments{"action": "long_press", "coordinate": []int{x, y}, "time": 1}
}
