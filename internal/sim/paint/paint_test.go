package paint_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

const black = 0xFF000000

// inked draws on a clear picture, and returns it with the area that was touched.
func inked(fonts *paint.Fonts, draw func(paint.Canvas)) (picture *image.RGBA, area image.Rectangle) {
	frame := paint.NewFrame(image.Pt(200, 100), image.Rect(0, 0, 200, 100))
	draw(paint.NewCanvas(frame, fonts))
	picture = frame.Picture()
	for y := range 100 {
		for x := range 200 {
			if picture.RGBAAt(x, y).A > 0 {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return picture, area
}

func TestBoxesFillTheirBoundsButNotTheirCorners(t *testing.T) {
	box, solid := image.Rect(10, 10, 90, 50), color.RGBA{A: 255}
	picture, area := inked(nil, func(c paint.Canvas) { c.RoundRect(box, 12, black) })
	assert.Equal(t, box, area)
	assert.Zero(t, picture.RGBAAt(10, 10))
	assert.Equal(t, solid, picture.RGBAAt(50, 30))

	picture, area = inked(nil, func(c paint.Canvas) { c.Border(box, 12, 2, black) })
	assert.Equal(t, box, area)
	assert.Equal(t, solid, picture.RGBAAt(50, 11))
	assert.Zero(t, picture.RGBAAt(50, 12))
}

func TestArtIsDrawnInTheCentredSquare(t *testing.T) {
	for _, shape := range []wire.Shape{
		{wire.RoundRect, black, 20, 40, 60, 20, 5},
		{wire.Ellipse, black, 20, 40, 60, 20},
		{wire.Polygon, black, 20, 40, 80, 40, 50, 60},
		{wire.Stroke, black, 20, 30, 50, 70, 50},
	} {
		_, area := inked(nil, func(c paint.Canvas) { c.Art(c.Bounds(), []wire.Shape{shape, {wire.Ellipse, black, 1}}) })
		assert.Equal(t, image.Rect(70, 40, 130, 60), area, shape)
	}
}

func TestTextWrapsBetweenWordsAndThenEndsInAnEllipsis(t *testing.T) {
	fonts, style := paint.NewFonts(), paint.TextStyle{Size: 20, Lines: 2}
	width := fonts.Measure("Cordless Kettle", style) + 1
	lines, cut := fonts.Wrap("Cordless Kettle Pro", width, style)
	assert.Equal(t, []string{"Cordless Kettle", "Pro"}, lines)
	assert.False(t, cut)
	lines, cut = fonts.Wrap("One\nCordless Kettle Pro", width, style)
	assert.Regexp(t, `^Cordless K\w*…$`, lines[1])
	assert.True(t, cut)
}

func TestTextIsAligned(t *testing.T) {
	fonts := paint.NewFonts()
	for align, middle := range map[paint.Align]int{paint.Start: 10, paint.Center: 100, paint.End: 190} {
		_, area := inked(fonts, func(c paint.Canvas) { c.Text(c.Bounds(), "★", paint.TextStyle{Size: 20, Color: black, Align: align}) })
		assert.InDelta(t, middle, (area.Min.X+area.Max.X)/2, 1, align)
		assert.InDelta(t, 50, (area.Min.Y+area.Max.Y)/2, 2, align)
	}
}

func TestAnyTextStaysInItsBox(t *testing.T) {
	fonts := paint.NewFonts()
	rapid.Check(t, func(t *rapid.T) {
		box := image.Rect(20, 20, rapid.IntRange(20, 180).Draw(t, "right"), 70)
		style := paint.TextStyle{Size: 18, Color: black, Strike: true, Lines: rapid.IntRange(0, 4).Draw(t, "lines")}
		_, area := inked(fonts, func(c paint.Canvas) { c.Text(box, rapid.String().Draw(t, "text"), style) })
		assert.True(t, area.In(box), area)
	})
}
