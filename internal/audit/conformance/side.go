package conformance

import (
	"context"
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// side is one phone with a store of its own, and the record of its latest episode.
type side struct {
	env   *env.Env
	phone *env.Phone
	trap  trap
	// rotation is in quarter turns. The bridge sets it to 0.
	rotation int

	episode trajectory.Metadata
	// played begins with the reset.
	played []trajectory.Step
	// resets and steps are the seconds that each took, over all episodes. A step
	// that sent nothing to the device is left out, and so is one with a fault.
	resets, steps []float64
}

func startSide(ctx context.Context, options env.Options, library *tasks.Library) (s *side, err error) {
	s = &side{}
	options.Tasks, options.Listen, options.WrapBackend = library, s.record, s.trap.wrap
	if s.env, err = env.Start(ctx, options); err != nil {
		return nil, err
	}
	phones := s.env.Phones()
	if len(phones) != 1 {
		return nil, errors.Join(fmt.Errorf("the suite tries one device at a time, not %d; name one by its serial", len(phones)), s.env.Close(ctx))
	}
	s.phone = phones[0]
	return s, nil
}

func (s *side) record(event rollout.Event) {
	s.episode = event.Episode
	step := event.Step
	if step == nil {
		return
	}
	if event.Type == rollout.EventStart {
		s.played = nil
	}
	s.played = append(s.played, *step)
	seconds := step.Seconds.Turn + step.Seconds.Act + step.Seconds.Settle + step.Seconds.Screenshot
	switch {
	case step.Fault != nil:
	case event.Type == rollout.EventStart:
		s.resets = append(s.resets, seconds)
	case step.Gesture != nil:
		s.steps = append(s.steps, seconds)
	}
}

func (s *side) rotate(ctx context.Context, quarters int) error {
	if quarters == s.rotation {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	s.rotation = quarters
	_, err := s.phone.Device.Run(ctx, fmt.Sprint("settings put system user_rotation ", quarters))
	return err
}
