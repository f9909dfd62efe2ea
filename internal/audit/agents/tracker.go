package agents

import (
	"context"
	"encoding/json"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

// tracker keeps a shop of its own in step with the store's, so that the expert can work any interface.
type tracker struct {
	access  access
	session shop.Session
	screen  api.Screen
	// more is what the last action, a scroll, sent if it reached the end of an endless list. An
	// observation is too coarse to tell, so the store's revision before the scroll decides.
	more     shop.Op
	revision int64
}

// locate returns where the session stands on the screen that is shown.
func (t *tracker) locate(ctx context.Context, shown action.Observation) (*expert.Position, error) {
	if len(shown.Elements) == 0 {
		return nil, errNoElements
	}
	if t.more.Verb != "" {
		revision, err := t.access.revision(ctx)
		if err != nil {
			return nil, err
		}
		if revision > t.revision {
			t.session = t.session.Do(t.more, "")
		}
		t.more = shop.Op{}
	}
	t.screen = expert.Shown(shown.Elements, t.screen)
	return new(expert.Locate(t.session, t.screen)), nil
}

// take notes a step's first action, and returns it.
func (t *tracker) take(ctx context.Context, at *expert.Position, step expert.Step) (raw json.RawMessage, err error) {
	if step.Scrolls > 0 && at.More().Verb != "" {
		t.session, t.more = t.session.Turn(wire.TurnDevice, ""), at.More()
		t.revision, err = t.access.revision(ctx)
	} else {
		var next expert.Position
		next, err = at.After(step.First())
		t.session = next.Session
	}
	if err != nil {
		return nil, err
	}
	return at.Action(step, t.screen.Elements)
}
