//go:build interop

package browser_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/typeface"
	"github.com/cartproof/cartproof/backend/web"
	"github.com/cartproof/cartproof/backend/wire/wiretest"
	"github.com/cartproof/cartproof/internal/device/browser"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	"github.com/cartproof/cartproof/uitree"
)

// partsPage has two pixels to a unit.
type partsPage struct {
	t *testing.T
	*browser.Browser
}

func showingParts(t *testing.T, r *env.Env) (partsPage, *wiretest.Storefront) {
	front, mux := new(wiretest.Storefront), http.NewServeMux()
	web.Mount(mux)
	mux.Handle("/app/", front)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	b := r.Workers()[0].Frontend.(*browser.Browser)
	_, err := b.Reset(t.Context(), r.Targets[0].Profile, api.Session{Storefront: server.URL})
	require.NoError(t, err)
	return partsPage{t, b}, front
}

func TestInteropEveryPartFollowsTheContract(t *testing.T) {
	r := envtest.Start(t, env.Options{Browsers: 1})
	for _, script := range wiretest.Scripts() {
		t.Run(script.Name, func(t *testing.T) {
			page, front := showingParts(t, r)
			script.Play(t, page, front)
		})
	}
	t.Run("faces", func(t *testing.T) {
		page, _ := showingParts(t, r)
		for _, face := range typeface.Names() {
			shot, err := page.Screenshot(t.Context())
			require.NoError(t, err)
			picture, err := png.Decode(bytes.NewReader(shot))
			require.NoError(t, err)
			// The button "unnamed", whose ink is a little narrower than its letters' advances.
			ink := wiretest.InkIn(picture, image.Rect(360, 1420, 720, 1520))
			assert.InDelta(t, typeface.Width(face, "unnamed", 28, false)-6, ink.Dx(), 3, face)
			page.Drag(image.Pt(330, 75), image.Pt(330, 75))
		}
	})
}

func (p partsPage) elements() []uitree.Element {
	screen, err := p.Look(p.t.Context())
	require.NoError(p.t, err)
	return screen.View.Elements
}

func (p partsPage) perform(g action.Gesture) {
	invalid, err := p.Perform(p.t.Context(), g)
	require.NoError(p.t, err)
	require.Empty(p.t, invalid)
	p.elements()
}

func (p partsPage) Drag(from, to image.Point) {
	p.perform(action.Gesture{Type: action.Swipe, At: &action.Point{X: 2 * from.X, Y: 2 * from.Y}, To: &action.Point{X: 2 * to.X, Y: 2 * to.Y}})
}

func (p partsPage) Type(text string) {
	p.perform(action.Gesture{Type: action.InputText, Text: text, Target: &uitree.Element{Editable: true, Focused: true}})
}

func (p partsPage) Enter() { p.perform(action.Gesture{Type: action.KeyboardEnter}) }

func (p partsPage) Find(id string) (wiretest.View, bool) {
	elements := p.elements()
	i := slices.IndexFunc(elements, func(e uitree.Element) bool { return e.ID() == id })
	if i < 0 {
		return wiretest.View{}, false
	}
	e := elements[i]
	return wiretest.View{
		Class: e.Class, Text: e.Text, Corner: image.Pt(e.Bounds.Left/2, e.Bounds.Top/2),
		Focused: e.Focused, Checked: e.Checked, Selected: e.Selected, Scrollable: e.Scrollable,
	}, true
}
