package device

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/uitree"
)

func TestInputIsRepeatedOnlyIfItWasNeverSent(t *testing.T) {
	f := started(t)
	f.fake.errs = []error{adb.ErrNotSent, adb.ErrNotSent}
	require.NoError(t, f.perform(action.Click))
	assert.Len(t, f.fake.inputs, 3)
	f.accepts(appScreen("idle 1 a"))

	for _, cause := range []error{adb.ErrOutcomeUnknown, errors.Join(adb.ErrNotSent, adb.ErrOutcomeUnknown), errors.New("anything else")} {
		f.fake.errs, f.fake.inputs = []error{cause}, nil
		assert.True(t, fault.Is(f.perform(action.Click), fault.InputUncertain), cause)
		assert.Len(t, f.fake.inputs, 1, cause)
	}
}

func TestNothingIsInjectedIntoTheLauncher(t *testing.T) {
	f := started(t)
	require.NoError(t, f.perform(action.NavigateHome))
	f.accepts(windowOf(f.launcher, ""))
	f.fake.inputs = nil
	icon := action.Gesture{Type: action.LongPress, Target: &uitree.Element{Text: "Notes"}}
	assert.ErrorContains(t, f.Check(icon), "tap its icon")
	assert.ErrorContains(t, f.Check(action.Gesture{Type: action.OpenApp, App: "Settings"}), "only Notes")
	require.NoError(t, f.perform(action.NavigateBack))

	icon.Type = action.Click
	require.NoError(t, f.Check(icon))
	_, err := f.Perform(t.Context(), icon)
	require.NoError(t, err)
	f.accepts(appScreen("idle 7 b"))
	assert.Empty(t, f.fake.inputs)
}

func TestTextGoesOnlyIntoAFocusedFieldWithRoom(t *testing.T) {
	typeText := func(f *fixture, g action.Gesture) string {
		g.Type, g.At, g.Target = action.InputText, &action.Point{}, &f.shown.view.Elements[0]
		invalid, err := f.Perform(t.Context(), g)
		require.NoError(t, err)
		return invalid
	}
	f := started(t, label("no field"))
	f.fake.xml = appScreen("idle 1 a", label("no field"))
	assert.Equal(t, NotAField, typeText(f, action.Gesture{Text: "a"}))
	assert.Equal(t, []string{"tap"}, f.fake.inputs)

	f = started(t, `<node class="android.widget.EditText" text="abc" focused="true" bounds="[0,20][99,99]"/>`)
	assert.ErrorContains(t, f.Check(action.Gesture{Type: action.InputText, Text: "😀😀😀"}), "at most 5")
	assert.Contains(t, typeText(f, action.Gesture{Text: "def"}), "set clear_text")
	assert.Empty(t, typeText(f, action.Gesture{Text: "def", Clear: true}))
	assert.Equal(t, []string{"type"}, f.fake.inputs)
}
