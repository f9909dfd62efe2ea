//go:build interop

package robolectric_test

import (
	"image"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/typeface"
	"github.com/cartproof/cartproof/backend/wire/wiretest"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/robolectric"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
)

func showingParts(t *testing.T, a app.App) (*handset, *wiretest.Storefront) {
	front := new(wiretest.Storefront)
	server := httptest.NewServer(front)
	t.Cleanup(server.Close)
	h := newHandsetAt(t, a, server.URL, portrait)
	h.launch("one")
	h.idle()
	return h, front
}

func TestInteropEveryPartFollowsTheContract(t *testing.T) {
	onEachAPI(t, func(t *testing.T, host *robolectric.Host) {
		for _, script := range wiretest.Scripts() {
			t.Run(script.Name, func(t *testing.T) {
				h, front := showingParts(t, host)
				script.Play(t, partsHandset{h}, front)
			})
		}
	})
}

// With the same font in both, even text is compared closely.
func TestInteropEveryFaceIsDrawnAsOnTheSimulatedPhone(t *testing.T) {
	java, _ := showingParts(t, hostFor(t, robolectric.NewestAPI))
	simulated, _ := showingParts(t, storeapp.New(nil))
	var shots []*image.RGBA
	for _, face := range typeface.Names() {
		got, want := java.pictureAfter(nil), simulated.pictureAfter(nil)
		assert.Less(t, distance(got, want), 0.5, face)
		tab := find(java.idle(), "tab").Bounds
		tab.Max.X = tab.Min.X + tab.Dx()*3/5 // The signs at its end come from other fonts.
		assert.InDelta(t, wiretest.InkIn(want, tab).Min.Y, wiretest.InkIn(got, tab).Min.Y, 2, face)
		row := find(java.idle(), "switch").Bounds
		assert.InDelta(t, wiretest.InkIn(want, row).Dx(), wiretest.InkIn(got, row).Dx(), 2, face)
		shots = append(shots, got)
		for _, h := range []*handset{java, simulated} {
			h.tap(find(h.idle(), "face"))
		}
	}
	savePicture(t, shots)
}

// partsHandset has two pixels to a unit.
type partsHandset struct{ *handset }

func (h partsHandset) Drag(from, to image.Point) {
	h.drag(from.Mul(2).Add(portrait.Min), to.Mul(2).Add(portrait.Min))
	h.idle()
}

func (h partsHandset) Type(text string) {
	for _, char := range text {
		code := app.KeySpace
		if char >= 'a' {
			code = app.KeyA + app.KeyCode(char-'a')
		} else if char >= '0' {
			code = app.Key0 + app.KeyCode(char-'0')
		}
		h.press(app.KeyEvent{Code: code, Rune: char})
	}
}

func (h partsHandset) Enter() {
	h.press(app.KeyEvent{Code: app.KeyEnter})
	h.idle()
}

func (h partsHandset) Find(id string) (wiretest.View, bool) {
	v := find(h.idle(), id)
	if v == nil {
		return wiretest.View{}, false
	}
	return wiretest.View{
		Class: v.Class, Text: v.Text, Corner: v.Bounds.Min.Sub(portrait.Min).Div(2),
		Focused: v.Focused, Checked: v.Checked, Selected: v.Selected, Scrollable: v.Scrollable,
	}, true
}
