package dashboard

import (
	"github.com/cartproof/cartproof/backend"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// ExpertView is what our store's expert makes of an episode that has ended.
type ExpertView struct {
	// LeftAt is the agent's first step that brought the goal no nearer, or 0 if there is none.
	LeftAt int `json:"left_at"`
	// Reason is the expert's for what it would have done in that step's place.
	Reason string `json:"reason,omitempty"`
}

// askExpert returns nil for an episode that still runs, or is another backend's.
func askExpert(episode *trajectory.Episode) *ExpertView {
	var screens []api.Screen
	var shown api.Screen
	for _, step := range episode.Steps {
		if step.Observation != nil && !step.Situation.Truncated {
			shown = expert.Shown(step.Observation.Elements, shown)
			shown.Outside = shown.Outside || step.Outside
			screens = append(screens, shown)
		}
	}
	hints, err := backend.Hints(episode.Task, episode.Evidence, screens)
	if err != nil || len(hints) < 2 {
		return nil
	}
	for n := episode.Metadata.PrefixSteps + 1; n < len(hints); n++ {
		// A tap, the typing and the Enter are one of the expert's steps.
		last := n
		for episode.Steps[n].Gesture != nil && last+1 < len(hints) && continues(episode.Steps[last], episode.Steps[last+1]) {
			last++
		}
		before := hints[n-1]
		advanced, err := advances(episode, last, before, hints[last])
		if err != nil {
			return nil
		}
		if before.Action != nil && !advanced {
			return &ExpertView{LeftAt: n, Reason: before.Reason}
		}
		n = last
	}
	if hints[min(episode.Metadata.PrefixSteps, len(hints)-1)].Action == nil {
		return nil // The agent was handed an episode that was already over or lost.
	}
	return &ExpertView{}
}

// continues also takes the Enter after typing into a field that had the focus, which no tap has earned.
func continues(step, next trajectory.Step) bool {
	return next.Refunded || step.Parsed != nil && next.Parsed != nil && step.Parsed.Type == action.InputText && next.Parsed.Type == action.KeyboardEnter
}

func advances(episode *trajectory.Episode, n int, before, after backend.Hint) (bool, error) {
	step, meta := episode.Steps[n], episode.Metadata
	switch {
	case after.Action == nil:
		return meta.TerminalReward != nil && *meta.TerminalReward > 0, nil
	case step.Observation.Elements == nil && step.Gesture != nil && step.Gesture.Type == action.Swipe:
		return true, nil // Without elements the expert cannot see how far a list has moved.
	default:
		return after.NearerThan(before)
	}
}
