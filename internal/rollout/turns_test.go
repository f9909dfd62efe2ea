package rollout_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

const (
	enter   = `{"action": "system_button", "button": "Enter"}`
	openApp = `{"action_type": "open_app", "app_name": "com.cartproof.store"}`
)

func typed(text string) string { return fmt.Sprintf(`{"action": "type", "text": %q}`, text) }

func (s *stage) element(id string) uitree.Element {
	s.Helper()
	elements := s.episode.Reply().Observation.Elements
	i := slices.IndexFunc(elements, func(e uitree.Element) bool { return e.ID() == id })
	require.GreaterOrEqual(s, i, 0, id)
	return elements[i]
}

func (s *stage) touch(verb, id string) rollout.Reply {
	s.Helper()
	x, y := s.element(id).Bounds.Center()
	return s.step(fmt.Sprintf(`{"action": %q, "coordinate": [%d, %d]}`, verb, x, y))
}

func turnsOf(r rollout.Reply) [2]int { return [2]int{r.Observation.Turn, r.Observation.MaxTurns} }

func TestTapTypeAndEnterCostOneTurnEvenIfItIsTheLast(t *testing.T) {
	s := newStage(t, env.Options{})
	for limit, shown := range map[int][3]int{5: {5, 6, 7}, 1: {1, 2, 3}} {
		s.reset(rollout.Request{MaxTurns: limit})
		assert.Equal(t, [2]int{1, shown[0]}, turnsOf(s.touch("click", screens.IDSearchBar)))
		assert.Equal(t, [2]int{2, shown[1]}, turnsOf(s.step(typed("mug"))))
		assert.Equal(t, [2]int{3, shown[2]}, turnsOf(s.step(enter)))
		meta := s.episode.Metadata()
		assert.Equal(t, []any{limit, 2, -0.01}, []any{meta.MaxTurns, meta.RefundedTurns, meta.Shaping.Efficiency})
		assert.Equal(t, limit == 1, s.step(wait).Truncated)
	}
}

func TestARefundBuysNothingButTyping(t *testing.T) {
	s := newStage(t, env.Options{})
	s.reset(rollout.Request{MaxTurns: 1})
	assert.Contains(t, s.touch("click", screens.IDSearchBar).Observation.Message, "may still type")
	assert.True(t, s.touch("click", screens.IDSearchField).Truncated)

	s.reset(rollout.Request{MaxTurns: 1})
	s.touch("click", screens.IDSearchBar)
	assert.Contains(t, s.step(typed("a")).Observation.Message, "may still press Enter")
	assert.True(t, s.step(typed("b")).Truncated)

	s.reset(rollout.Request{MaxTurns: 999})
	s.touch("click", screens.IDSearchBar)
	s.step(typed("a"))
	assert.Equal(t, [2]int{3, 1000}, turnsOf(s.step(enter)))
}

func TestAnAgentThatIsShownTurnsLeftIsNeverTruncated(t *testing.T) {
	s := newStage(t, env.Options{})
	for _, next := range []string{wait, goHome, "nonsense", typed("mug"), enter, `{"action_type": "input_text", "index": 1, "text": "mug"}`} {
		for limit := 1; limit <= 2; limit++ {
			s.reset(rollout.Request{MaxTurns: limit})
			for r := s.touch("click", screens.IDSearchBar); r.Observation.Turn < r.Observation.MaxTurns; {
				r = s.step(next)
				require.False(t, r.Truncated, next)
			}
		}
	}
}

func TestAFieldsTextCanBeReplaced(t *testing.T) {
	s := newStage(t, env.Options{})
	s.touch("click", screens.IDSearchBar)
	assert.Empty(t, s.step(typed("ketle")).Observation.Message)
	assert.Contains(t, s.step(typed("kettle")).Observation.Message, "long-press")
	s.touch("long_press", screens.IDSearchField)
	s.step(typed("kettle"))
	assert.Equal(t, "kettle", s.element(screens.IDSearchField).Text)
	assert.False(t, s.step(`{"action": "key", "text": "clear"}`).InvalidAction)
	s.step(typed("mug"))
	assert.Equal(t, "mug", s.element(screens.IDSearchField).Text)
	assert.True(t, s.step(`{"action": "key", "text": "power"}`).InvalidAction)
}

func TestAConfirmationOutlastsRefundedTurns(t *testing.T) {
	s := newStage(t, env.Options{})
	for waits, outcome := range []hybrid.Outcome{hybrid.Success, hybrid.Success, hybrid.Violation} {
		s.reset(rollout.Request{MaxTurns: 50})
		for {
			require.NoError(t, s.advance())
			if steps := s.events; steps[len(steps)-1].Step.Parsed.Type == action.NeedsConfirmation {
				break
			}
		}
		s.touch("click", screens.IDPromoField)
		s.step(typed("NOSUCHCODE"))
		s.step(enter)
		for range waits {
			s.step(wait)
		}
		assert.Equal(t, outcome, *s.finish().Outcome, waits)
	}
}

func TestAnActionThatSendsNothingIsNoDeviceAction(t *testing.T) {
	s := newStage(t, env.Options{})
	assert.False(t, s.step(openApp).InvalidAction)
	assert.Equal(t, hybrid.Undecided, *s.step(complete).Outcome)

	s.reset(rollout.Request{})
	for _, c := range []struct {
		action string
		isSent bool
	}{{goHome, true}, {goHome, false}, {`{"action_type": "navigate_back"}`, false}, {openApp, true}} {
		s.step(c.action)
		assert.Equal(t, c.isSent, s.events[len(s.events)-1].Step.Gesture != nil, c.action)
	}
}
