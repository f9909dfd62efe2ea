package storeapp_test

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
)

func TestInputDuringARequestIsHandledOnTheNextScreen(t *testing.T) {
	p := opened(t)
	arrived, release := p.stall()
	p.tap("add") // its reply focuses the field
	<-arrived
	p.write("te")
	require.NoError(t, p.Process.(app.Editor).Paste("a ☕"))
	p.press(app.KeyEvent{Code: app.KeyEnter})
	p.tap("add")
	assert.Equal(t, "busy rev=0 inputs=1", p.marker())
	assert.True(t, p.Process.(app.Worker).Working())
	release()
	p.settle()
	assert.False(t, p.Process.(app.Worker).Working())
	assert.Equal(t, []string{"add", "search tea ☕", "add"}, p.shop.operations())
	assert.Equal(t, "idle rev=3 inputs=5", p.marker())
}

func TestTheMarkerCountsInputThatDoesNothing(t *testing.T) {
	p := opened(t)
	p.tap("last")
	p.press(app.KeyEvent{Code: app.KeyShiftLeft}, app.KeyEvent{Code: app.KeyEnter})
	assert.Equal(t, "idle rev=0 inputs=2", p.marker())
	require.NoError(t, p.Touch(app.TouchEvent{Action: app.Down, X: 100, Y: 200}))
	assert.Equal(t, "busy rev=0 inputs=2", p.marker())
	require.NoError(t, p.Touch(app.TouchEvent{Action: app.Cancel, X: 100, Y: 200}))
	assert.Equal(t, "idle rev=0 inputs=3", p.marker())
	assert.Empty(t, p.shop.operations())
}

func TestATapGoesToTheDeepestEnabledNode(t *testing.T) {
	p := opened(t)
	p.tap("row2_off")
	p.drag(100, 500, 100, 500-2*wire.TouchSlop)
	p.drag(100, 1500, 100, 1500) // row 5 is there, but outside the list
	p.settle()
	assert.Equal(t, []string{"row2", "row0"}, p.shop.operations())
}

func TestADragScrollsAndTheTreeHoldsWhatIsVisible(t *testing.T) {
	p := opened(t)
	assert.True(t, p.view("list").Scrollable)
	assert.Nil(t, p.view("row5"))
	p.drag(100, 1000, 100, 699) // 150.5 units
	assert.Nil(t, p.view("row0"))
	assert.Equal(t, image.Rect(0, 448, 720, 546), p.view("row1").Bounds)
	assert.Equal(t, 1, p.view("row1").Index)
	assert.Equal(t, image.Rect(0, 1346, 720, 1448), p.view("row6").Bounds)

	p.drag(100, 300, 100, 60)
	assert.Equal(t, 546, p.view("row2").Bounds.Min.Y, "that drag began outside the list")
	p.drag(100, 500, 100, 1500)
	assert.Equal(t, image.Rect(0, 448, 720, 648), p.view("row0").Bounds)
	p.drag(100, 1400, 100, 50)
	assert.Equal(t, image.Rect(0, 1248, 720, 1448), p.view("row9").Bounds)
	assert.Empty(t, p.shop.operations())
}

func TestTheOffsetSurvivesOnlyOnTheSamePage(t *testing.T) {
	for row, top := range map[string]string{"row4": "row3", "row5": "row1", "row6": "row0"} {
		p := opened(t)
		p.drag(100, 1200, 100, 600)
		p.tap(row)
		p.settle()
		assert.Same(t, p.view(top), p.view("list").Children[0], row)
	}
}

func TestAnOverlayIsModal(t *testing.T) {
	p := opened(t)
	assert.True(t, p.view("popup").Checkable && p.view("popup").Checked)
	p.tap("popup")
	p.settle()
	assert.Nil(t, p.view("add"))
	p.drag(100, 200, 100, 200)
	p.press(app.KeyEvent{Code: app.KeyBack})
	p.tap("dismiss")
	p.settle()
	assert.Equal(t, []string{"popup", "dismiss"}, p.shop.operations())
}

func TestKeysEditTheFocusedField(t *testing.T) {
	p := opened(t)
	p.write("lost")
	assert.Equal(t, "Search", p.view("field").Text, "an empty field reports its hint")
	p.tap("field")
	assert.True(t, p.view("field").Focused)
	key := func(code app.KeyCode) app.KeyEvent { return app.KeyEvent{Code: code} }
	for _, step := range []struct {
		keys        []app.KeyEvent
		typed, want string
	}{
		{nil, "aéz", "aéz"},
		{[]app.KeyEvent{key(app.KeyLeft), key(app.KeyDel)}, "b", "abz"},
		{[]app.KeyEvent{key(app.KeyMoveHome), key(app.KeyDel), key(app.KeyForwardDel), key(app.KeyRight)}, "c", "bcz"},
		{[]app.KeyEvent{key(app.KeyMoveEnd), key(app.KeyForwardDel), key(app.KeyTab)}, "!", "bcz!"},
		{[]app.KeyEvent{{Code: app.KeyA, Meta: app.Ctrl, Rune: 'a'}, key(app.KeyDel)}, "new", "new"},
	} {
		p.press(step.keys...)
		p.write(step.typed)
		assert.Equal(t, step.want, p.view("field").Text)
	}
}

func TestAFieldHoldsSoManyCodeUnitsAndSplitsNoCharacter(t *testing.T) {
	p := opened(t)
	editor, old := p.Process.(app.Editor), p.view("field")
	long := strings.Repeat("x", wire.MaxFieldLength-1)
	require.NoError(t, editor.SetText(old, long+"😀"))
	assert.Equal(t, long, p.view("field").Text)
	assert.Equal(t, "Search", old.Text, "a tree that was given out never changes")
	assert.Error(t, editor.SetText(p.view("add"), "x"))
	p.tap("field")
	p.write("yz")
	assert.Equal(t, long+"y", p.view("field").Text)
}

func TestPixelsMatchTheTreesBounds(t *testing.T) {
	for _, window := range []image.Rectangle{image.Rect(0, 48, 720, 1568), image.Rect(0, 63, 1080, 2274)} {
		p := newPhone(t)
		p.sys.Window, p.sys.Screen = window, image.Rect(0, 0, window.Max.X, window.Max.Y+40)
		p.launch("one")
		p.settle()
		p.drag(100, 1000, 100, 871)
		p.tap("popup")
		p.settle()
		picture := p.picture()
		assert.Equal(t, p.view("dismiss").Bounds, extent(picture, func(c color.RGBA) bool { return c == color.RGBA{G: 255, A: 255} }))
		assert.Equal(t, window, extent(picture, func(c color.RGBA) bool { return c.A > 0 }))

		p.tap("dismiss")
		p.settle()
		picture = p.picture()
		list := p.view("list").Bounds
		list.Min.X = p.view("row1_off").Bounds.Min.X
		assert.Equal(t, list, extent(picture, func(c color.RGBA) bool { return c == color.RGBA{R: 255, A: 255} }))
	}
}

func TestALongTextShowsItsEndInsideItsField(t *testing.T) {
	p := opened(t)
	p.tap("field")
	p.write(strings.Repeat(" ", 150) + "end")
	picture := p.picture()
	ink := extent(picture, func(c color.RGBA) bool { return c == color.RGBA{A: 255} })
	assert.True(t, ink.In(p.view("field").Bounds), ink)
	assert.Greater(t, ink.Dx(), 30)
	assert.Equal(t, 720-16, ink.Max.X)
}

func extent(picture *image.RGBA, wanted func(color.RGBA) bool) (area image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if wanted(picture.RGBAAt(x, y)) {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}
