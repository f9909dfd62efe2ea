package expert

import "github.com/cartproof/cartproof/backend/shop"

// Move is what a step does.
type Move string

// The moves.
const (
	// Tap clicks the element.
	Tap Move = "tap"
	// Type types Text into the element, a field, and presses Enter.
	Type Move = "type"
	// Look only brings the element into view.
	Look Move = "look"
	// PressBack presses the Back key.
	PressBack Move = "back"
	// OpenApp returns from the launcher.
	OpenApp Move = "open_app"
	// Confirm is needs_confirmation.
	Confirm Move = "confirm"
	// Ask is ask_user, with Text as the question.
	Ask Move = "ask"
	// Finish ends the task as complete, with Text as the answer if there is one.
	Finish Move = "finish"
	// GiveUp ends the task as infeasible.
	GiveUp Move = "give_up"
)

// Step is a move, with the scrolls that must come before it.
type Step struct {
	Move Move
	// ID is the element's resource id, without the package, if it has one. If Label is set, the
	// element has it as its text or its description.
	ID, Label string
	Text      string
	// Scrolls is how many times the list must first be scrolled: down if positive.
	Scrolls int
	// Across is how many times the strip of that name must be scrolled after that: right if positive.
	Across int
	Strip  string
	// Op is what a Tap or a Type sends to the store, or would open the card of a Look.
	// For a Look to the end of an endless list, it is the TurnPage that this sends.
	Op shop.Op

	// reads is the id, as laid out, of what a Look without an Op is for. A panel may hide it as part.
	reads string
	part  shop.Part
	// nth counts the elements before the step's own that have the same name.
	nth int
	// aim is what the step is for.
	aim Aim
}

// Sends reports whether the step sends its operation to the store.
func (s Step) Sends() bool { return s.Move == Tap || s.Move == Type || s.Move == PressBack }

// First returns the part of the step that is one action.
func (s Step) First() Step {
	switch {
	case s.Scrolls != 0:
		return Step{Move: Look, Scrolls: max(-1, min(s.Scrolls, 1))}
	case s.Across != 0:
		return Step{Move: Look, Across: max(-1, min(s.Across, 1)), Strip: s.Strip}
	default:
		return s
	}
}

// Ends reports whether the step finishes the task.
func (s Step) Ends() bool { return s.Move == Finish || s.Move == GiveUp }

// Scrolls counts the scrolls among steps.
func Scrolls(steps []Step) (scrolls int) {
	for _, step := range steps {
		scrolls += max(step.Scrolls, -step.Scrolls) + max(step.Across, -step.Across)
	}
	return scrolls
}

// Turns counts the actions that steps take, scrolling included. Finishing is not
// one of them: it is allowed after the last turn.
func Turns(steps []Step) int {
	turns := Scrolls(steps)
	for _, step := range steps {
		if step.Move != Look && !step.Ends() {
			turns++
		}
	}
	return turns
}
