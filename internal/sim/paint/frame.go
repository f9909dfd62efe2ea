package paint

import (
	"image"
	"math"
)

// Frame is a picture, of any size, of a whole screen. Both start at the origin.
type Frame struct {
	*image.RGBA
	Screen image.Rectangle
}

// FullSize returns the frame that has a pixel for each of the screen's.
func FullSize(img *image.RGBA) Frame { return Frame{img, img.Rect} }

func (f Frame) scale() (x, y float64) {
	return float64(f.Rect.Dx()) / float64(f.Screen.Dx()), float64(f.Rect.Dy()) / float64(f.Screen.Dy())
}

// rect returns where a part of the screen is in the picture. A thin line keeps one pixel.
func (f Frame) rect(r image.Rectangle) image.Rectangle {
	if r.Empty() || f.Rect == f.Screen {
		return r
	}
	x, y := f.scale()
	left, top := scaled(r.Min.X, x), scaled(r.Min.Y, y)
	return image.Rect(left, top, max(left+1, scaled(r.Max.X, x)), max(top+1, scaled(r.Max.Y, y)))
}

// length scales a radius or a width, and keeps one pixel of it.
func (f Frame) length(n int) int { return max(min(n, 1), scaled(n, min(f.scale()))) }

func scaled(n int, scale float64) int { return int(math.Round(float64(n) * scale)) }
