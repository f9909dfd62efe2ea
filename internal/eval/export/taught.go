package export

import (
	"bytes"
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
	hints []api.Hint
}

func (o Options) teacher(episode *trajectory.Episode) (teacher, error) {
	if !o.Reasons && episode.Metadata.Agent != expert.Demonstrator {
		return teacher{}, nil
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
	return teacher{hints}, nil
}

// teaches reports whether a step's action is to be learnt, with the expert's reason if that was asked.
func (t teacher) teaches(step trajectory.Step) (reason string, taught bool) {
	switch {
	case step.Parsed == nil:
		return "", false
	case t.hints == nil:
		return "", true
	}
	hint := t.hints[min(step.Number, len(t.hints))-1]
	hinted, err := action.Parse(hint.Action)
	return hint.Reason, err == nil && bytes.Equal(hinted.JSON(), step.Parsed.JSON())
}

// explain puts a reason before the action, in the tags that chat templates and our parser know as reasoning.
func (e *Example) explain(reason string) {
	last := &e.Messages[len(e.Messages)-1]
	last.Content = fmt.Sprintf("<think>%s</think>\n%s", strings.ReplaceAll(reason, "<", "‹"), last.Content)
}
