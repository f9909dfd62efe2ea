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
	FailedToCompleteTask Type = "failed_to_complete_task"
)

// Types lists every action type.
func Types() []Type {
	return []Type{
		Click, DoubleTap, LongPress, InputText, Scroll, Swipe, KeyboardEnter, NavigateBack, NavigateHome,
		OpenApp, Wait, Answer, Status, NeedsConfirmation, FailedToCompleteTask,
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

// Action is one action in AndroidWorld's JSON, with our additions.
type Action struct {
	Type       Type     `json:"action_type"`
	Index      *int     `json:"index,omitempty"`
	X          *float64 `json:"x,omitempty"`
	Y          *float64 `json:"y,omitempty"`
	X2         *float64 `json:"x2,omitempty"`
	Y2         *float64 `json:"y2,omitempty"`
	Text       *string  `json:"text,omitempty"`
	ClearText  bool     `json:"clear_text,omitempty"`
	PressEnter *bool    `json:"press_enter,omitempty"`
	Direction  string   `json:"direction,omitempty"`
	AppName    string   `json:"app_name,omitempty"`
	GoalStatus string   `json:"goal_status,omitempty"`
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
