package rollout

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

// ErrHintFailed means that no hint could be had or recorded. The episode goes on.
var ErrHintFailed = errors.New("the hint failed, and the episode is unchanged")

// Hint is what the backend's expert makes of an episode. It must never reach an observation.
type Hint struct {
	Action *action.Action `json:"action" doc:"The expert's next action, in the episode's coordinates. Null if the episode cannot be won."`
	Text   *string        `json:"text" doc:"The reply that the episode's dialect gives for it. If the dialect needs several, the first."`
	Reason string         `json:"reason" doc:"One line on why."`
	// StepsToGo is not 0 without an action, as that would be the best of potentials.
	StepsToGo *int    `json:"steps_to_go" doc:"The expert's actions from here, the finish included. Null if there is no action."`
	InTime    bool    `json:"in_time" doc:"Whether enough turns are left for them."`
	Progress  float64 `json:"progress" doc:"The share of the goal that is met so far."`
	StateKey  string  `json:"state_key" doc:"Equal for two moments of one task when their futures are, the turn apart."`
}

// Hint asks the expert, and records that it did. The error is that of a step in an episode
// that has ended, an *api.StatusError if hints are refused, or ErrHintFailed.
func (e *Episode) Hint(ctx context.Context) (Hint, error) {
	if err := e.whyOver(); err != nil {
		return Hint{}, err
	}
	hint, err := e.askExpert(ctx)
	if refusal := refusalIn(err); refusal != nil {
		return Hint{}, refusal
	}
	if err == nil {
		err = e.recordHint()
	}
	if err != nil {
		return Hint{}, fmt.Errorf("%w: %s", ErrHintFailed, err.Error())
	}
	return hint, nil
}

func (e *Episode) recordHint() error {
	meta := e.meta
	if meta.Hinted = true; !e.meta.Hinted && e.writer != nil {
		if err := e.writer.Update(meta); err != nil {
			return err
		}
	}
	e.meta, e.hinted = meta, true
	return nil
}

func (e *Episode) askExpert(ctx context.Context) (Hint, error) {
	given, err := e.target.Backend.Hint(ctx, e.session.SID, api.Screen{Window: e.appView.Window, Elements: e.appView.Elements, Outside: e.outside})
	if errors.Is(err, api.ErrNoHints) {
		return Hint{}, refuse("%v", err)
	} else if err != nil {
		return Hint{}, err
	}
	hint := Hint{Reason: given.Reason, Progress: given.Progress, StateKey: given.StateKey + e.turns.typing.key()}
	if given.Action == nil {
		return hint, nil
	}
	a, err := action.Parse(given.Action)
	if err != nil {
		return Hint{}, fmt.Errorf("the expert's action: %w", err)
	}
	a = e.asShown(a)
	text, _, err := e.Say(a)
	if err != nil {
		text = string(a.JSON()) // Every dialect reads this.
	}
	hint.Action, hint.Text, hint.StepsToGo = &a, &text, &given.StepsToGo
	hint.InTime = given.StepsToGo-1 <= e.turns.limit()-e.turns.used
	return hint, nil
}

// asShown turns an index into a point, in an episode that shows no elements.
func (e *Episode) asShown(a action.Action) action.Action {
	if e.request.Mode != action.CUA || a.Index == nil || *a.Index < 0 || *a.Index >= len(e.view.Elements) {
		return a
	}
	atX, atY, _ := e.view.Elements[*a.Index].Aim()
	x, y := e.request.Space.Exactly(action.Point{X: atX, Y: atY}, e.view.Size)
	a.Index, a.X, a.Y = nil, new(math.Round(*x)), new(math.Round(*y))
	return a
}

// checkExpert refuses steps_left, before the episode exists, unless the expert may and can play the task.
func (e *Episode) checkExpert(ctx context.Context) error {
	hint, err := e.askExpert(ctx)
	switch refusal := refusalIn(err); {
	case refusal != nil:
		return refuse("steps_left: %v", refusal)
	case err != nil:
		return fault.New(fault.BackendFailed, "asking the expert: %w", err)
	case hint.Action == nil:
		return refuse("steps_left: the expert cannot win this task: %s", hint.Reason)
	case !hint.InTime:
		return refuse("steps_left: the expert needs %d turns, and max_turns is %d", *hint.StepsToGo-1, e.meta.MaxTurns)
	}
	return nil
}

// followExpert lets the expert play until so many steps remain.
func (e *Episode) followExpert(ctx context.Context, left int) error {
	for {
		hint, err := e.askExpert(ctx)
		if err == nil && hint.Action == nil {
			err = errors.New(hint.Reason)
		}
		if err != nil {
			return e.void(ctx, interrupted(ctx, fault.New(fault.BackendFailed, "asking the expert: %w", err)))
		}
		if *hint.StepsToGo <= left {
			return nil
		}
		if _, err := e.takeReply(ctx, []byte(*hint.Text), true); err != nil {
			return err
		}
	}
}

// refuse words a request that can never be served as a backend would.
func refuse(format string, args ...any) *api.StatusError {
	return &api.StatusError{Status: http.StatusUnprocessableEntity, ErrorDetail: api.ErrorDetail{Message: fmt.Sprintf(format, args...)}}
}

func refusalIn(err error) *api.StatusError {
	if refusal, ok := errors.AsType[*api.StatusError](err); ok && refusal.Refused() && !refusal.Fault {
		return refusal
	}
	return nil
}

// key tells apart states of typing, which no backend sees.
func (t typing) key() string {
	if t == (typing{}) {
		return ""
	}
	return "-" + digest(fmt.Sprint(t))[:4]
}
