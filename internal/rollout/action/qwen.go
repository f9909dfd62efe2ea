package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// toolName is the tool that Qwen's mobile agents call.
const toolName = "mobile_use"

func isToolCall(object fields) bool {
	return object["action_type"] == nil && (object["arguments"] != nil || object["function"] != nil || object["action"] != nil)
}

// readToolCall takes a call as Qwen writes it, as OpenAI's API wraps it, or its
// arguments alone.
func readToolCall(call fields) (Action, error) {
	var err error
	if function := call["function"]; function != nil {
		if call, err = findObject(function); err != nil {
			return Action{}, err
		}
	}
	if call["arguments"] == nil {
		return readArguments(call)
	}
	var name string
	if json.Unmarshal(call["name"], &name) != nil || name != toolName {
		return Action{}, fmt.Errorf("unknown tool %s; the tool is %s", quote(name), toolName)
	}
	arguments, err := findObject(call["arguments"])
	if err != nil {
		return Action{}, err
	}
	return readArguments(arguments)
}

func readArguments(arguments fields) (Action, error) {
	var a Action
	var verb, button, status string
	err := errors.Join(
		readArgument(arguments, "action", &verb), readArgument(arguments, "text", &a.Text),
		readArgument(arguments, "button", &button), readArgument(arguments, "status", &status),
		readCoordinate(arguments, "coordinate", &a.X, &a.Y), readCoordinate(arguments, "coordinate2", &a.X2, &a.Y2),
	)
	if err != nil {
		return a, err
	}
	switch a.Type = Type(verb); verb {
	case "click", "long_press":
		return a, a.needs(a.X != nil, "coordinate")
	case "swipe":
		return a, a.needs(a.X != nil && a.X2 != nil, "coordinate and coordinate2")
	case "wait", "answer", string(NeedsConfirmation):
	case "type":
		// Qwen presses Enter in an action of its own.
		a.Type, a.PressEnter = InputText, new(false)
	case "open":
		a.Type, a.AppName = OpenApp, a.Words()
	case "system_button":
		pressed, known := map[string]Type{"back": NavigateBack, "home": NavigateHome, "enter": KeyboardEnter}[strings.ToLower(button)]
		if !known {
			return a, errors.New("system_button needs a button: Back, Home or Enter")
		}
		a.Type = pressed
	case "terminate":
		claim, known := map[string]string{"success": Complete, "failure": Infeasible}[status]
		if !known {
			return a, errors.New("terminate needs a status: success or failure")
		}
		a.Type, a.GoalStatus = Status, claim
	default:
		return a, fmt.Errorf("unknown action %s; the actions are click, long_press, swipe, type, system_button, wait, open, answer, needs_confirmation and terminate", quote(verb))
	}
	return a, nil
}

func readArgument(arguments fields, name string, target any) error {
	if isNull(arguments[name]) {
		return nil
	}
	if err := readValue(arguments[name], target); err != nil {
		return fmt.Errorf("%s must be %w", name, err)
	}
	return nil
}

func readCoordinate(arguments fields, name string, x, y **float64) error {
	if isNull(arguments[name]) {
		return nil
	}
	var pair []json.RawMessage
	if json.Unmarshal(arguments[name], &pair) != nil || len(pair) != 2 || readValue(pair[0], x) != nil || readValue(pair[1], y) != nil {
		return fmt.Errorf("%s must be [x, y]", name)
	}
	return nil
}
