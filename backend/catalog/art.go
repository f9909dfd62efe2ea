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
)

// stroke is one shape of a drawing, on wire.Shape's canvas of 100 by 100.
type stroke struct {
	form    int64
	pigment pigment
	numbers []int64
}

func rect(p pigment, x, y, width, height, radius int64) stroke {
	return stroke{wire.RoundRect, p, []int64{x, y, width, height, radius}}
}

func oval(p pigment, x, y, width, height int64) stroke {
	return stroke{wire.Ellipse, p, []int64{x, y, width, height}}
}

func disc(p pigment, centerX, centerY, radius int64) stroke {
	return oval(p, centerX-radius, centerY-radius, 2*radius, 2*radius)
}

func poly(p pigment, corners ...int64) stroke { return stroke{wire.Polygon, p, corners} }

func line(p pigment, thicknessAndPoints ...int64) stroke {
	return stroke{wire.Stroke, p, thicknessAndPoints}
}

func paint(drawing []stroke, rgb int64) []wire.Shape {
	const opaque = 0xFF000000
	colors := [...]int64{
		body: rgb, shade: Blend(rgb, 0x000000, 28), light: Blend(rgb, 0xFFFFFF, 42),
		dark: 0x23272F, steel: 0xA3ACB9, paper: 0xFFFFFF, glass: 0xB5DDF2, glow: 0xFFD166, leaf: 0x4C9F5A, wood: 0xA9744A,
	}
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

func bodyColor(p *Product, variant string) int64 {
	if len(p.Options) == 0 || p.Options[0].Name != colorOption {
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
