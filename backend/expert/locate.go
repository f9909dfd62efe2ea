package expert

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/uitree"

	"github.com/cartproof/cartproof/backend/shop"
)

// roundingPixels is the most by which rounded bounds can misplace a list, where the window is not known.
const roundingPixels = 3

// Locate returns where a session stands on a front end that shows these elements.
func Locate(session shop.Session, shown api.Screen) Position {
	p := Position{Session: session, Outside: shown.Outside}
	// With less than a pixel to a unit, the window says too little to be of use.
	if window := shown.Window; window.Height() >= wire.Height {
		p.scale = [2]float64{float64(window.Width()) / wire.Width, float64(window.Height()) / wire.Height}
	}
	elements := shown.Elements
	if i, list := slices.IndexFunc(elements, isList), p.list(); i >= 0 && list != nil {
		p.Offset = p.measure(list, elements[i].Bounds, elements[i+1:])
	}
	// Strips and fields may have no id and no label, so they are told by their order.
	strips, fields := p.visible(isMovingStrip), p.visible(func(n *wire.Node) bool { return n.Kind == wire.Field })
	for i, e := range elements {
		switch {
		case isStrip(e) && len(strips) > 0:
			p.Sideways = withEntry(p.Sideways, strips[0].node.Name, p.measure(&strips[0], e.Bounds, elements[i+1:]))
			strips = strips[1:]
		case e.Editable && len(fields) > 0:
			if field := fields[0].node; field.Name != "" && typedIn(e, field) != field.Text {
				p.edited = withEntry(p.edited, field.Name, typedIn(e, field))
			}
			fields = fields[1:]
		}
	}
	return p
}

func isStrip(e uitree.Element) bool { return e.Scrollable && strings.Contains(e.Class, "Horizontal") }

func isList(e uitree.Element) bool { return e.Scrollable && !isStrip(e) }

func isMovingStrip(n *wire.Node) bool {
	return n.Kind == wire.Strip && (n.Overflow() > 0 || n.More != "")
}

func (p *Position) visible(wanted func(*wire.Node) bool) []place {
	return slices.DeleteFunc(p.front().matches(wanted), func(at place) bool { return !p.isVisible(at) })
}

// typedIn returns a field's text. An empty one reports its hint in that place.
func typedIn(e uitree.Element, field *wire.Node) string {
	if e.Text == field.Hint {
		return ""
	}
	return e.Text
}

// measure finds how far a list or a strip is scrolled, by the first of its elements
// that has a label of its own and an edge that is not cut off.
func (p *Position) measure(scroller *place, bounds uitree.Rect, elements []uitree.Element) int {
	axis := scroller.axis()
	edges := func(r uitree.Rect) (from, to int) {
		if axis == sideways {
			return r.Left, r.Right
		}
		return r.Top, r.Bottom
	}
	start, stop := edges(bounds)
	scale := cmp.Or(p.scale[axis], float64(stop-start)/float64(scroller.length()))
	for _, e := range elements {
		edge, far := edges(e.Bounds)
		if e.Text+e.Description == "" || e.Bounds.Intersect(bounds) != e.Bounds || edge <= start && (axis == upright || far >= stop) {
			continue
		}
		id := e.ID()
		found := scroller.matches(func(n *wire.Node) bool {
			return n.Text == e.Text && n.Description == e.Description && screens.ResourceID(&p.Session.Setup.UI, n.ID) == id
		})
		if len(found) != 1 {
			continue
		}
		units := found[0].corner[axis]
		if edge <= start {
			edge, units = far, units+found[0].node.Box[axis+2]
		}
		unscrolled := start + pixels(units, scale) - pixels(scroller.corner[axis], scale)
		offset, end := int(math.Round(float64(unscrolled-edge)/scale)), scroller.node.Overflow()
		// An estimate that fell just short of the end would have the expert scroll for ever.
		if p.scale[axis] == 0 && offset > end/2 && float64(end-offset) <= 1+roundingPixels/scale {
			return end
		}
		return max(0, min(offset, end))
	}
	return 0
}

// Shown returns the screen of an observation's elements, given the one before it.
func Shown(elements []uitree.Element, before api.Screen) api.Screen {
	isOurs := func(e uitree.Element) bool { return strings.HasPrefix(e.ResourceID, wire.Package+":") }
	// A shop may have no ids at all, but a launcher has some.
	hasID := func(e uitree.Element) bool { return e.ResourceID != "" }
	if slices.ContainsFunc(elements, hasID) && !slices.ContainsFunc(elements, isOurs) {
		return api.Screen{Elements: before.Elements, Outside: true}
	}
	return api.Screen{Elements: elements}
}
