package action_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

func box(left, top, right, bottom int) uitree.Rect {
	return uitree.Rect{Left: left, Top: top, Right: right, Bottom: bottom}
}

func view() action.View {
	return action.View{
		Size: action.Size{Width: 720, Height: 1600}, Window: box(0, 48, 720, 1568),
		Elements: []uitree.Element{
			{Index: 0, Editable: true, Clickable: true, Bounds: box(0, 60, 720, 140)},
			{Index: 1, Scrollable: true, Bounds: box(0, 200, 720, 1200)},
			{Index: 2, Text: "Kettle", Bounds: box(20, 220, 420, 260)},
		},
	}
}

func resolve(t *testing.T, raw, spaceName string) (action.Gesture, error) {
	t.Helper()
	parsed, err := action.Parse([]byte(raw))
	require.NoError(t, err)
	space, err := action.ParseSpace(spaceName)
	require.NoError(t, err)
	return action.Resolve(parsed, view(), space)
}

func TestTargetsBecomePixels(t *testing.T) {
	for _, c := range []struct {
		raw, space string
		want       action.Point
	}{
		{`{"action_type": "click", "index": 2}`, "norm1000", action.Point{X: 220, Y: 240}},
		{`{"action_type": "click", "x": 100, "y": 240}`, "", action.Point{X: 100, Y: 240}},
		{`{"action_type": "click", "x": 500, "y": 500}`, "norm1000", action.Point{X: 360, Y: 800}},
		{`{"action_type": "click", "x": 999, "y": 333}`, "norm999", action.Point{X: 719, Y: 533}},
		{`{"action_type": "long_press", "x": 90, "y": 400}`, "360x800", action.Point{X: 180, Y: 800}},
	} {
		gesture, err := resolve(t, c.raw, c.space)
		require.NoError(t, err)
		assert.Equal(t, c.want, *gesture.At, c.raw)
	}
}

func TestScrollAndSwipeNameDirectionsOppositely(t *testing.T) {
	scroll, err := resolve(t, `{"action_type": "scroll", "direction": "down"}`, "")
	require.NoError(t, err)
	assert.Equal(t, []action.Point{{X: 360, Y: 1050}, {X: 360, Y: 350}}, []action.Point{*scroll.At, *scroll.To})

	swipe, err := resolve(t, `{"action_type": "swipe", "direction": "up"}`, "")
	require.NoError(t, err)
	assert.Equal(t, scroll, swipe)
}

func TestASwipeNeverStartsWhereTheSystemWouldTakeIt(t *testing.T) {
	gesture, err := resolve(t, `{"action_type": "swipe", "x": 0, "y": 0, "x2": 0, "y2": 900}`, "")
	require.NoError(t, err)
	assert.Equal(t, []action.Point{{X: 90, Y: 86}, {X: 90, Y: 900}}, []action.Point{*gesture.At, *gesture.To})
}

func TestImpossibleTargetsAreInvalid(t *testing.T) {
	for raw, want := range map[string]string{
		`{"action_type": "click", "index": 3}`:                   "no element 3",
		`{"action_type": "click", "index": -1}`:                  "no element -1",
		`{"action_type": "click", "x": 721, "y": 100}`:           "off the screen",
		`{"action_type": "click", "x": 360, "y": 1590}`:          "system bar",
		`{"action_type": "input_text", "text": "a"}`:             "no text field has the focus",
		`{"action_type": "input_text", "text": "a", "index": 2}`: "not a text field",
	} {
		_, err := resolve(t, raw, "")
		assert.ErrorContains(t, err, want, raw)
	}
	_, err := action.ParseSpace("0x100")
	assert.ErrorContains(t, err, "unknown coord_space")
}
