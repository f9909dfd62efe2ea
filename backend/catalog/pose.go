package catalog

import (
	"slices"

	"github.com/cartproof/cartproof/backend/wire"
)

// pose scales a drawing and places it on the canvas.
type pose struct {
	// from is the drawing's extent, and to is where that goes.
	from, to extent
	mirrored bool
}

type extent struct{ left, top, right, bottom int64 }

func (e extent) width() int64 { return e.right - e.left }

func (e extent) height() int64 { return e.bottom - e.top }

func extentOf(drawing []stroke) extent {
	e := extent{100, 100, 0, 0}
	for _, s := range drawing {
		n, reach := s.numbers, int64(0)
		switch s.form {
		case wire.RoundRect, wire.Ellipse:
			n = []int64{n[0], n[1], n[0] + n[2], n[1] + n[3]}
		case wire.Stroke:
			n, reach = n[1:], (n[0]+1)/2
		}
		for i := 0; i < len(n); i += 2 {
			x, y := s.tenths(n[i])/10, s.tenths(n[i+1])/10
			e = extent{min(e.left, x-reach), min(e.top, y-reach), max(e.right, x+reach), max(e.bottom, y+reach)}
		}
	}
	return e
}

func newPose(drawing []stroke, style Style, series, model *dice) pose {
	from := extentOf(drawing)
	width, height := from.width()*100, from.height()*100
	// A stretched lens, dial or wheel looks broken.
	stretch := int64(series.between(88, 112))
	if !slices.ContainsFunc(drawing, stroke.isLargeDisc) {
		width = from.width() * stretch
	}
	side := int64(model.between(76, 86))
	if style == Halo {
		side -= 8
	}
	longest := max(width, height)
	width, height = width*side/longest, height*side/longest
	left, top := 50-width/2, 49-height/2
	return pose{from: from, to: extent{left, top, left + width, top + height}}
}

func (s stroke) isLargeDisc() bool {
	return s.form == wire.Ellipse && s.numbers[2] == s.numbers[3] && s.numbers[2] >= 22
}

// x and y take tenths.
func (p pose) x(x int64) int64 {
	x -= 10 * p.from.left
	if p.mirrored {
		x = 10*p.from.width() - x
	}
	return p.to.left + scaled(x, p.to.width(), 10*p.from.width())
}

func (p pose) y(y int64) int64 {
	return p.to.top + scaled(y-10*p.from.top, p.to.height(), 10*p.from.height())
}

func (p pose) length(n int64) int64 { return scaled(n, p.to.height(), p.from.height()) }

func scaled(n, times, over int64) int64 { return (2*n*times + over) / (2 * over) }

// apply moves the strokes of a drawing, and leaves the numbers that they had alone.
func (p pose) apply(drawing []stroke) []stroke {
	size := 0
	for _, s := range drawing {
		size += len(s.numbers)
	}
	numbers := make([]int64, 0, size)
	for i, s := range drawing {
		numbers = append(numbers, s.numbers...)
		drawing[i].numbers = numbers[len(numbers)-len(s.numbers):]
		p.move(drawing[i])
	}
	return drawing
}

func (p pose) move(s stroke) {
	n := s.numbers
	switch s.form {
	case wire.RoundRect, wire.Ellipse:
		// Edges are scaled, and not sizes, so that shapes which touch still do.
		left, right, top, bottom := p.x(10*n[0]), p.x(10*(n[0]+n[2])), p.y(10*n[1]), p.y(10*(n[1]+n[3]))
		n[0], n[1], n[2], n[3] = min(left, right), top, max(left-right, right-left, 1), max(bottom-top, 1)
		if s.form == wire.RoundRect {
			n[4] = p.length(n[4])
		}
		return
	case wire.Stroke:
		n[0], n = max(1, p.length(n[0])), n[1:]
	}
	for i := 0; i < len(n); i += 2 {
		n[i], n[i+1] = p.x(s.tenths(n[i])), p.y(s.tenths(n[i+1]))
	}
}

// stage returns what lies behind the product.
func (p pose) stage(style Style) []stroke {
	switch style {
	case Studio, Pastel:
		return []stroke{oval(shadow, p.to.left-2, p.to.bottom-4, p.to.width()+4, 8)}
	case Halo:
		return []stroke{disc(prop, 50, 50, 42)}
	case Shelf:
		return []stroke{rect(shadow, 4, p.to.bottom-1, 92, 5, 2)}
	default:
		return nil
	}
}
