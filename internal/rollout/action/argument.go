package action

import (
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The words with which a text begins, in a dialect that has no action for them.
const (
	impossible = "IMPOSSIBLE:"
	approval   = "CONFIRM:"
	question   = "ASK:"
)

// argument ties one of a verb's arguments to a part of an Action.
type argument struct {
	// names and choices are split by |. The first is written.
	names string
	// choices, if set, are the values that select the verb.
	choices  string
	optional bool
	// read may be nil. Its error completes "x must be".
	read func(*Action, json.RawMessage) error
	// write returns nil to leave the argument out.
	write func(Action) any
}

// value is an argument that is ready to be spelt.
type value struct {
	name string
	held any
}

func (arg argument) find(given fields) json.RawMessage {
	for name := range strings.SplitSeq(arg.names, "|") {
		if !isNull(given[name]) {
			return given[name]
		}
	}
	return nil
}

func maybe(arg argument) argument {
	arg.optional = true
	return arg
}

func is(name, choices string) argument {
	return argument{names: name, choices: choices, write: func(Action) any { return first(choices) }}
}

// usual is written as models write it, and changes nothing: a duration or a distance.
func usual(name string, held any) argument {
	return argument{names: name, optional: true, write: func(Action) any { return held }}
}

func at(names string) argument {
	return argument{
		names: names,
		read:  func(a *Action, v json.RawMessage) error { return readPoint(v, &a.X, &a.Y) },
		write: func(a Action) any { return pointOf(a.X, a.Y) },
	}
}

func to(names string) argument {
	return argument{
		names: names,
		read:  func(a *Action, v json.RawMessage) error { return readPoint(v, &a.X2, &a.Y2) },
		write: func(a Action) any { return pointOf(a.X2, a.Y2) },
	}
}

func coordinate(name string, field func(*Action) **float64) argument {
	return argument{
		names: name,
		read:  func(a *Action, v json.RawMessage) error { return readValue(v, field(a)) },
		write: func(a Action) any {
			if held := *field(&a); held != nil {
				return int(math.Round(*held))
			}
			return nil
		},
	}
}

func atX(name string) argument { return coordinate(name, func(a *Action) **float64 { return &a.X }) }
func atY(name string) argument { return coordinate(name, func(a *Action) **float64 { return &a.Y }) }
func toX(name string) argument { return coordinate(name, func(a *Action) **float64 { return &a.X2 }) }
func toY(name string) argument { return coordinate(name, func(a *Action) **float64 { return &a.Y2 }) }

func pointOf(x, y *float64) any {
	if x == nil || y == nil {
		return nil
	}
	return Point{int(math.Round(*x)), int(math.Round(*y))}
}

var (
	pointTags  = regexp.MustCompile(`<[^<>]*>`)
	pointSplit = regexp.MustCompile(`[^\s,()\[\]"]+`)
)

// readPoint takes two numbers, or the four of a box, as a list or in a text.
func readPoint(v json.RawMessage, x, y **float64) error {
	errForm := errors.New("[x, y]")
	var numbers []float64
	for _, word := range pointSplit.FindAllString(pointTags.ReplaceAllString(textOf(v), " "), 5) {
		number, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return errForm
		}
		numbers = append(numbers, number)
	}
	switch len(numbers) {
	case 2:
		*x, *y = &numbers[0], &numbers[1]
	case 4:
		*x, *y = new(numbers[0]/2+numbers[2]/2), new(numbers[1]/2+numbers[3]/2)
	default:
		return errForm
	}
	return nil
}

func words(names string) argument {
	return argument{
		names: names,
		read:  func(a *Action, v json.RawMessage) error { return readValue(v, &a.Text) },
		write: func(a Action) any {
			if a.Text == nil {
				return nil
			}
			return *a.Text
		},
	}
}

// line is a text to type, whose final newline presses Enter.
func line(name string) argument {
	return argument{
		names: name,
		read: func(a *Action, v json.RawMessage) error {
			err := readValue(v, &a.Text)
			text, enters := strings.CutSuffix(a.Words(), "\n")
			a.Text, a.PressEnter = &text, &enters
			return err
		},
		write: func(a Action) any {
			if a.pressesEnter() {
				return a.Words() + "\n"
			}
			return a.Words()
		},
	}
}

// report is the text of a call that finishes in every way.
func report(name string) argument {
	return argument{
		names: name, optional: true,
		read: func(a *Action, v json.RawMessage) error {
			var text string
			err := readValue(v, &text)
			*a = reported(text)
			return err
		},
		write: func(a Action) any { return reportOf(a) },
	}
}

func reported(text string) Action {
	if reason, found := after(impossible, text); found {
		return Action{Type: Status, GoalStatus: Infeasible, Text: &reason}
	}
	if strings.TrimSpace(text) == "" {
		return finish
	}
	return Action{Type: Answer, Text: &text}
}

func reportOf(a Action) string {
	switch {
	case a.GivesUp():
		return strings.TrimSpace(impossible + " " + a.Words())
	case a.Type == NeedsConfirmation:
		return strings.TrimSpace(approval + " " + a.Words())
	case a.Type == AskUser:
		return question + " " + a.Words()
	case a.Type == Status && a.Words() == "":
		return "Done."
	default:
		return a.Words()
	}
}

// after returns what follows a text's opening word, in any case and with any emphasis.
func after(opening, text string) (rest string, found bool) {
	word, rest, _ := strings.Cut(text, ":")
	return strings.Trim(rest, "* \n"), strings.EqualFold(strings.Trim(word, "*. \n")+":", opening)
}

func app(names string) argument {
	return argument{
		names: names,
		read:  func(a *Action, v json.RawMessage) error { return readValue(v, &a.AppName) },
		write: func(a Action) any { return a.AppName },
	}
}

// reveals is the side that a scroll brings into view.
func reveals(name string) argument { return direction(name, directions()) }

// finger is the way that the finger moves.
func finger(name string) argument { return direction(name, []string{Down, Up, Right, Left}) }

// direction has a word for each of directions().
func direction(name string, spelt []string) argument {
	return argument{
		names: name,
		read: func(a *Action, v json.RawMessage) error {
			i := slices.Index(spelt, strings.ToLower(textOf(v)))
			if i < 0 {
				return errors.New("up, down, left or right")
			}
			a.Direction = directions()[i]
			return nil
		},
		write: func(a Action) any { return spelt[slices.Index(directions(), a.Direction)] },
	}
}
