//go:build interop

package browser_test

import (
	"bytes"
	"fmt"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	"github.com/cartproof/cartproof/uitree"
)

// statusBar is how far down the simulated phone's window starts.
const statusBar = 48

func randomAction(random *rand.Rand, elements []uitree.Element) action.Action {
	controls := slices.DeleteFunc(slices.Clone(elements), func(e uitree.Element) bool { return !e.Clickable && !e.Disabled })
	target := controls[random.IntN(len(controls))]
	switch roll := random.IntN(20); {
	case target.Editable || target.ID() == "search_bar":
		return action.Action{Type: action.InputText, Index: &target.Index, Text: new([]string{"kettle", "40"}[roll%2]), ClearText: roll%3 == 0}
	case roll < 4:
		return action.Action{Type: []action.Type{action.Scroll, action.Swipe}[roll/3], Direction: []string{"down", "down", "up", "up"}[roll]}
	case roll < 6:
		return action.Action{Type: []action.Type{action.NavigateBack, action.KeyboardEnter}[roll-4]}
	case roll < 8:
		return action.Action{Type: []action.Type{action.DoubleTap, action.LongPress}[roll-6], Index: &target.Index}
	default:
		return action.Action{Type: action.Click, Index: &target.Index}
	}
}

func requireAlike(t *testing.T, phone, page stage, when string) {
	want, got := phone.Reply().Observation, page.Reply().Observation
	require.Equal(t, want.Text, got.Text, when)
	for j, element := range want.Elements {
		element.Bounds.Top, element.Bounds.Bottom = element.Bounds.Top-statusBar, element.Bounds.Bottom-statusBar
		element.Hint = got.Elements[j].Hint // Only some versions of Android report it.
		require.Equal(t, element, got.Elements[j], when)
	}
}

func TestInteropTheSameActionsGiveThePhonesElements(t *testing.T) {
	r := envtest.Start(t, env.Options{Sim: 1, Browsers: 1})
	for i, task := range envtest.Tasks(t, r, api.Selection{N: 3 * *rounds}) {
		random := rand.New(rand.NewPCG(uint64(i), 0))
		phone, page := begin(t, r.Workers()[0], rollout.Request{TaskID: task.ID}), begin(t, r.Workers()[1], rollout.Request{TaskID: task.ID})
		assert.Equal(t, phone.Metadata().StartStateHash, page.Metadata().StartStateHash)
		assert.NotEqual(t, phone.Metadata().EnvFingerprint, page.Metadata().EnvFingerprint)
		var last []byte
		for turn := 0; turn < 30 && !phone.Ended(); turn++ {
			requireAlike(t, phone, page, fmt.Sprintf("%s, turn %d, after %s", task.ID, turn, last))
			last = randomAction(random, phone.Reply().Observation.Elements).JSON()
			require.Equal(t, phone.do(last).Verdict, page.do(last).Verdict)
		}
	}
}

func TestInteropActions(t *testing.T) {
	r := envtest.Start(t, env.Options{Browsers: 1})
	start := func(t *testing.T, mode action.Mode) stage {
		return begin(t, r.Workers()[0], rollout.Request{TaskID: someTask, Mode: mode})
	}

	t.Run("search text stays text", func(t *testing.T) {
		s := start(t, action.DOM)
		for _, text := range []string{
			`<img src=x onerror="document.title='owned'"><script>document.title='owned'</script>`,
			"\"'`${1}\\ &amp; </span> ); --", "ケトル é 😀 \u202eelttek\ufeff\u200d \uffff", strings.Repeat("😀", 100),
		} {
			assert.Empty(t, s.typeIn("search_bar", text, true).Observation.Message)
			assert.Equal(t, text, s.find("search_bar").Text)
			s.click("search_bar")
			assert.Equal(t, text, s.find("recent_search").Text)
			assert.Equal(t, []any{0.0, "Cartproof Store: search"}, s.evaluate(`[document.querySelectorAll("body img, body script").length, document.title]`))
			s.do([]byte(`{"action_type": "navigate_back"}`))
		}
		assert.Equal(t, "TypeError", s.evaluate(`try { document.body.innerHTML = "<b>" } catch (refusal) { refusal.name }`))
	})

	t.Run("typing and invalid actions", func(t *testing.T) {
		s := start(t, action.DOM)
		s.typeIn("search_bar", "ket", false)
		s.typeIn("search_field", "tle\u2028 ", false)
		assert.Equal(t, "kettle\u2028 ", s.find("search_field").Text)
		assert.Contains(t, s.typeIn("search_field", "a\nb", true).Observation.Message, "one line")
		assert.Contains(t, s.typeIn("search_field", strings.Repeat("a", 201), true).Observation.Message, "at most 200")
		assert.Contains(t, s.typeIn("search_field", strings.Repeat("a", 195), true).Observation.Message, "clear_text")
		s.do([]byte(`{"action_type": "input_text", "text": "lamp", "clear_text": true, "press_enter": false}`))
		s.do([]byte(`{"action_type": "keyboard_enter"}`))
		assert.Equal(t, "lamp", s.find("search_bar").Text)
		assert.Contains(t, s.typeIn("sort_rating", "a", true).Observation.Message, "not a text field")
		assert.Contains(t, s.do([]byte(`{"action_type": "open_app", "app_name": "Settings"}`)).Observation.Message, "only Cartproof Store")
		assert.Empty(t, s.do([]byte(`{"action_type": "open_app", "app_name": "store"}`)).Observation.Message)
		s.do([]byte(`{"action_type": "navigate_home"}`))
		assert.Equal(t, "Shop by category", s.find("heading").Text)
	})

	t.Run("no touch can void an episode", func(t *testing.T) {
		s := start(t, action.DOM)
		s.typeIn("search_bar", "kettle", true)
		s.click("quick_add")
		s.click("nav_cart")
		for _, element := range s.Reply().Observation.Elements {
			if !element.Clickable && !element.Scrollable {
				s.do(clickOn(element))
			}
		}
		for _, point := range [][2]int{{0, 0}, {719, 0}, {719, 760}, {0, 1519}, {719, 1519}} {
			s.do(fmt.Appendf(nil, `{"action_type": "double_tap", "x": %d, "y": %d}`, point[0], point[1]))
			s.do(fmt.Appendf(nil, `{"action_type": "swipe", "x": %d, "y": %d, "x2": 360, "y2": 700}`, point[0], point[1]))
		}
		x, y := s.find("nav_orders").Bounds.Center()
		s.do(fmt.Appendf(nil, `{"action_type": "swipe", "x": %d, "y": %d, "x2": %[1]d, "y2": %[3]d}`, x, y-20, y-25))
		assert.Equal(t, "Cartproof Store: orders", s.evaluate("document.title"), "a short swipe is a tap")
	})

	t.Run("the same actions give the same screenshots", func(t *testing.T) {
		search := start(t, action.DOM).find("search_bar").Bounds
		x, y := search.Center()
		var runs [2][][]byte
		for i := range runs {
			s := start(t, action.CUA)
			for _, raw := range []string{
				fmt.Sprintf(`{"action_type": "click", "x": %d, "y": %d}`, x, y),
				`{"action_type": "input_text", "text": "kettle"}`, `{"action_type": "scroll", "direction": "down"}`,
			} {
				before, shown := s.Reply().Observation, s.do([]byte(raw)).Observation
				assert.Empty(t, shown.Elements)
				assert.False(t, bytes.Equal(before.Screenshot, shown.Screenshot), "the picture is of the screen before %s", raw)
				runs[i] = append(runs[i], shown.Screenshot)
			}
		}
		assert.True(t, slices.EqualFunc(runs[0], runs[1], bytes.Equal))
		picture, err := png.DecodeConfig(bytes.NewReader(runs[0][0]))
		require.NoError(t, err)
		assert.Equal(t, [2]int{720, 1520}, [2]int{picture.Width, picture.Height})
	})
}
