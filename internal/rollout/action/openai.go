package action

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
)

// openAI aims in pixels of the image that it is sent. Its API shrinks one whose shorter side is over 768.
var openAI = language{
	name: "openai", Defaults: Defaults{Mode: CUA, MaxSide: 1600, History: 2},
	syntax: vendorSyntax, unpack: unpackOpenAI, frame: "%s", layout: vendorLayout,
	spell: spellVendor(func(name string, values []value) []value { return withVerb("type", name, values) }),
	verbs: slices.Concat([]verb{
		does(tap, "click", is("button", "left|"), atX("x"), atY("y")),
		does(hold, "click", is("button", "right"), atX("x"), atY("y")),
		does(back, "click", is("button", "back")),
		does(tapTwice, "double_click", atX("x"), atY("y")),
		does(scroll, "scroll", maybe(atX("x")), maybe(atY("y")), wheel("scroll_x", Left, Right), wheel("scroll_y", Up, Down)),
		does(drag, "drag", path("path")),
		does(typeOnly, "type", typedOnly(line("text"))),
		does(enter, "keypress", chord("keys", "ENTER|return")),
		does(back, "keypress", chord("keys", "ESC|escape|back|alt+left")),
		does(home, "keypress", chord("keys", "HOME")),
		does(erase, "keypress", chord("keys", vendorClearKeys)),
		does(idle, "wait|screenshot|move"),
	}, inProse),
}

// unpackOpenAI keeps only the longer side of a slanting scroll.
func unpackOpenAI(call fields) ([]request, error) {
	requests, err := unpackVendor(call)
	for _, r := range requests {
		var x, y *float64
		if readValue(r.arguments["scroll_x"], &x) == nil && readValue(r.arguments["scroll_y"], &y) == nil && math.Abs(*x) > math.Abs(*y) {
			delete(r.arguments, "scroll_y")
		}
	}
	return requests, err
}

// typedOnly reads a line, and leaves Enter to its key when it writes one.
func typedOnly(arg argument) argument {
	arg.write = func(a Action) any { return a.Words() }
	return arg
}

func chord(name, choices string) argument {
	arg := is(name, choices)
	arg.write = func(Action) any { return strings.Split(first(choices), "+") }
	return arg
}

// wheel is a distance, of which only the sign counts.
func wheel(name, negative, positive string) argument {
	return argument{
		names: name, optional: true,
		read: func(a *Action, v json.RawMessage) error {
			var distance *float64
			if err := readValue(v, &distance); err != nil {
				return err
			}
			if *distance < 0 {
				a.Direction = negative
			} else if *distance > 0 {
				a.Direction = positive
			}
			return nil
		},
		write: func(a Action) any { return map[string]int{negative: -600, positive: 600}[a.Direction] },
	}
}

// path is a list of points, of which the first and the last count.
func path(name string) argument {
	return argument{
		names: name,
		read: func(a *Action, v json.RawMessage) error {
			var points []struct{ X, Y *float64 }
			if json.Unmarshal(v, &points) != nil || len(points) < 2 {
				return errors.New("a list of two or more points, each with x and y")
			}
			end := points[len(points)-1]
			a.X, a.Y, a.X2, a.Y2 = points[0].X, points[0].Y, end.X, end.Y
			return nil
		},
		write: func(a Action) any { return []any{pointOf(a.X, a.Y), pointOf(a.X2, a.Y2)} },
	}
}
