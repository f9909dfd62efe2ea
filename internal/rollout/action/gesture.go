package action

import (
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/uitree"
)

// View is the screen that the agent was shown, in pixels.
type View struct {
	Size Size
	// Window is the part of the screen that belongs to the app in front.
	Window uitree.Rect
	// Keyboard is where the soft keyboard is, if it is shown. Window leaves that out.
	Keyboard uitree.Rect
	Elements []uitree.Element
}

// Gesture is a device action with its target resolved to pixels. Scrolls have
// become swipes.
type Gesture struct {
	Type Type   `json:"type"`
	At   *Point `json:"at,omitempty"`
	To   *Point `json:"to,omitempty"`
	// Target is the element that was named, or else the smallest one under At.
	Target *uitree.Element `json:"target,omitempty"`
	Text   string          `json:"text,omitempty"`
	Clear  bool            `json:"clear,omitempty"`
	Enter  bool            `json:"enter,omitempty"`
	App    string          `json:"app,omitempty"`
	// Unplaced says that the dump lost the place of the element to touch, so At is a guess.
	Unplaced bool `json:"-"`
}

// Resolve returns the gesture for a device action that Parse has accepted.
func Resolve(a Action, view View, space Space) (Gesture, error) {
	g := Gesture{Type: a.Type}
	switch a.Type {
	case Click, DoubleTap, LongPress:
		return g, g.aim(a, view, space)
	case InputText:
		return resolveTyping(a, view, space)
	case Scroll, Swipe:
		return resolveSwipe(a, view, space)
	case OpenApp:
		g.App = a.AppName
	}
	return g, nil
}

// aim sets At and Target, if the action names a place.
func (g *Gesture) aim(a Action, view View, space Space) error {
	switch {
	case a.Index != nil:
		if *a.Index < 0 || *a.Index >= len(view.Elements) {
			return fmt.Errorf("there is no element %d; the screen has %d, numbered from 0", *a.Index, len(view.Elements))
		}
		g.Target = &view.Elements[*a.Index]
		x, y, known := g.Target.Aim()
		g.At, g.Unplaced = &Point{x, y}, !known && a.Type != Scroll && a.Type != Swipe
	case a.X != nil:
		at, err := space.point(*a.X, *a.Y, view.Size)
		if err != nil {
			return err
		}
		g.At, g.Target = &at, view.smallestAt(at, func(uitree.Element) bool { return true })
	default:
		return nil
	}
	// A touch on a system bar or the keyboard never reaches the app, and could open Settings.
	switch {
	case a.Type == Scroll || a.Type == Swipe || view.Window.Contains(g.At.X, g.At.Y):
		return nil
	case view.Keyboard.Contains(g.At.X, g.At.Y):
		return errors.New("that point is on the keyboard; use the action that types, or go back to hide it")
	default:
		return errors.New("that point is on a system bar, outside the app; use the actions for Back and Home instead")
	}
}

func resolveTyping(a Action, view View, space Space) (Gesture, error) {
	g := Gesture{Type: InputText, Text: a.Words(), Clear: a.ClearText, Enter: a.pressesEnter()}
	if err := g.aim(a, view, space); err != nil {
		return g, err
	}
	if g.At == nil {
		if g.Target = view.FocusedField(); g.Target == nil {
			return g, errors.New("no text field has the focus; tap one first, or name it in the action")
		}
		return g, nil
	}
	if a.Index != nil && g.Target.Editable {
		return g, nil
	}
	if field := view.smallestAt(*g.At, func(e uitree.Element) bool { return e.Editable }); field != nil {
		g.Target = field
	} else if g.Target == nil || !g.Target.Clickable {
		// A button is let through: search bars are often buttons that open a field.
		return g, errors.New("that is not a text field")
	}
	return g, nil
}

func resolveSwipe(a Action, view View, space Space) (Gesture, error) {
	g := Gesture{Type: Swipe}
	if err := g.aim(a, view, space); err != nil {
		return g, err
	}
	var from, to Point
	if a.Type == Swipe && a.X2 != nil {
		end, err := space.point(*a.X2, *a.Y2, view.Size)
		if err != nil {
			return g, err
		}
		from, to = *g.At, end
	} else {
		area := view.Window
		if g.Target = view.container(g.At, fingerDirection(a).X != 0); g.Target != nil {
			area = g.Target.Bounds.Intersect(area)
		}
		from, to = across(area, fingerDirection(a))
	}
	// A swipe from near an edge is the system's: Back, Home or the notification shade.
	sideMargin, endMargin := view.Window.Width()/8, view.Window.Height()/40
	start := clamp(from, view.Window, sideMargin, endMargin)
	to.X += start.X - from.X
	g.At, g.To = &start, new(clamp(to, view.Window, 0, 0))
	return g, nil
}

// fingerDirection follows AndroidWorld: a direction names the content to bring
// into view, so the finger moves the other way, except in a vertical swipe.
func fingerDirection(a Action) Point {
	step := map[string]Point{Up: {0, 1}, Down: {0, -1}, Left: {1, 0}, Right: {-1, 0}}[a.Direction]
	if a.Type == Swipe {
		step.Y = -step.Y
	}
	return step
}

func across(area uitree.Rect, step Point) (from, to Point) {
	dx, dy := step.X*area.Width()*api.ScrollPercent/100, step.Y*area.Height()*api.ScrollPercent/100
	middle := centre(area)
	from = Point{middle.X - dx/2, middle.Y - dy/2}
	return from, Point{from.X + dx, from.Y + dy}
}

// FocusedField returns the text field that keys would go to, or nil.
func (v View) FocusedField() *uitree.Element {
	for i, element := range v.Elements {
		if element.Editable && element.Focused {
			return &v.Elements[i]
		}
	}
	return nil
}

func (v View) smallestAt(p Point, wanted func(uitree.Element) bool) *uitree.Element {
	var smallest *uitree.Element
	for i, element := range v.Elements {
		if wanted(element) && element.Bounds.Contains(p.X, p.Y) && (smallest == nil || area(element) <= area(*smallest)) {
			smallest = &v.Elements[i]
		}
	}
	return smallest
}

func area(e uitree.Element) int { return e.Bounds.Width() * e.Bounds.Height() }

func centre(r uitree.Rect) Point {
	x, y := r.Center()
	return Point{x, y}
}

func clamp(p Point, within uitree.Rect, marginX, marginY int) Point {
	return Point{
		X: max(within.Left+marginX, min(p.X, within.Right-1-marginX)),
		Y: max(within.Top+marginY, min(p.Y, within.Bottom-1-marginY)),
	}
}
