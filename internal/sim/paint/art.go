package paint

import (
	"image"
	"image/draw"
	"math"

	"golang.org/x/image/vector"

	"github.com/cartproof/cartproof/backend/wire"
)

// artSize is the side of the square that shapes are measured in.
const artSize = 100

// shortestShape has a form, a colour and three numbers.
const shortestShape = 5

type point struct{ x, y float64 }

// An outline is a closed polygon. Where outlines overlap, those that turn the
// same way join, and those that turn opposite ways leave a hole.
type outline []point

// Art draws shapes in order, in the largest square that is centred in r.
// A shape with too few numbers draws nothing.
func (c Canvas) Art(r image.Rectangle, shapes []wire.Shape) {
	c, r = c.Clip(r).inPicture(), c.frame.rect(r)
	if c.clip.Empty() {
		return
	}
	side := float64(min(r.Dx(), r.Dy()))
	origin, clip := point{(float64(r.Dx()) - side) / 2, (float64(r.Dy()) - side) / 2}, c.clip.Sub(r.Min)
	key := append(make([]int64, 0, 64), int64(r.Dx()), int64(r.Dy()), int64(clip.Min.X), int64(clip.Min.Y), int64(clip.Max.X), int64(clip.Max.Y))
	var raster vector.Rasterizer
	for _, shape := range shapes {
		if len(shape) < shortestShape {
			continue
		}
		mask := c.mask(append(append(key, shape[0]), shape[2:]...), func() *image.Alpha {
			return rasterize(&raster, place(outlines(shape), side/artSize, origin), clip)
		})
		c.stamp(mask, r.Min, Color(shape[1]))
	}
}

func outlines(shape wire.Shape) []outline {
	n := make([]float64, len(shape)-2)
	for i, v := range shape[2:] {
		n[i] = float64(v)
	}
	switch form := shape[0]; {
	case form == wire.RoundRect && len(n) >= 5:
		radius := max(0, min(n[4], n[2]/2, n[3]/2))
		return []outline{rounded(n[0], n[1], n[2], n[3], radius, radius)}
	case form == wire.Ellipse && len(n) >= 4:
		return []outline{rounded(n[0], n[1], n[2], n[3], n[2]/2, n[3]/2)}
	case form == wire.Polygon:
		return []outline{points(n)}
	case form == wire.Stroke:
		return stroke(n[0], points(n[1:]))
	}
	return nil
}

func points(xy []float64) []point {
	all := make([]point, len(xy)/2)
	for i := range all {
		all[i] = point{xy[2*i], xy[2*i+1]}
	}
	return all
}

// arc adds a quarter of an ellipse, clockwise from an angle.
func (o outline) arc(center point, rx, ry, from float64) outline {
	const steps = 12
	for i := range steps + 1 {
		sin, cos := math.Sincos(from + float64(i)*math.Pi/2/steps)
		o = append(o, point{center.x + rx*cos, center.y + ry*sin})
	}
	return o
}

func rounded(x, y, width, height, rx, ry float64) outline {
	left, top, right, bottom := x+rx, y+ry, x+width-rx, y+height-ry
	var o outline
	for i, center := range []point{{right, bottom}, {left, bottom}, {left, top}, {right, top}} {
		o = o.arc(center, rx, ry, float64(i)*math.Pi/2)
	}
	return o
}

// stroke returns a capsule for each segment, which makes ends and joins round.
func stroke(thickness float64, line []point) []outline {
	radius := thickness / 2
	var capsules []outline
	for i := min(1, len(line)-1); i < len(line); i++ {
		from, to := line[max(i-1, 0)], line[i]
		angle := math.Atan2(to.y-from.y, to.x-from.x)
		var o outline
		for quarter, center := range []point{to, to, from, from} {
			o = o.arc(center, radius, radius, angle+float64(quarter-1)*math.Pi/2)
		}
		capsules = append(capsules, o)
	}
	return capsules
}

// place scales and moves a figure, in place.
func place(figure []outline, scale float64, origin point) []outline {
	for _, o := range figure {
		for i, p := range o {
			o[i] = point{origin.x + p.x*scale, origin.y + p.y*scale}
		}
	}
	return figure
}

// rasterize returns the coverage of the part of a figure that lies in clip.
func rasterize(raster *vector.Rasterizer, figure []outline, clip image.Rectangle) *image.Alpha {
	var bounds image.Rectangle
	for _, o := range figure {
		for _, p := range o {
			x, y := int(math.Floor(p.x)), int(math.Floor(p.y))
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	bounds = bounds.Intersect(clip)
	mask := image.NewAlpha(bounds)
	if bounds.Empty() {
		return mask
	}
	raster.Reset(bounds.Dx(), bounds.Dy())
	raster.DrawOp = draw.Src
	for _, o := range figure {
		for i, p := range o {
			x, y := float32(p.x-float64(bounds.Min.X)), float32(p.y-float64(bounds.Min.Y))
			if i == 0 {
				raster.MoveTo(x, y)
			} else {
				raster.LineTo(x, y)
			}
		}
		raster.ClosePath()
	}
	raster.Draw(mask, bounds, image.Opaque, image.Point{})
	return mask
}
