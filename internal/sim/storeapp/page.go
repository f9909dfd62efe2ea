package storeapp

import (
	"image"
	"iter"
	"math"

	"github.com/cartproof/cartproof/backend/wire"
)

// page is a screen in its window, with what the user has done to it since it came.
type page struct {
	screen *wire.Screen
	window image.Rectangle
	// states has what may outlast this screen.
	states map[identity]state
	// offsets says how far scroll nodes and strips have moved, in units.
	offsets map[*wire.Node]int
	// field has the focus, or is nil.
	field *field
}

// placed is a node at its place on the display.
type placed struct {
	*wire.Node
	// index is its place among its siblings.
	index int
	// origin is its top left corner in units of the window, before scrolling;
	// shift is how many pixels scrolling has moved it up and left.
	origin, shift image.Point
	// whole is in pixels, and visible is the part that its ancestors leave of it.
	whole, visible image.Rectangle
}

// front is the layer that takes input and is in the accessibility tree.
func (p *page) front() placed {
	if p.screen.Overlay != nil {
		return p.layer(p.screen.Overlay)
	}
	return p.layer(&p.screen.Root)
}

func (p *page) layer(node *wire.Node) placed {
	return p.place(node, 0, placed{visible: p.window})
}

// place rounds edges, not sizes, so that neighbours touch at any scale.
func (p *page) place(node *wire.Node, index int, parent placed) placed {
	origin := parent.origin.Add(image.Pt(node.Box[0], node.Box[1]))
	whole := image.Rectangle{Min: p.pixel(origin), Max: p.pixel(origin.Add(image.Pt(node.Box[2], node.Box[3])))}
	whole = whole.Add(p.window.Min).Sub(parent.shift)
	return placed{node, index, origin, parent.shift, whole, whole.Intersect(parent.visible)}
}

// children yields those that are at least partly visible.
func (p *page) children(parent placed) iter.Seq[placed] {
	switch parent.Kind {
	case wire.Scroll:
		parent.shift.Y += p.pixel(image.Pt(0, p.offsets[parent.Node])).Y
	case wire.Strip:
		parent.shift.X += p.pixel(image.Pt(p.offsets[parent.Node], 0)).X
	}
	return func(yield func(placed) bool) {
		for i := range parent.Children {
			if child := p.place(&parent.Children[i], i, parent); !child.visible.Empty() && !yield(child) {
				return
			}
		}
	}
}

// scale returns the pixels in a unit.
func (p *page) scale() (x, y float64) {
	return float64(p.window.Dx()) / wire.Width, float64(p.window.Dy()) / wire.Height
}

func (p *page) pixel(units image.Point) image.Point {
	x, y := p.scale()
	return image.Pt(round(float64(units.X)*x), round(float64(units.Y)*y))
}

// deepest returns the innermost wanted node at a pixel, or nil.
func (p *page) deepest(in placed, at image.Point, wanted func(*wire.Node) bool) *wire.Node {
	if !at.In(in.visible) {
		return nil
	}
	for child := range p.children(in) {
		if node := p.deepest(child, at, wanted); node != nil {
			return node
		}
	}
	if wanted(in.Node) {
		return in.Node
	}
	return nil
}

func (p *page) focus(node *wire.Node) {
	p.field = &field{node: node}
	p.field.moveTo(len(node.Text))
}

func (p *page) focused(node *wire.Node) bool { return p.field != nil && p.field.node == node }

// scroll moves a scroll node or a strip, and returns the operation that this asks for, if any.
func (p *page) scroll(list *wire.Node, units int) (op string) {
	end := list.Overflow()
	p.offsets[list] = max(0, min(p.offsets[list]+units, end))
	if units > 0 && p.offsets[list] == end {
		return list.More
	}
	return ""
}

// textOf returns what goes with a node's operation.
func (p *page) textOf(node *wire.Node) string {
	if len(node.Sends) == 0 && node.Kind == wire.Field {
		return node.Text
	}
	texts := make([]string, len(node.Sends))
	for i, name := range node.Sends {
		if field := p.states[identity{p.screen.Overlay != nil, wire.Field, name}].node; field != nil {
			texts[i] = field.Text
		}
	}
	return wire.JoinFields(texts...)
}

func ofKind(kind wire.Kind) func(*wire.Node) bool {
	return func(n *wire.Node) bool { return n.Kind == kind }
}

func isClickable(n *wire.Node) bool { return n.Tap != "" || n.Types != "" || n.Kind == wire.Field }

// round takes halves up, as Java does.
func round(v float64) int { return int(math.Floor(v + 0.5)) }
