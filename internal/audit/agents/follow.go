package agents

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

// step is a step of a route, or else one of the things that no route holds.
type step struct {
	expert.Step
	// literal is sent as it is.
	literal json.RawMessage
	// offScreen bypasses the screen, and takes no turn.
	offScreen func(ctx context.Context, reach access) error
	// gesture, if set, touches the element in place of a click by its index.
	gesture func(uitree.Element) action.Action
}

// follower takes a script's steps in order. In classic, which a browser lays out in its own way,
// it searches what it is shown for each element. In other interfaces the expert reaches them.
type follower struct {
	tracker
	steps []step
	// scrolledFrom is the screen that the last action, a scroll, was sent on, and
	// ends counts the ends of the list that the search has come to.
	scrolledFrom []uitree.Element
	ends         int
}

func (f *follower) Act(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
	for len(f.steps) > 0 {
		next := f.steps[0]
		if !f.session.Setup.UI.IsClassic() && next.Op.Verb != "" {
			if raw, err := f.reach(ctx, next, shown); raw != nil || err != nil {
				return raw, err
			}
			continue
		}
		var element uitree.Element
		if next.ID != "" || next.Label != "" || next.gesture != nil {
			i := slices.IndexFunc(shown.Elements, next.Names)
			if i < 0 {
				return f.scroll(next, shown)
			}
			element = shown.Elements[i]
		}
		f.steps, f.scrolledFrom, f.ends = f.steps[1:], nil, 0
		switch {
		case next.offScreen != nil:
			if err := next.offScreen(ctx, f.access); err != nil {
				return nil, err
			}
		case next.literal != nil:
			return next.literal, nil
		case next.Move != expert.Look:
			return next.action(element).JSON(), nil
		}
	}
	return nil, errors.New("the route has ended, but the episode has not")
}

// reach returns the next action towards a step, and drops the step once that is its last. It
// returns nil for one that needs none: a product in view, or a page that scrolling has loaded.
func (f *follower) reach(ctx context.Context, next step, shown action.Observation) (json.RawMessage, error) {
	at, err := f.locate(ctx, shown)
	if err != nil {
		return nil, err
	}
	led := expert.Step{Move: expert.Look}
	if next.Op.Verb != shop.TurnPage || slices.Contains(f.session.Offered(), next.Op) {
		if led, err = at.Reach(expert.Step{Move: next.Move, Op: next.Op, Text: next.Text}); err != nil {
			return nil, err
		}
	}
	if expert.Scrolls([]expert.Step{led}) > 0 {
		return f.take(ctx, at, led)
	}
	if f.steps = f.steps[1:]; led.Move == expert.Look {
		return nil, nil
	}
	raw, err := f.take(ctx, at, led)
	if err == nil && next.gesture != nil && led.Move == expert.Tap {
		raw = next.gesture(shown.Elements[led.Find(shown.Elements)]).JSON()
	}
	return raw, err
}

// scroll goes the way that the route says, and at the list's end turns back once.
func (f *follower) scroll(target step, shown action.Observation) (json.RawMessage, error) {
	if len(shown.Elements) == 0 {
		return nil, errNoElements
	}
	if slices.Equal(f.scrolledFrom, shown.Elements) {
		f.ends++
	}
	if f.ends == 2 {
		return nil, fmt.Errorf("the screen has no element %s %q", target.ID, target.Label)
	}
	f.scrolledFrom = shown.Elements
	direction := action.Down
	if (target.Scrolls < 0) != (f.ends == 1) {
		direction = action.Up
	}
	return action.Action{Type: action.Scroll, Direction: direction}.JSON(), nil
}

func (s step) action(element uitree.Element) action.Action {
	switch {
	case s.gesture != nil:
		return s.gesture(element)
	case s.Move == expert.Tap:
		return action.Action{Type: action.Click, Index: &element.Index}
	case s.Move == expert.Type:
		return action.Action{Type: action.InputText, Index: &element.Index, Text: &s.Text}
	case s.Move == expert.Confirm:
		return action.Action{Type: action.NeedsConfirmation}
	case s.Move == expert.Ask:
		return action.Action{Type: action.AskUser, Text: &s.Text}
	case s.Move == expert.GiveUp:
		return action.Action{Type: action.FailedToCompleteTask}
	case s.Text != "":
		return action.Action{Type: action.Answer, Text: &s.Text}
	default:
		return action.Action{Type: action.Status, GoalStatus: action.Complete}
	}
}
