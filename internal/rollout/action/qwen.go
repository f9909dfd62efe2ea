package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// qwenTool is the tool that Qwen's mobile agents call.
const qwenTool = "mobile_use"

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
	_ = json.Unmarshal(call["name"], &name) // Any other value is an unknown tool.
	isType := slices.Contains(Types(), Type(name))
	if name != qwenTool && name != ToolName && !isType {
		return Action{}, fmt.Errorf("unknown tool %s; the tools are %s and %s", quote(name), qwenTool, ToolName)
	}
	arguments, err := findObject(call["arguments"])
	switch {
	case err != nil:
		return Action{}, err
	case name == qwenTool:
		return readArguments(arguments)
	case isType:
		arguments["action_type"] = call["name"]
	}
	return readAndroidWorld(arguments)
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
	case "key":
		return readKey(a.Words())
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
		return a, fmt.Errorf("unknown action %s; the actions are click, long_press, swipe, type, key, system_button, wait, open, answer, needs_confirmation and terminate", quote(verb))
	}
	return a, nil
}

// readKey takes the name of an adb keyevent. Qwen's own prompt offers "clear".
func readKey(name string) (Action, error) {
	switch strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, " ", "")), "keycode_") {
	case "clear", "ctrl+a", "select_all":
		// What follows a selection of everything replaces it, so that clears too.
		return Action{Type: InputText, Text: new(""), ClearText: true, PressEnter: new(false)}, nil
	case "enter":
		return Action{Type: KeyboardEnter}, nil
	case "back":
		return Action{Type: NavigateBack}, nil
	case "home":
		return Action{Type: NavigateHome}, nil
	default:
		return Action{}, errors.New("key needs a text: clear (which empties the field), enter, back or home")
	}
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
