package conformance

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// playByCoordinates repeats the oracle's episode, which the reference has just played,
// with a point for each index, and replays that on the device. Each point is stretched to
// the device's window, so the bounds in the device's dumps can move it only by a rounding.
func (s *suite) playByCoordinates(ctx context.Context, taskID string) error {
	agent := &pointer{steps: s.reference.played}
	episode, err := s.reference.phone.Worker.Reset(ctx, rollout.Request{TaskID: taskID, Variation: classic(), Agent: "oracle-by-coordinates"})
	for err == nil && !episode.Ended() {
		_, err = episode.Step(ctx, agent.next())
	}
	if err != nil {
		return fmt.Errorf("on the simulated phone: %w", err)
	}
	subject := "oracle by coordinates on " + taskID
	differs, err := s.device.phone.Worker.Replay(ctx, &trajectory.Episode{Metadata: episode.Metadata(), Task: episode.Session().Task, Steps: s.reference.played})
	if differs != nil {
		s.report.Episodes++
		return s.note(ctx, checkCoordinates, subject, unlike(fmt.Sprintf("at step %d ", differs.Step), differs))
	}
	if err != nil && s.device.episode.Fault == nil {
		return err
	}
	problem := scriptProblem(s.device)
	if reward := s.device.episode.TerminalReward; problem == nil && (reward == nil || *reward != 1) {
		problem = fmt.Errorf("got %s, not +1", asJSON(s.device.episode.Verdict))
	}
	if err := s.note(ctx, checkCoordinates, subject, problem); err != nil {
		return err
	}
	return s.compare(ctx, subject)
}

// pointer repeats steps with a point for each index.
type pointer struct{ steps []trajectory.Step }

func (p *pointer) next() json.RawMessage {
	if len(p.steps) < 2 || p.steps[1].Parsed == nil {
		return action.Action{Type: action.Wait}.JSON()
	}
	shown, next := p.steps[0].Observation, *p.steps[1].Parsed
	p.steps = p.steps[1:]
	if next.Index != nil {
		x, y, _ := shown.Elements[*next.Index].Aim()
		next.Index, next.X, next.Y = nil, new(float64(x)), new(float64(y))
	}
	return next.JSON()
}
