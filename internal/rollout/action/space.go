package action

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/uitree"
)

// maxSpaceSide bounds a coord_space given as WxH.
const maxSpaceSide = 100_000

// Size is a screen's width and height.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Point is a place on the screen, in pixels.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Space is the grid in which an agent reads and writes coordinates. The zero
// Space is the screen's own pixels.
type Space Size

// ParseSpace reads a coord_space.
func ParseSpace(name string) (Space, error) {
	switch name {
	case "", "pixels":
		return Space{}, nil
	case "norm1000":
		return Space{1000, 1000}, nil
	case "norm999":
		return Space{999, 999}, nil
	}
	w, h, _ := strings.Cut(name, "x")
	width, _ := strconv.Atoi(w)
	height, _ := strconv.Atoi(h)
	if min(width, height) < 1 || max(width, height) > maxSpaceSide {
		return Space{}, fmt.Errorf("unknown coord_space %s; use pixels, norm1000, norm999 or a size such as 540x1200", quote(name))
	}
	return Space{width, height}, nil
}

// String returns a name that ParseSpace reads.
func (s Space) String() string {
	if s == (Space{}) {
		return "pixels"
	}
	return fmt.Sprintf("%dx%d", s.Width, s.Height)
}

// Of returns the screen's size in this space.
func (s Space) Of(screen Size) Size {
	if s == (Space{}) {
		return screen
	}
	return Size(s)
}

// Exactly returns the coordinates, which may have fractions, that mean just that pixel.
func (s Space) Exactly(p Point, screen Size) (x, y *float64) {
	grid := s.Of(screen)
	return new(float64(p.X*grid.Width) / float64(screen.Width)), new(float64(p.Y*grid.Height) / float64(screen.Height))
}

// Rect converts a box from pixels.
func (s Space) Rect(box uitree.Rect, screen Size) uitree.Rect {
	grid := s.Of(screen)
	return uitree.Rect{
		Left: scale(float64(box.Left), screen.Width, grid.Width), Right: scale(float64(box.Right), screen.Width, grid.Width),
		Top: scale(float64(box.Top), screen.Height, grid.Height), Bottom: scale(float64(box.Bottom), screen.Height, grid.Height),
	}
}

// point converts to pixels. The far edges count as the last pixel.
func (s Space) point(x, y float64, screen Size) (Point, error) {
	grid := s.Of(screen)
	if x < 0 || y < 0 || x > float64(grid.Width) || y > float64(grid.Height) {
		return Point{}, fmt.Errorf("(%g, %g) is off the screen, which is %d by %d", x, y, grid.Width, grid.Height)
	}
	return Point{
		X: min(scale(x, grid.Width, screen.Width), screen.Width-1),
		Y: min(scale(y, grid.Height, screen.Height), screen.Height-1),
	}, nil
}

// fromPixels converts a point, which may be nil.
func (s Space) fromPixels(p *Point, screen Size) (x, y *float64) {
	if p == nil {
		return nil, nil
	}
	grid := s.Of(screen)
	return new(float64(scale(float64(p.X), screen.Width, grid.Width))), new(float64(scale(float64(p.Y), screen.Height, grid.Height)))
}

func scale(value float64, from, to int) int {
	return int(math.Round(value * float64(to) / float64(from)))
}
