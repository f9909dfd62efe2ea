package cartproof

import (
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

// Action is one action as text: JSON such as {"action_type": "click", "index": 3}, or a
// model's whole reply that holds one. docs/actions.md has them all; the commonest are below.
type Action string

// The actions that have no arguments.
const (
	Back Action = `{"action_type": "navigate_back"}`
	Wait Action = `{"action_type": "wait"}`
	// Confirm asks the shopper before an order, as some tasks demand.
	Confirm Action = `{"action_type": "needs_confirmation"}`
	// Complete and Infeasible finish the task, as Answer does.
	Complete   Action = `{"action_type": "status", "goal_status": "complete"}`
	Infeasible Action = `{"action_type": "status", "goal_status": "infeasible"}`
)

// Click touches the element with that index.
func Click(index int) Action { return encode(action.Action{Type: action.Click, Index: &index}) }

// ClickAt touches a point, in the episode's coordinate space.
func ClickAt(x, y float64) Action { return encode(action.Action{Type: action.Click, X: &x, Y: &y}) }

// InputText types into the element with that index, and presses Enter.
func InputText(index int, text string) Action {
	return encode(action.Action{Type: action.InputText, Index: &index, Text: &text})
}

// Scroll brings one side into view: "up", "down", "left" or "right".
func Scroll(direction string) Action {
	return encode(action.Action{Type: action.Scroll, Direction: direction})
}

// AskUser puts a question to the shopper, whose reply is the next observation's Message.
func AskUser(text string) Action { return encode(action.Action{Type: action.AskUser, Text: &text}) }

// Answer finishes the task with an answer.
func Answer(text string) Action { return encode(action.Action{Type: action.Answer, Text: &text}) }

func encode(a action.Action) Action { return Action(a.JSON()) }

// Observation is what a person with the phone would have.
type Observation struct {
	Instruction string
	// Turn counts the turns used so far.
	Turn, MaxTurns int
	// Message explains an invalid action, or answers a question or a request for confirmation.
	Message string
	// InvalidAction is whether the last action was refused.
	InvalidAction bool
	// Width, Height and the elements' bounds are in the episode's coordinate space.
	Width, Height int
	// Elements, and Text, which lists them for a prompt, are set in the modes dom and both.
	Elements []uitree.Element
	Text     string
	// Screenshot is an image file, in the modes cua and both.
	Screenshot []byte
}

func exportObservation(reply rollout.Reply) Observation {
	o := reply.Observation
	if o == nil {
		return Observation{}
	}
	return Observation{
		Instruction: o.Instruction, Turn: o.Turn, MaxTurns: o.MaxTurns, Message: o.Message, InvalidAction: reply.InvalidAction,
		Width: o.Screen.Width, Height: o.Screen.Height, Elements: o.Elements, Text: o.Text, Screenshot: o.Screenshot,
	}
}
