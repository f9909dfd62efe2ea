package expert

import (
	"cmp"
	"math"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/wire"
)

// The axes, as indexes of a wire.Box.
const (
	sideways = 0
	upright  = 1
)

// place is a node, with its corner in the window while nothing is scrolled.
type place struct {
	node   *wire.Node
	corner [2]int
	// in has the strip and the list that the node moves with, by their axes. Either may be nil.
	in [2]*place
}

// places visits a node and all below it in reading order, until visit returns false.
func (at place) places(visit func(place) bool) bool {
	if !visit(at) {
		return false
	}
	in := at.in
	if at.node.Kind.Scrolls() {
		in[at.axis()] = new(at)
	}
	for i := range at.node.Children {
		child := &at.node.Children[i]
		if !(place{child, [2]int{at.corner[0] + child.Box[0], at.corner[1] + child.Box[1]}, in}).places(visit) {
			return false
		}
	}
	return true
}

// matches returns the wanted places, at or below this one.
func (at place) matches(wanted func(*wire.Node) bool) (found []place) {
	at.places(func(p place) bool {
		if wanted(p.node) {
			found = append(found, p)
		}
		return true
	})
	return found
}

// first returns the first wanted place, or nil.
func (at place) first(wanted func(*wire.Node) bool) (found *place) {
	at.places(func(p place) bool {
		if wanted(p.node) {
			found = new(p)
		}
		return found == nil
	})
	return found
}

// axis and length are those of a list or a strip.
func (at place) axis() int {
	if at.node.Kind == wire.Strip {
		return sideways
	}
	return upright
}

func (at place) length() int { return at.node.Box[at.axis()+2] }

// span returns where the node begins and ends within its list or strip.
func (at place) span(axis int) (from, to int) {
	from = at.corner[axis] - at.in[axis].corner[axis]
	return from, from + at.node.Box[axis+2]
}

// front is the layer that takes input.
func (p *Position) front() place {
	layer := cmp.Or(p.Screen().Overlay, &p.Screen().Root)
	return place{node: layer, corner: [2]int{layer.Box[0], layer.Box[1]}}
}

// list returns the front layer's list, or nil.
func (p *Position) list() *place {
	return p.front().first(func(n *wire.Node) bool { return n.Kind == wire.Scroll })
}

func (p *Position) strip(name string) *place {
	return p.front().first(func(n *wire.Node) bool { return n.Kind == wire.Strip && n.Name == name })
}

// offsetOf returns how far a list or a strip is scrolled.
func (p *Position) offsetOf(scroller *place) int {
	if scroller.axis() == sideways {
		return p.Sideways[scroller.node.Name]
	}
	return p.Offset
}

// isVisible reports whether any of a node is in view, and so in the UI tree.
func (p *Position) isVisible(at place) bool {
	for axis, scroller := range at.in {
		if scroller == nil {
			continue
		}
		if from, to := at.span(axis); to <= p.offsetOf(scroller) || from >= p.offsetOf(scroller)+scroller.length() {
			return false
		}
	}
	return true
}

// scrollsTo counts the scrolls until a span of a list or strip is in view: onwards if positive.
func (p *Position) scrollsTo(scroller *place, from, to int) (scrolls int) {
	offset, length := p.offsetOf(scroller), scroller.length()
	if from >= offset && to <= offset+length {
		return 0
	}
	// Only what fits into the overlap of two views is sure to be whole in one. Of more, the end will do.
	if overlap := length * (100 - api.ScrollPercent) / 100; !p.Session.Setup.UI.IsClassic() {
		from = max(from, to-overlap+2)
	}
	for ; from < offset; scrolls-- {
		offset = p.scrolled(scroller, offset, false)
	}
	for end := scroller.node.Overflow(); scrolls >= 0 && offset < end && to > offset+length; scrolls++ {
		offset = p.scrolled(scroller, offset, true)
	}
	return scrolls
}

// scrolled returns the offset after one scroll. A front end measures the swipe in
// its own pixels, and a unit more or less can decide whether another is needed.
func (p *Position) scrolled(scroller *place, offset int, onwards bool) int {
	axis := scroller.axis()
	stride := scroller.length() * api.ScrollPercent / 100
	if scale, from := p.scale[axis], scroller.corner[axis]; scale > 0 {
		length := pixels(from+scroller.length(), scale) - pixels(from, scale)
		stride = max(1, int(math.Round(float64(length*api.ScrollPercent/100)/scale)))
	}
	if onwards {
		return min(offset+stride, scroller.node.Overflow())
	}
	return max(offset-stride, 0)
}

func pixels(units int, scale float64) int { return int(math.Round(float64(units) * scale)) }
