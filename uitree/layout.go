package uitree

import (
	"slices"
	"strings"
)

const (
	// maxPieces bounds the work of finding what many controls leave of an element.
	maxPieces = 32
	// maxCompared is far more elements than a screen has room for. Past it, none is
	// compared with the others, which takes a time of their number squared.
	maxCompared = 2000
)

// Scope narrows what [Tree.ElementsIn] lists. The zero Scope is the whole tree.
type Scope struct {
	// Package, if set, leaves out other apps' windows, which still cover what lies under them.
	Package string
	// Area, unless it is empty, is where a touch reaches the app. What is wholly outside is left out.
	Area Rect
	// Cut, unless it is empty, is the part of Area's screen to which the dump cut all
	// bounds. Below API 34 stock uiautomator leaves out a strip as high as the display's cutout.
	Cut Rect
	// Except are left out, but not their children.
	Except []*Node
}

// placed is the node of an element.
type placed struct {
	*Node
	window *Node
	// bounds hold the node. It is certain to fill known, which is smaller only in a cut dump.
	bounds, known Rect
}

// layout is the nodes of a scope that matter, in document order.
type layout struct {
	Scope
	windows []*Node
	nodes   []placed
}

func (t *Tree) layOut(scope Scope) layout {
	l := layout{Scope: scope, windows: t.Roots, nodes: make([]placed, 0, 64)}
	for i, window := range t.Roots {
		if scope.Package != "" && window.Package != scope.Package {
			continue
		}
		frame := scope.Uncut(window.Bounds)
		walk(t.Roots[i:i+1], func(n *Node) bool {
			if !n.Visible || !n.matters() || slices.Contains(scope.Except, n) {
				return true
			}
			known := n.Bounds.within(frame)
			bounds := scope.Uncut(known)
			if n.Bounds == (Rect{}) {
				bounds = scope.lostStrip(n)
			}
			if !bounds.within(scope.Area).Empty() {
				l.nodes = append(l.nodes, placed{n, window, bounds, known})
			}
			return true
		})
	}
	return l
}

// Uncut extends the sides of r that end where the dump was cut, as far as they could reach.
func (s Scope) Uncut(r Rect) Rect {
	if s.Cut.Empty() || r.Empty() {
		return r
	}
	if r.Bottom == s.Cut.Bottom {
		r.Bottom = max(r.Bottom, s.Area.Bottom)
	}
	if r.Right == s.Cut.Right {
		r.Right = max(r.Right, s.Area.Right)
	}
	return r
}

// lostStrip returns where a node can be that lies wholly beyond the cut, and so has no bounds.
func (s Scope) lostStrip(n *Node) Rect {
	holder := n.above(func(a *Node) bool { return !a.Bounds.Empty() })
	// A web page gives the same bounds to all that is scrolled out of sight.
	if holder == nil || n.above(func(a *Node) bool { return strings.HasSuffix(a.Class, "WebView") }) != nil {
		return Rect{}
	}
	switch whole := s.Uncut(holder.Bounds); {
	case whole.Bottom > holder.Bounds.Bottom:
		return Rect{whole.Left, holder.Bounds.Bottom, whole.Right, whole.Bottom}
	case whole.Right > holder.Bounds.Right:
		return Rect{holder.Bounds.Right, whole.Top, whole.Right, whole.Bottom}
	}
	return Rect{}
}

// reach returns the part of a node in which a touch is meant for it. It is empty for
// a node whose place is unknown; hidden says that the node is wholly covered.
func (l layout) reach(index int) (part Rect, hidden bool) {
	p := l.nodes[index]
	if len(l.nodes) > maxCompared {
		return p.known.within(l.Area), false
	}
	if p.known.Empty() {
		// A label is touched through the control that it names.
		control := p.above((*Node).takesTouch)
		if i := slices.IndexFunc(l.nodes, func(o placed) bool { return o.Node == control }); i >= 0 && !p.takesTouch() {
			return l.reach(i)
		}
		return Rect{}, false
	}
	// covers are on top of it. Which of two views is on top is not always known, so
	// the others that overlap it are avoided too while there is room.
	var covers, others []Rect
	for _, window := range l.windows {
		if window != p.window && window.Visible && window.Bounds.area() < p.window.Bounds.area() {
			covers = append(covers, window.Bounds)
		}
	}
	for i := range l.nodes {
		switch o := &l.nodes[i]; {
		case !o.takesTouch() || o.known.Intersect(p.known).Empty() || o.window != p.window || o.holds(p.Node):
		case p.holds(o.Node):
			if !p.Scrollable {
				others = append(others, o.known)
			}
		case o.drawnOver(p.Node, i > index) && (p.takesTouch() || o.hasWords() && !o.Editable()): // A label shows through a field, or a bare touch target.
			covers = append(covers, o.known)
		default:
			others = append(others, o.known)
		}
	}
	whole := p.known.within(l.Area)
	if whole.Empty() {
		return Rect{}, p.bounds == p.known
	}
	if len(covers)+len(others) == 0 {
		return whole, false
	}
	for _, obstacles := range [][]Rect{slices.Concat(covers, others), covers} {
		if part := largestClear(whole, obstacles); !part.Empty() {
			return part, false
		}
	}
	return Rect{}, true
}

// largestClear returns r if its centre is well clear of the obstacles, or else the largest part of it that is.
func largestClear(r Rect, obstacles []Rect) Rect {
	x, y := r.Center()
	if middle := (Rect{x - 1, y - 1, x + 2, y + 2}); !slices.ContainsFunc(obstacles, func(o Rect) bool { return !o.Intersect(middle).Empty() }) {
		return r
	}
	pieces := []Rect{r}
	for _, o := range obstacles {
		var left []Rect
		for _, p := range pieces {
			if p.Intersect(o).Empty() {
				left = append(left, p)
				continue
			}
			left = append(left, p.around(o)...)
		}
		if pieces = slices.DeleteFunc(left, Rect.Empty); len(pieces) == 0 {
			return Rect{}
		}
		slices.SortStableFunc(pieces, func(a, b Rect) int { return bySize(b, a) })
		pieces = pieces[:min(len(pieces), maxPieces)]
	}
	return pieces[0]
}

// takesTouch holds for a disabled control too, which swallows a touch.
func (n *Node) takesTouch() bool {
	return n.Clickable || n.LongClickable || n.Checkable || n.Editable()
}

func (n *Node) hasWords() bool {
	return n.Text != "" || n.Description != "" || slices.ContainsFunc(n.Children, (*Node).hasWords)
}

// above returns the nearest wanted ancestor, or nil.
func (n *Node) above(wanted func(*Node) bool) *Node {
	for n = n.Parent; n != nil && !wanted(n); n = n.Parent {
	}
	return n
}

// holds reports whether other is n, or below it.
func (n *Node) holds(other *Node) bool {
	for other != nil && other.Depth > n.Depth {
		other = other.Parent
	}
	return other == n
}

// drawnOver compares two nodes of one window, of which neither holds the other. Where the
// dump has no drawing order, the later one in the document is on top.
func (n *Node) drawnOver(other *Node, isLater bool) bool {
	for n.Parent != other.Parent {
		if n.Depth > other.Depth {
			n = n.Parent
		} else {
			other = other.Parent
		}
	}
	if n.drawingOrder != other.drawingOrder {
		return n.drawingOrder > other.drawingOrder
	}
	return isLater
}
