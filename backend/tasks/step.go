package tasks

import "github.com/cartproof/cartproof/backend/shop"

// Move is what a step does.
type Move string

// The moves. All but Look take one turn, beside any scrolling.
const (
	// Tap clicks the element.
	Tap Move = "tap"
	// Type types Text into the element, a field, and presses Enter.
	Type Move = "type"
	// Look only brings the element into view.
	Look Move = "look"
	// Confirm is needs_confirmation.
	Confirm Move = "confirm"
	// Finish ends the task as complete, with Text as the answer if there is one.
	Finish Move = "finish"
	// GiveUp ends the task as infeasible.
	GiveUp Move = "give_up"
)

// Step is one step of a task's reference route.
type Step struct {
	Move Move
	// ID is the element's resource id, without the package. If Label is set, the
	// element has it as its text or its description.
	ID, Label string
	Text      string
	// Scrolls is how many times the list must first be scrolled: down if positive.
	Scrolls int
	// Op is what a Tap or a Type sends to the store.
	Op shop.Op
}
