package backend

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/hint"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/backend/tasks"
)

// Hint is what the expert makes of one moment of a stored episode.
type Hint struct {
	// Action is nil if the episode is over, or cannot be won.
	Action json.RawMessage
	Reason string
	// stepsToGo counts only when asked, as that costs as much as the whole rest of the episode.
	stepsToGo func() (int, error)
}

// NearerThan reports whether the expert needs fewer actions from here than from another moment.
// It is false unless both have an action.
func (h Hint) NearerThan(other Hint) (bool, error) {
	if h.Action == nil || other.Action == nil {
		return false, nil
	}
	here, err := h.stepsToGo()
	if err != nil {
		return false, err
	}
	there, err := other.stepsToGo()
	return err == nil && here < there, err
}

// Hints asks the expert, offline, about each of Rescore's moments for which there is a screen.
// The episode is over, so evaluation tasks are not refused.
func Hints(stored api.Task, evidence json.RawMessage, screens []api.Screen) (hints []Hint, err error) {
	defer survive("expert", stored, &err)
	task, err := tasks.FromAPI(stored)
	if err != nil {
		return nil, err
	}
	sessions, err := ledger.Sessions(stored, evidence, readTask)
	if err != nil {
		return nil, err
	}
	for n, session := range sessions[:min(len(sessions), len(screens))] {
		next, err := hint.Next(task, session, screens[n])
		if err != nil {
			return nil, fmt.Errorf("after turn %d: %w", n, err)
		}
		hints = append(hints, Hint{next.Action, next.Reason, sync.OnceValues(func() (_ int, err error) {
			defer survive("expert", stored, &err)
			at := expert.Locate(session, screens[n])
			if len(screens[n].Elements) == 0 {
				return at.OperationsToGo(task.Spec.Aims) // Only elements tell how far a list has moved.
			}
			return at.StepsToGo(task.Spec.Aims)
		})})
	}
	return hints, nil
}
