package app

import (
	"image"
	"iter"
)

// View is a node of the accessibility tree. A tree holds only visible views.
type View struct {
	// Index is the view's place among all its siblings, the invisible ones too.
	// One that is less than its place in Children is taken to be that place.
	Index int
	Class string
	// ResourceID is whole, such as "com.example:id/search".
	ResourceID string
	// Text is what accessibility reports: the hint, for an empty field.
	Text        string
	Description string
	Hint        string
	// Bounds are in pixels of the screen, clipped to what is visible.
	Bounds image.Rectangle

	Checkable, Checked       bool
	Clickable, LongClickable bool
	Focusable, Focused       bool
	Disabled                 bool
	Scrollable               bool
	Password, Selected       bool

	Children []*View
}

// All yields the view and everything below it, in document order.
func (v *View) All() iter.Seq[*View] {
	return func(yield func(*View) bool) { v.walk(yield) }
}

func (v *View) walk(yield func(*View) bool) bool {
	if !yield(v) {
		return false
	}
	for _, child := range v.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}
