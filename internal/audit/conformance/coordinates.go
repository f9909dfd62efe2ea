package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/uitree"
)

// playByCoordinates repeats the oracle's episode, which the reference has just played,
// with a point for each index. The point is where the app draws the element: the reference's
// place, stretched to the device's window. So it owes nothing to the bounds in the device's dumps.
func (s *suite) playByCoordinates(ctx context.Context, taskID string) error {
	oracle := s.reference.played
	for _, side := range []*side{s.reference, s.device} {
		agent := &pointer{side: side, steps: oracle, from: s.reference}
		_, err := rollout.Play(ctx, side.phone.Worker, rollout.Job{
			Request:  rollout.Request{TaskID: taskID, Agent: "oracle-by-coordinates"},
			NewAgent: func(rollout.Privileged) (rollout.Agent, error) { return agent, nil },
		})
		if err != nil {
			return err
		}
	}
	problem := scriptProblem(s.device)
	if reward := s.device.episode.TerminalReward; problem == nil && (reward == nil || *reward != 1) {
		problem = fmt.Errorf("got %s, not +1", asJSON(s.device.episode.Verdict))
	}
	subject := "oracle by coordinates on " + taskID
	if err := s.note(ctx, checkCoordinates, subject, problem); err != nil {
		return err
	}
	return s.compare(ctx, subject)
}

// pointer repeats on one side the steps that were played on another.
type pointer struct {
	side, from *side
	steps      []trajectory.Step
}

func (p *pointer) Act(ctx context.Context, _ action.Observation) (json.RawMessage, error) {
	if len(p.steps) < 2 || p.steps[1].Parsed == nil {
		return nil, errors.New("the oracle's episode had ended by now")
	}
	shown, next := p.steps[0].Observation, *p.steps[1].Parsed
	p.steps = p.steps[1:]
	if next.Index == nil {
		return next.JSON(), nil
	}
	from, errFrom := p.from.window(ctx)
	to, errTo := p.side.window(ctx)
	if err := errors.Join(errFrom, errTo); err != nil {
		return nil, err
	}
	x, y, _ := shown.Elements[*next.Index].Aim()
	next.Index = nil
	next.X = new(float64(to.Left + (x-from.Left)*to.Width()/from.Width()))
	next.Y = new(float64(to.Top + (y-from.Top)*to.Height()/from.Height()))
	return next.JSON(), nil
}

// window returns the part of the screen that the store fills. The store must be in front.
func (s *side) window(ctx context.Context) (uitree.Rect, error) {
	if s.usable.Empty() {
		frames, err := driver.ReadFrames(ctx, s.phone.Device)
		if err != nil || frames.Usable.Empty() {
			return uitree.Rect{}, errors.Join(errors.New("'dumpsys window' does not say where the system bars are"), err)
		}
		s.usable = frames.Usable
	}
	return s.usable, nil
}
