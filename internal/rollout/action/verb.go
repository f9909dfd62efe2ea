package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// verb is one action of a dialect. Reading, writing and the prompt all come from it, so a
// prompt lists just what is accepted. The first verb that fits is the one that is used.
type verb struct {
	// names are split by |. The first is written.
	names string
	// means is the action before its arguments are read.
	means     Action
	arguments []argument
}

func does(means Action, names string, arguments ...argument) verb {
	return verb{names: names, means: means, arguments: arguments}
}

// What verbs mean.
var (
	tap       = Action{Type: Click}
	tapTwice  = Action{Type: DoubleTap}
	hold      = Action{Type: LongPress}
	drag      = Action{Type: Swipe}
	scroll    = Action{Type: Scroll}
	typeOnly  = Action{Type: InputText, PressEnter: new(false)}
	typeEnter = Action{Type: InputText}
	retype    = Action{Type: InputText, ClearText: true}
	erase     = Action{Type: InputText, Text: new(""), ClearText: true, PressEnter: new(false)}
	enter     = Action{Type: KeyboardEnter}
	back      = Action{Type: NavigateBack}
	home      = Action{Type: NavigateHome}
	openApp   = Action{Type: OpenApp}
	idle      = Action{Type: Wait}
	confirm   = Action{Type: NeedsConfirmation}
	ask       = Action{Type: AskUser}
	answer    = Action{Type: Answer}
	finish    = Action{Type: Status, GoalStatus: Complete}
	giveUp    = Action{Type: Status, GoalStatus: Infeasible}
)

// request is one use of a verb.
type request struct {
	name      string
	arguments fields
	// meant, if set, is the action, where the form of a call implies one.
	meant *Action
}

// askFirst is the request for confirmation that is tied to an action.
func askFirst(question string) request {
	a := confirm
	a.Text = new(fmt.Sprintf("%.*s", MaxText, question))
	return request{meant: &a}
}

// enquire is a question that has no call.
func enquire(question string) request {
	r := askFirst(question)
	r.meant.Type = AskUser
	return r
}

// named returns the request whose verb is in one of its own fields.
func named(key string, arguments fields) (request, error) {
	r := request{arguments: arguments}
	if json.Unmarshal(arguments[key], &r.name) != nil {
		return r, fmt.Errorf("the call needs %s, as a string", key)
	}
	return r, nil
}

func (r request) action(verbs []verb) (Action, error) {
	if r.meant != nil {
		return *r.meant, nil
	}
	var known, needs, choices []string
	var chooser string
	for _, v := range verbs {
		if name := first(v.names); name != "" && !slices.Contains(known, name) {
			known = append(known, name)
		}
		if !isAmong(r.name, v.names) {
			continue
		}
		switch lacking := v.lacks(r.arguments); {
		case lacking == nil:
			return v.read(r.arguments)
		case lacking.choices != "":
			chooser, choices = first(lacking.names), append(choices, first(lacking.choices))
		default:
			needs = append(needs, first(lacking.names))
		}
	}
	switch {
	case needs != nil:
		return Action{}, fmt.Errorf("%.40s needs %s", r.name, oneOf(slices.Compact(needs)))
	case choices != nil:
		return Action{}, fmt.Errorf("%.40s needs a %s: %s", r.name, chooser, oneOf(slices.Compact(choices)))
	default:
		return Action{}, fmt.Errorf("unknown action %s; use %s", quote(r.name), oneOf(known))
	}
}

// lacks returns the first argument that keeps a call from being this verb, or nil.
func (v verb) lacks(given fields) *argument {
	for i, arg := range v.arguments {
		value := arg.find(given)
		if arg.choices != "" && !isAmong(choiceIn(value), arg.choices) || arg.choices == "" && !arg.optional && isNull(value) {
			return &v.arguments[i]
		}
	}
	return nil
}

func (v verb) read(given fields) (Action, error) {
	a := v.means
	for _, arg := range v.arguments {
		if value := arg.find(given); arg.read != nil && !isNull(value) {
			if err := arg.read(&a, value); err != nil {
				return a, fmt.Errorf("%s must be %w", first(arg.names), err)
			}
		}
	}
	// A call for the user that asks nothing is a request for confirmation.
	if a.Type == AskUser && strings.TrimSpace(a.Words()) == "" {
		a.Type = NeedsConfirmation
	}
	return a, nil
}

func (v verb) values(a Action) (values []value) {
	for _, arg := range v.arguments {
		if written := arg.write(a); written != nil {
			values = append(values, value{first(arg.names), written})
		}
	}
	return values
}

// choiceIn returns a word, or a list of keys as a chord.
func choiceIn(value json.RawMessage) string {
	var keys []string
	if json.Unmarshal(value, &keys) == nil {
		return strings.Join(keys, "+")
	}
	return textOf(value)
}

// isAmong ignores case, spaces, and the prefix of adb's names for keys.
func isAmong(word, names string) bool {
	plain := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, " ", "")) }
	return slices.Contains(strings.Split(plain(names), "|"), strings.TrimPrefix(plain(word), "keycode_"))
}

func first(names string) string {
	name, _, _ := strings.Cut(names, "|")
	return name
}

func oneOf(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}

var errOneAction = errors.New("send one action a turn")
