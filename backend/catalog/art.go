package catalog

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/wire"
)

// pigment is a colour of a drawing. The first three follow the product's colour.
type pigment int

const (
	body pigment = iota
	shade
	light
	dark
	steel
	paper
	glass
	glow
	leaf
	wood
	// The rest are not in classic drawings. Trim, and the scene on a screen, follow the model.
	trim
	scene
	shadow
	prop
)

// pigments holds each pigment's colour, as 0xRRGGBB.
type pigments [prop + 1]int64

const opaque = 0xFF000000

// stroke is one shape of a drawing, on wire.Shape's canvas of 100 by 100.
type stroke struct {
	form    int64
	pigment pigment
	numbers []int64
	// optional marks a detail that only some models have.
	optional bool
	// fine means that the points are in tenths. A curve that is rounded before it is scaled wobbles.
	fine bool
}

// forms holds drawings by the feature that they show. A feature without one has its kind's classic drawing.
type forms map[string][]stroke

func maybe(s stroke) stroke {
	s.optional = true
	return s
}

func rect(p pigment, x, y, width, height, radius int64) stroke {
	return stroke{form: wire.RoundRect, pigment: p, numbers: []int64{x, y, width, height, radius}}
}

func oval(p pigment, x, y, width, height int64) stroke {
	return stroke{form: wire.Ellipse, pigment: p, numbers: []int64{x, y, width, height}}
}

func disc(p pigment, centerX, centerY, radius int64) stroke {
	return oval(p, centerX-radius, centerY-radius, 2*radius, 2*radius)
}

func poly(p pigment, corners ...int64) stroke {
	return stroke{form: wire.Polygon, pigment: p, numbers: corners}
}

func line(p pigment, thicknessAndPoints ...int64) stroke {
	return stroke{form: wire.Stroke, pigment: p, numbers: thicknessAndPoints}
}

// curve returns points on an ellipse, in tenths, clockwise from one hour of a clock's face to a later one, which may be past 12.
func curve(centerX, centerY, radiusX, radiusY, from, to int64) []int64 {
	sines := [...]int64{0, 26, 50, 71, 87, 97, 100, 97, 87, 71, 50, 26, 0, -26, -50, -71, -87, -97, -100, -97, -87, -71, -50, -26}
	step := int64(1)
	if max(radiusX, radiusY) < 24 {
		step = 2
	}
	var points []int64
	for i := 2 * from; i <= 2*to; i += step {
		points = append(points, scaled(100*centerX+radiusX*sines[i%24], 1, 10), scaled(100*centerY-radiusY*sines[(i+6)%24], 1, 10))
	}
	return points
}

func inTenths(s stroke) stroke {
	s.fine = true
	return s
}

// tenths returns one of the stroke's coordinates in tenths.
func (s stroke) tenths(n int64) int64 {
	if s.fine {
		return n
	}
	return 10 * n
}

func arc(p pigment, thickness, centerX, centerY, radiusX, radiusY, from, to int64) stroke {
	return inTenths(line(p, append([]int64{thickness}, curve(centerX, centerY, radiusX, radiusY, from, to)...)...))
}

// dome is the upper half of an ellipse, and bowl the lower.
func dome(p pigment, centerX, baseY, radiusX, height int64) stroke {
	return inTenths(poly(p, curve(centerX, baseY, radiusX, height, 9, 15)...))
}

func bowl(p pigment, centerX, rimY, radiusX, depth int64) stroke {
	return inTenths(poly(p, curve(centerX, rimY, radiusX, depth, 3, 9)...))
}

func classicPigments(rgb int64) pigments {
	return pigments{
		body: rgb, shade: Blend(rgb, 0x000000, 28), light: Blend(rgb, 0xFFFFFF, 42),
		dark: 0x23272F, steel: 0xA3ACB9, paper: 0xFFFFFF, glass: 0xB5DDF2, glow: 0xFFD166, leaf: 0x4C9F5A, wood: 0xA9744A,
	}
}

func paint(drawing []stroke, colors *pigments) []wire.Shape {
	shapes := make([]wire.Shape, len(drawing))
	size := 0
	for _, s := range drawing {
		size += 2 + len(s.numbers)
	}
	// One array holds them all, as a page of results has a hundred shapes.
	numbers := make([]int64, 0, size)
	for i, s := range drawing {
		from := len(numbers)
		numbers = append(append(numbers, s.form, opaque|colors[s.pigment]), s.numbers...)
		shapes[i] = slices.Clip(numbers[from:])
	}
	return shapes
}

// Blend mixes two colours of the form 0xRRGGBB.
func Blend(from, to, percent int64) int64 {
	var mixed int64
	for shift := 0; shift < 24; shift += 8 {
		a, b := from>>shift&0xFF, to>>shift&0xFF
		mixed |= (a + (b-a)*percent/100) << shift
	}
	return mixed
}

func (p *Product) hasColors() bool { return len(p.Options) > 0 && p.Options[0].Name == colorOption }

func bodyColor(p *Product, variant string) int64 {
	if !p.hasColors() {
		unnamed := [...]int64{0x4F7CAC, 0x5B6472, 0xC8705A, 0x4E9A86, 0x8A76B5}
		return unnamed[p.tint%len(unnamed)]
	}
	offered := p.Options[0].Values
	chosen, _, _ := strings.Cut(variant, "/")
	return swatches[offered[max(0, slices.Index(offered, chosen))]]
}

var swatches = map[string]int64{
	"black": 0x3A3F49, "blue": 0x2F7BE0, "red": 0xD9423B, "gray": 0x868E9A, "green": 0x35A05F,
	"white": 0xDDE0E5, "navy": 0x27407A, "pink": 0xF08DB4, "orange": 0xF28A2E, "purple": 0x8455C7,
	"teal": 0x1B9A9A, "ivory": 0xE6DCC0, "maroon": 0x862B3D, "olive": 0x7D8438, "gold": 0xD8A92F,
	"slate": 0x5D6F85, "coral": 0xF47A66, "mint": 0x7FD4B0, "plum": 0x7E4479, "tan": 0xC9A277,
}
