package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/cartproof/cartproof/uitree"
)

// CodeHintRefused is the code, with status 422, of a hint that is refused because the task is for evaluation.
const CodeHintRefused = "hint_refused"

// ErrNoHints means that the backend lacks the optional call for hints.
var ErrNoHints = errors.New("this backend has no expert, so it gives no hints")

// Screen is what the front end shows. It tells the backend what its ledger cannot:
// how far a list is scrolled, what a field holds, and whether the app is in front.
type Screen struct {
	// Window is the app's part of the screen. It and the elements' bounds are in pixels.
	Window uitree.Rect `json:"window"`
	// Elements are the app's, as the agent's actions index them. While the agent is
	// Outside the app, they and Window are those that the app showed last.
	Elements []uitree.Element `json:"elements"`
	Outside  bool             `json:"outside,omitempty"`
}

// Hint is what the backend's expert makes of a session. It takes no account of the turn limit.
type Hint struct {
	// Action is the next action in AndroidWorld's JSON, with any element given by its
	// index. It is null, or in Go nil, when the episode cannot be won or has ended.
	Action json.RawMessage `json:"action,omitempty"`
	// Reason is one line on why. With an action, it holds only what the agent has seen.
	Reason string `json:"reason,omitempty"`
	// StepsToGo counts the expert's actions from here, the finish included. That needs
	// no turn, so the expert is in time if StepsToGo-1 turns are left. It is 0 without an action.
	StepsToGo int `json:"steps_to_go"`
	// Progress is the share of the goal that is met so far.
	Progress float64 `json:"progress"`
	// StateKey is equal for two moments of one task when their futures are, the turn apart.
	StateKey string `json:"state_key"`
}

// Hint asks the backend's expert, which changes nothing. The error is ErrNoHints, or a
// StatusError that is Refused, if no hint is to be had.
func (c *Client) Hint(ctx context.Context, sid string, screen Screen) (Hint, error) {
	hint, err := call[Hint](ctx, c, http.MethodPost, "/api/sessions/"+url.PathEscape(sid)+"/hint", screen)
	if failure, ok := errors.AsType[*StatusError](err); ok && !failure.Fault {
		switch failure.Status {
		case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
			return Hint{}, ErrNoHints
		}
	}
	if string(hint.Action) == "null" {
		hint.Action = nil
	}
	return hint, err
}
