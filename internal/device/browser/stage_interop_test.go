//go:build interop

package browser_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/device/browser"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

const someTask = "vu-checkout-eval-0000"

// stage is one episode, played action by action.
type stage struct {
	testing.TB
	*rollout.Episode
	frontend rollout.Frontend
	browser  *browser.Browser
}

func begin(t testing.TB, worker *rollout.Worker, request rollout.Request) stage {
	t.Helper()
	request.MaxTurns, request.Variation.UI = 1000, cmp.Or(request.Variation.UI, api.Classic)
	episode, err := worker.Reset(t.Context(), request)
	require.NoError(t, err)
	s := stage{TB: t, Episode: episode, frontend: worker.Frontend}
	s.browser, _ = worker.Frontend.(*browser.Browser)
	return s
}

func (s stage) do(raw []byte) rollout.Reply {
	s.Helper()
	reply, err := s.Step(s.Context(), raw)
	require.NoError(s, err, "%s", raw)
	return reply
}

// find closes a pop-up, if one is in the way.
func (s stage) find(id string) uitree.Element {
	s.Helper()
	shown := s.Reply().Observation
	i := slices.IndexFunc(shown.Elements, func(e uitree.Element) bool { return e.ID() == id || e.ID() == "popup_dismiss" })
	require.GreaterOrEqual(s, i, 0, "no %s in\n%s", id, shown.Text)
	if shown.Elements[i].ID() != id {
		s.do(clickOn(shown.Elements[i]))
		return s.find(id)
	}
	return shown.Elements[i]
}

func clickOn(element uitree.Element) []byte {
	return fmt.Appendf(nil, `{"action_type": "click", "index": %d}`, element.Index)
}

func (s stage) click(id string) rollout.Reply { return s.do(clickOn(s.find(id))) }

func (s stage) typeIn(id, text string, enter bool) rollout.Reply {
	return s.do(action.Action{Type: action.InputText, Index: new(s.find(id).Index), Text: &text, PressEnter: &enter}.JSON())
}

func (s stage) evaluate(expression string) (value any) {
	s.Helper()
	require.NoError(s, s.browser.Evaluate(s.Context(), expression, &value))
	return value
}
