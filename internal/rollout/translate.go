package rollout

import (
	"cmp"
	"fmt"
	"math"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/uitree"
)

// translate returns the action that does on the present screen what step n of the parent did
// on its own. That may have had another size, other indexes and other coordinates.
func (e *Episode) translate(parent *trajectory.Episode, n int) (action.Action, *trajectory.Difference) {
	before, a, g := parent.Steps[n-1], *parent.Steps[n].Parsed, parent.Steps[n].Gesture
	same := e.likeness(parent.Metadata, before).Screen && before.Observation.Screen == e.request.Space.Of(e.view.Size)
	switch {
	case same || (a.Index == nil && a.X == nil):
		return a, nil
	case g == nil || g.At == nil:
		return action.Action{Type: action.Wait}, nil // It sent nothing there, and might here.
	}
	from, to := before.Window, e.view.Window
	if from.Empty() { // Its release did not store the window.
		from, to = uitree.Rect{Right: before.Pixels.Width, Bottom: before.Pixels.Height}, uitree.Rect{Right: e.view.Size.Width, Bottom: e.view.Size.Height}
	}
	at := stretch(*g.At, from, to)
	target := counterpart(e.view, g.Target, at)
	switch byIndex := a.Index != nil && a.X2 == nil; {
	case g.Type == action.Swipe && (!byIndex || target == nil):
	case target != nil && (byIndex || before.Outside): // Launchers place their icons as they like.
		a.Index, a.X, a.Y = &target.Index, nil, nil
		return a, nil
	case target != nil:
		at = nudge(at, target.Bounds, trajectory.Sliver(to.Height()))
	case byIndex:
		return a, &trajectory.Difference{Step: n, Want: fmt.Sprintf("the action %s", parent.Steps[n].Caption()), Got: "no such element"}
	}
	a.Index = nil
	if a.X, a.Y = e.request.Space.Exactly(at, e.view.Size); a.X2 != nil && g.To != nil {
		a.X2, a.Y2 = e.request.Space.Exactly(stretch(*g.To, from, to), e.view.Size)
	}
	return a, nil
}

// stretch moves the centre of a pixel from one window to the same place in another.
func stretch(p action.Point, from, to uitree.Rect) action.Point {
	along := func(offset, had, has int) int { return (2*offset + 1) * has / (2 * max(had, 1)) }
	return action.Point{X: to.Left + along(p.X-from.Left, from.Width(), to.Width()), Y: to.Top + along(p.Y-from.Top, from.Height(), to.Height())}
}

// counterpart returns the element that is like one of another screen, and of several the nearest to a point.
func counterpart(view action.View, of *uitree.Element, near action.Point) (found *uitree.Element) {
	if of == nil {
		return nil
	}
	least := math.Inf(1)
	for i, element := range view.Elements {
		// Each launcher has ids of its own, so words count for more.
		if element.Text != of.Text || cmp.Or(of.Text, element.Description) != cmp.Or(of.Text, of.Description) || (of.Text == "" && element.ID() != of.ID()) {
			continue
		}
		x, y, _ := element.Aim()
		distance := math.Hypot(float64(x-near.X), float64(y-near.Y))
		if element.ID() != of.ID() || element.Description != of.Description {
			distance += float64(view.Size.Width + view.Size.Height)
		}
		if distance < least {
			found, least = &view.Elements[i], distance
		}
	}
	return found
}

// nudge puts back into a box a point that only rounding can have moved out of it.
func nudge(p action.Point, box uitree.Rect, most int) action.Point {
	inside := action.Point{X: max(box.Left, min(p.X, box.Right-1)), Y: max(box.Top, min(p.Y, box.Bottom-1))}
	if max(inside.X-p.X, p.X-inside.X, inside.Y-p.Y, p.Y-inside.Y) > most {
		return p
	}
	return inside
}
