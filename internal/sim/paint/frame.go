package paint

import (
	"image"
	"image/draw"
	"iter"
	"math"
	"slices"
	"sync"
)

// bandHeight is so few rows that they stay in the processor's cache, and whole units of a JPEG.
const bandHeight = 32

// Frame is a picture, of any size, of a whole screen. Both start at the origin. It notes what is
// drawn and makes the pixels later, a band at a time, as to write a whole picture to memory
// and read it back costs more than the drawing.
type Frame struct {
	*sheet
	screen image.Rectangle
}

type sheet struct {
	bounds image.Rectangle
	// bands have the layers that touch each, from the bottom up.
	bands  [][]layer
	pixels []byte
	shades shades
}

// layer covers an area with a picture, or else with ink, through any mask that is moved by offset.
type layer struct {
	area    image.Rectangle
	picture *image.RGBA
	ink     Color
	mask    *image.Alpha
	offset  image.Point
}

func (l *layer) hides(r image.Rectangle) bool {
	return l.mask == nil && l.ink>>24 == 0xff && r.In(l.area)
}

var sheets = sync.Pool{New: func() any { return &sheet{shades: shades{}} }}

// NewFrame returns a clear picture of a screen.
func NewFrame(size image.Point, screen image.Rectangle) Frame {
	s, count := sheets.Get().(*sheet), (size.Y+bandHeight-1)/bandHeight
	s.bounds, s.bands = image.Rectangle{Max: size}, slices.Grow(s.bands[:0], count)[:count]
	s.pixels = slices.Grow(s.pixels[:0], 4*size.X*bandHeight)[:4*size.X*bandHeight]
	return Frame{s, screen}
}

// Release lets another frame use this one's memory.
func (f Frame) Release() {
	for i, layers := range f.bands {
		f.bands[i] = slices.Delete(layers, 0, len(layers))
	}
	sheets.Put(f.sheet)
}

// Size is that of the picture.
func (f Frame) Size() image.Point { return f.bounds.Max }

func (s *sheet) band(i int) image.Rectangle {
	return image.Rect(0, i*bandHeight, s.bounds.Max.X, min((i+1)*bandHeight, s.bounds.Max.Y))
}

func (s *sheet) add(l layer) {
	if l.area = l.area.Intersect(s.bounds); l.area.Empty() {
		return
	}
	for i := l.area.Min.Y / bandHeight; i*bandHeight < l.area.Max.Y; i++ {
		if l.hides(s.band(i)) {
			s.bands[i] = slices.Delete(s.bands[i], 0, len(s.bands[i]))
		}
		s.bands[i] = append(s.bands[i], l)
	}
}

// Bands yields the picture from the top down. Each band overwrites the last.
func (f Frame) Bands() iter.Seq[*image.RGBA] {
	return func(yield func(*image.RGBA) bool) {
		band := &image.RGBA{Pix: f.pixels, Stride: 4 * f.bounds.Max.X}
		for i := range f.bands {
			if band.Rect = f.band(i); !yield(f.paint(band, f.bands[i])) {
				return
			}
		}
	}
}

// Picture returns all of the picture.
func (f Frame) Picture() *image.RGBA {
	picture := image.NewRGBA(f.bounds)
	for band := range f.Bands() {
		draw.Draw(picture, band.Rect, band, band.Rect.Min, draw.Src)
	}
	return picture
}

func (s *sheet) paint(band *image.RGBA, layers []layer) *image.RGBA {
	if len(layers) == 0 || !layers[0].hides(band.Rect) {
		clear(band.Pix)
	}
	for i := range layers {
		switch l, area := &layers[i], layers[i].area.Intersect(band.Rect); {
		case l.picture != nil:
			draw.Draw(band, area, l.picture, area.Min, draw.Src)
		case l.mask != nil:
			s.shades.stamp(band, area, l)
		default:
			fill(band, area, inkOf(l.ink))
		}
	}
	return band
}

func (f Frame) scale() (x, y float64) {
	return float64(f.bounds.Dx()) / float64(f.screen.Dx()), float64(f.bounds.Dy()) / float64(f.screen.Dy())
}

// rect returns where a part of the screen is in the picture. A thin line keeps one pixel.
func (f Frame) rect(r image.Rectangle) image.Rectangle {
	if r.Empty() || f.bounds == f.screen {
		return r
	}
	x, y := f.scale()
	left, top := scaled(r.Min.X, x), scaled(r.Min.Y, y)
	return image.Rect(left, top, max(left+1, scaled(r.Max.X, x)), max(top+1, scaled(r.Max.Y, y)))
}

// length scales a radius or a width, and keeps one pixel of it.
func (f Frame) length(n int) int { return max(min(n, 1), scaled(n, min(f.scale()))) }

func scaled(n int, scale float64) int { return int(math.Round(float64(n) * scale)) }
