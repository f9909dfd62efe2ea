package export

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/backend"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// teacher says which of an episode's actions are taught.
type teacher struct {
	// hints are the expert's, by the step that they follow. With none, every action that was accepted is taught.
	hints []backend.Hint
	steps []trajectory.Step
	won   bool
}

func (o Options) teacher(episode *trajectory.Episode) (teacher, error) {
	if !o.Reasons && episode.Metadata.Agent != expert.Demonstrator {
		return teacher{}, nil
	}
	if episode.Metadata.Mode == action.CUA {
		return teacher{}, errors.New("the expert needs the screens' elements to tell its own actions from others, and mode cua keeps none; play with --mode both, and export with --mode cua")
	}
	var screens []api.Screen
	var shown api.Screen
	for _, step := range episode.Steps {
		if step.Observation != nil {
			shown = expert.Shown(step.Observation.Elements, shown)
			screens = append(screens, shown)
		}
	}
	hints, err := backend.Hints(episode.Task, episode.Evidence, screens)
	if err != nil {
		return teacher{}, fmt.Errorf("asking the built-in store's expert: %w", err)
	}
	return teacher{hints, episode.Steps, *episode.Metadata.TerminalReward > 0}, nil
}

// teaches reports whether a step's action is to be learnt, with the expert's reason if that was asked.
func (t teacher) teaches(step trajectory.Step) (reason string, taught bool, err error) {
	switch {
	case step.Parsed == nil:
		return "", false, nil
	case t.hints == nil:
		return "", true, nil
	}
	hint := t.hints[min(step.Number, len(t.hints))-1]
	hinted, err := action.Parse(hint.Action)
	// Some dialects finish in words, where the expert has none.
	finishes := t.won && step.Situation.Finished && hinted.Finishes()
	if err == nil && (finishes || bytes.Equal(hinted.JSON(), step.Parsed.JSON())) {
		return hint.Reason, true, nil
	}
	return t.teachesGesture(step.Number)
}

// teachesGesture is for a step that names no index, as in a dialect. It must be aimed where the expert
// aims, and bring the goal nearer. A tap, the typing and the Enter are one of the expert's steps.
func (t teacher) teachesGesture(n int) (reason string, taught bool, err error) {
	first, last := n, n
	for t.steps[first].Refunded {
		first--
	}
	for last+1 < len(t.steps) && t.steps[last+1].Refunded {
		last++
	}
	taken := t.steps[first].Parsed
	if last >= len(t.hints) || taken == nil || taken.Index != nil {
		return "", false, nil
	}
	before, after, shown := t.hints[first-1], t.hints[last], t.steps[first-1].Observation.Elements
	if nearer, err := after.NearerThan(before); !nearer {
		return "", false, err
	}
	hinted, err := action.Parse(before.Action)
	if err != nil {
		return "", false, err
	}
	if hinted.Type != action.Scroll && hinted.Index != nil && taken.X != nil && taken.Y != nil {
		return before.Reason, *hinted.Index < len(shown) && shown[*hinted.Index].Bounds.Contains(int(*taken.X), int(*taken.Y)), nil
	}
	return before.Reason, true, nil
}

// explain puts a reason before the action, in the tags that chat templates and our parser know as reasoning.
func (e *Example) explain(reason string) {
	last := &e.Messages[len(e.Messages)-1]
	last.Content = fmt.Sprintf("<think>%s</think>\n%s", strings.ReplaceAll(reason, "<", "‹"), last.Content)
}
