// Package paint draws the simulated phone's screenshots: anti-aliased text,
// rounded rectangles and the line art of [wire.Shape]. All measures are pixels
// of the screen, at whatever size its picture is drawn.
package paint

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"

	"github.com/cartproof/cartproof/backend/wire"
)

// Color is 0xAARRGGBB, not premultiplied. Zero draws nothing.
type Color = wire.Color

// Canvas draws over a frame, inside a clip rectangle. It is a small value.
type Canvas struct {
	frame Frame
	clip  image.Rectangle
	fonts *Fonts
}

// NewCanvas draws on all of a frame.
func NewCanvas(frame Frame, fonts *Fonts) Canvas {
	return Canvas{frame: frame, clip: frame.screen, fonts: fonts}
}

// Clip returns a canvas that draws only where c does and inside r.
func (c Canvas) Clip(r image.Rectangle) Canvas {
	c.clip = c.clip.Intersect(r)
	return c
}

// Bounds is the area that c draws in.
func (c Canvas) Bounds() image.Rectangle { return c.clip }

// Fonts returns the fonts that c writes in.
func (c Canvas) Fonts() *Fonts { return c.fonts }

// inPicture returns the same canvas, measured in the pixels of its picture.
// The unexported methods that draw need such a one.
func (c Canvas) inPicture() Canvas {
	c.clip = c.frame.rect(c.clip)
	c.frame.screen = c.frame.bounds
	return c
}

// Image covers r with a picture of that size.
func (c Canvas) Image(r image.Rectangle, picture image.Image) {
	dst := image.NewRGBA(c.frame.rect(r).Intersect(c.inPicture().clip))
	draw.BiLinear.Scale(dst, c.frame.rect(r), picture, image.Rectangle{Max: r.Size()}, draw.Src, nil)
	c.frame.add(layer{area: dst.Rect, picture: dst})
}

// Fill covers r.
func (c Canvas) Fill(r image.Rectangle, fill Color) { c.inPicture().fill(c.frame.rect(r), fill) }

func (c Canvas) fill(r image.Rectangle, fill Color) {
	if fill != 0 {
		c.frame.add(layer{area: r.Intersect(c.clip), ink: fill})
	}
}

// stamp draws ink through a mask that is moved by offset, and that must not change.
func (c Canvas) stamp(mask *image.Alpha, offset image.Point, ink Color) {
	c.frame.add(layer{area: mask.Rect.Add(offset).Intersect(c.clip), ink: ink, mask: mask, offset: offset})
}

// RoundRect covers r, less its rounded corners.
func (c Canvas) RoundRect(r image.Rectangle, radius int, fill Color) {
	c, r, radius = c.inPicture(), c.frame.rect(r), c.frame.length(radius)
	radius = max(0, min(radius, r.Dx()/2, r.Dy()/2))
	c.fill(image.Rect(r.Min.X, r.Min.Y+radius, r.Max.X, r.Max.Y-radius), fill)
	c.fill(image.Rect(r.Min.X+radius, r.Min.Y, r.Max.X-radius, r.Min.Y+radius), fill)
	c.fill(image.Rect(r.Min.X+radius, r.Max.Y-radius, r.Max.X-radius, r.Max.Y), fill)
	c.corners(r, radius, radius+1, fill)
}

// Border draws a line of the given width just inside the edge of a rounded rectangle.
func (c Canvas) Border(r image.Rectangle, radius, width int, ink Color) {
	c, r, radius, width = c.inPicture(), c.frame.rect(r), c.frame.length(radius), c.frame.length(width)
	radius = min(max(radius, 0), r.Dx()/2, r.Dy()/2)
	inset := max(radius, width)
	c.fill(image.Rect(r.Min.X+radius, r.Min.Y, r.Max.X-radius, r.Min.Y+width), ink)
	c.fill(image.Rect(r.Min.X+radius, r.Max.Y-width, r.Max.X-radius, r.Max.Y), ink)
	c.fill(image.Rect(r.Min.X, r.Min.Y+inset, r.Min.X+width, r.Max.Y-inset), ink)
	c.fill(image.Rect(r.Max.X-width, r.Min.Y+inset, r.Max.X, r.Max.Y-inset), ink)
	c.corners(r, radius, width, ink)
}

// corners draws a quarter of a ring in each corner of r.
func (c Canvas) corners(r image.Rectangle, radius, thickness int, ink Color) {
	if radius <= 0 || ink == 0 || !r.Overlaps(c.clip) {
		return
	}
	ring := c.mask([]int64{int64(radius), int64(thickness)}, func() *image.Alpha { return ringOf(radius, thickness) })
	for _, corner := range []image.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
		from := corner.Mul(radius)
		quarter := ring.SubImage(image.Rect(0, 0, radius, radius).Add(from)).(*image.Alpha)
		c.stamp(quarter, r.Min.Add(image.Pt(corner.X*(r.Dx()-2*radius), corner.Y*(r.Dy()-2*radius))), ink)
	}
}

func ringOf(radius, thickness int) *image.Alpha {
	ring := image.NewAlpha(image.Rect(0, 0, 2*radius, 2*radius))
	outer := float64(radius)
	for y := range radius {
		for x := range radius {
			dx, dy := outer-float64(x)-0.5, outer-float64(y)-0.5
			depth := outer - math.Sqrt(dx*dx+dy*dy) + 0.5
			cover := clamp01(depth) - clamp01(depth-float64(thickness))
			alpha := color.Alpha{A: uint8(cover*255 + 0.5)}
			farX, farY := 2*radius-1-x, 2*radius-1-y
			ring.SetAlpha(x, y, alpha)
			ring.SetAlpha(farX, y, alpha)
			ring.SetAlpha(x, farY, alpha)
			ring.SetAlpha(farX, farY, alpha)
		}
	}
	return ring
}

func clamp01(v float64) float64 { return max(0, min(1, v)) }
