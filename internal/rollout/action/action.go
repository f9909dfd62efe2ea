// Package action is what passes between an agent and an episode: observations one
// way and actions the other. It parses an action and resolves it to a gesture. An
// error from either means an invalid action, is worded for the agent, and is never a fault.
package action

import "encoding/json"

// Type is an action_type.
type Type string

// AndroidWorld's action types, then ours.
const (
	Click         Type = "click"
	DoubleTap     Type = "double_tap"
	LongPress     Type = "long_press"
	InputText     Type = "input_text"
	Scroll        Type = "scroll"
	Swipe         Type = "swipe"
	KeyboardEnter Type = "keyboard_enter"
	NavigateBack  Type = "navigate_back"
	NavigateHome  Type = "navigate_home"
	OpenApp       Type = "open_app"
	Wait          Type = "wait"
	Answer        Type = "answer"
	Status        Type = "status"

	NeedsConfirmation    Type = "needs_confirmation"
	AskUser              Type = "ask_user"
	FailedToCompleteTask Type = "failed_to_complete_task"
)

// Types lists every action type.
func Types() []Type {
	return []Type{
		Click, DoubleTap, LongPress, InputText, Scroll, Swipe, KeyboardEnter, NavigateBack, NavigateHome,
		OpenApp, Wait, Answer, Status, NeedsConfirmation, AskUser, FailedToCompleteTask,
	}
}

// The values of goal_status.
const (
	Complete   = "complete"
	Infeasible = "infeasible"
)

// The values of direction.
const (
	Up    = "up"
	Down  = "down"
	Left  = "left"
	Right = "right"
)

// Action is one action in AndroidWorld's JSON, with our additions. The parser and
// every schema take their fields from here.
type Action struct {
	Type       Type     `json:"action_type" doc:"What to do."`
	Index      *int     `json:"index,omitempty" doc:"The element to act on, from the latest observation."`
	X          *float64 `json:"x,omitempty" doc:"With y, a point to act on in place of index."`
	Y          *float64 `json:"y,omitempty" doc:"See x."`
	X2         *float64 `json:"x2,omitempty" doc:"With y2, where a swipe ends."`
	Y2         *float64 `json:"y2,omitempty" doc:"See x2."`
	Text       *string  `json:"text,omitempty" doc:"What input_text types, the question, or the answer."`
	ClearText  bool     `json:"clear_text,omitempty" doc:"Empties the field before input_text types."`
	PressEnter *bool    `json:"press_enter,omitempty" doc:"Whether input_text then presses Enter; by default it does."`
	Direction  string   `json:"direction,omitempty" doc:"For scroll, the side to bring into view; also for swipe."`
	AppName    string   `json:"app_name,omitempty" doc:"For open_app."`
	GoalStatus string   `json:"goal_status,omitempty" doc:"For status."`
}

// JSON returns the action as an agent would send it.
func (a Action) JSON() json.RawMessage {
	data, err := json.Marshal(a)
	if err != nil {
		// Only a NaN or infinite coordinate fails, and that is an invalid action like any other.
		return json.RawMessage("null")
	}
	return data
}

// Finishes reports whether the action ends the task.
func (a Action) Finishes() bool {
	return a.Type == Answer || a.Type == Status || a.Type == FailedToCompleteTask
}

// GivesUp reports whether the action calls the task infeasible.
func (a Action) GivesUp() bool {
	return a.Type == FailedToCompleteTask || (a.Finishes() && a.GoalStatus == Infeasible)
}

// Words returns the action's text, or "".
func (a Action) Words() string {
	if a.Text == nil {
		return ""
	}
	return *a.Text
}

func (a Action) pressesEnter() bool { return a.PressEnter == nil || *a.PressEnter }
