package action

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on one action.
const (
	MaxReply = 1 << 20  // bytes, with any reasoning
	MaxSize  = 64 << 10 // bytes, without it
	MaxText  = 2000     // characters of text
)

var (
	errReplyTooLong  = fmt.Errorf("the reply is over %d bytes long", MaxReply)
	errActionTooLong = fmt.Errorf("the action is over %d bytes long", MaxSize)
)

// fields is a JSON object whose values are not yet read.
type fields map[string]json.RawMessage

// Parse reads one action: AndroidWorld's JSON or a tool call, as an object or as a
// model's whole reply. It is the default dialect's reader.
func Parse(raw []byte) (Action, error) {
	if len(raw) > MaxReply {
		return Action{}, errReplyTooLong
	}
	object, err := findObject(raw)
	if err != nil {
		return Action{}, err
	}
	read := readAndroidWorld
	if isToolCall(object) {
		read = readToolCall
	}
	action, err := read(object)
	if err != nil {
		return Action{}, err
	}
	return action, action.validate()
}

// findObject returns raw if it is an object, or else the one action in its text.
func findObject(raw []byte) (fields, error) {
	var object fields
	if len(raw) <= MaxSize && json.Unmarshal(raw, &object) == nil && object != nil {
		return object, nil
	}
	said := jsonSyntax.read(textOf(raw))
	if len(said.text) > MaxSize {
		return nil, errActionTooLong
	}
	return said.action()
}

func readAndroidWorld(object fields) (Action, error) {
	var a Action
	targets := a.targets()
	// Models that were trained on coordinate pairs put both numbers in x.
	for _, names := range [][2]string{{"x", "y"}, {"x2", "y2"}} {
		var pair []json.RawMessage
		if isNull(object[names[1]]) && json.Unmarshal(object[names[0]], &pair) == nil && len(pair) == 2 {
			object[names[0]], object[names[1]] = pair[0], pair[1]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		target, known := targets[name]
		switch {
		case isNull(object[name]) || isCommentary(name):
		case !known:
			// A misspelt field must not quietly become another action.
			return a, fmt.Errorf("unknown field %s; the fields are %s", quote(name), strings.Join(slices.Sorted(maps.Keys(targets)), ", "))
		default:
			if err := readValue(object[name], target); err != nil {
				return a, fmt.Errorf("%s must be %w", name, err)
			}
		}
	}
	return a, nil
}

func isNull(value json.RawMessage) bool { return len(value) == 0 || bytes.Equal(value, []byte("null")) }

func isCommentary(name string) bool {
	return slices.Contains([]string{"metadata", "reason", "reasoning", "thought"}, name)
}

// readValue stores one field. Models quote numbers and leave answers unquoted,
// and neither is ambiguous. The error completes "x must be".
func readValue(value json.RawMessage, target any) error {
	var number json.Number
	isNumber := json.Unmarshal(value, &number) == nil && number != ""
	amount, overflow := number.Float64()
	switch target := target.(type) {
	case **int:
		if !isNumber || overflow != nil || amount != math.Trunc(amount) || math.Abs(amount) > math.MaxInt32 {
			return errors.New("a whole number")
		}
		*target = new(int(amount))
	case **float64:
		if !isNumber || overflow != nil {
			return errors.New("a number")
		}
		*target = &amount
	case *bool, **bool:
		if json.Unmarshal(value, target) != nil {
			return errors.New("true or false")
		}
	default:
		if isNumber {
			value = []byte(`"` + number + `"`)
		}
		if json.Unmarshal(value, target) != nil {
			return errors.New("a string")
		}
	}
	return nil
}

func (a Action) validate() error {
	hasPoint, hasEnd := a.X != nil, a.X2 != nil
	switch {
	case a.Type == "":
		return errors.New("the action has no action_type")
	case !slices.Contains(Types(), a.Type):
		return fmt.Errorf("unknown action_type %s; the types are %v", quote(string(a.Type)), Types())
	case hasPoint != (a.Y != nil) || hasEnd != (a.Y2 != nil):
		return errors.New("a point needs both of its coordinates")
	case hasPoint && a.Index != nil:
		return errors.New("give either index or x and y, not both")
	case utf8.RuneCountInString(a.Words()) > MaxText:
		return fmt.Errorf("text is over %d characters long", MaxText)
	}
	hasTarget := hasPoint || a.Index != nil
	hasDirection := slices.Contains(directions(), a.Direction)
	switch a.Type {
	case Click, DoubleTap, LongPress:
		return a.needs(hasTarget, "index, or x and y")
	case InputText, Answer, AskUser:
		return a.needs(a.Text != nil, "text")
	case Scroll:
		return a.needs(hasDirection, "a direction: up, down, left or right")
	case Swipe:
		return a.needs((hasEnd && hasTarget) || (!hasEnd && hasDirection), "a direction (up, down, left or right), or x, y, x2 and y2")
	case OpenApp:
		return a.needs(a.AppName != "", "app_name")
	case Status:
		return a.needs(a.GoalStatus == Complete || a.GoalStatus == Infeasible, "a goal_status: complete or infeasible")
	default:
		return nil
	}
}

func (a Action) needs(present bool, what string) error {
	if present {
		return nil
	}
	return fmt.Errorf("%s needs %s", a.Type, what)
}

// quote repeats an agent's own word back to it, briefly.
func quote(word string) string { return fmt.Sprintf("%.40q", word) }
