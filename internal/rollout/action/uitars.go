package action

import (
	"fmt"
	"regexp"
	"slices"
)

const (
	tarsStart = "start_box|point|start_point"
	tarsEnd   = "end_box|end_point"
)

var (
	tarsPath      = does(drag, "scroll", at(tarsStart), to(tarsEnd))
	tarsDirection = does(scroll, "scroll", maybe(at(tarsStart)), reveals("direction"))

	uiTARS10 = uiTARS("ui-tars-1.0", norm1000, 0, "'<|box_start|>(%d,%d)<|box_end|>'", tarsPath, tarsDirection)
	uiTARS15 = uiTARS("ui-tars-1.5", Space{}, 28, "'(%d,%d)'", tarsDirection, tarsPath)
)

// uiTARS returns a version, which differs in its coordinates and in the scroll that it prefers.
func uiTARS(name Dialect, space Space, patch int, point string, scrolls ...verb) language {
	return language{
		name: name, Defaults: Defaults{Mode: CUA, Space: space, History: 4}, patch: patch,
		syntax: syntax{
			grammars: []grammar{functionNamed(regexp.MustCompile(`^[a-z_]{1,40}\(`))}, inWords: true, several: true,
			markers: []string{"Action:"}, thought: "Thought:",
		},
		unpack: unpackFunction, frame: "Action: %s",
		spell: func(name string, values []value) string {
			return spellFunction(name, values, "'", func(p Point) string { return fmt.Sprintf(point, p.X, p.Y) })
		},
		layout: "any thoughts on a line that begins with Thought:, and then a line that begins with Action: and holds the call",
		verbs: slices.Concat([]verb{
			does(tap, "click", at(tarsStart)),
			does(tapTwice, "left_double", at(tarsStart)),
			does(hold, "long_press", at(tarsStart)),
		}, scrolls, []verb{
			does(drag, "drag", at(tarsStart), to(tarsEnd)),
			does(typeEnter, "type", line("content")),
			does(typeOnly, "type", line("content")),
			does(enter, "hotkey", is("key", "enter")),
			does(back, "press_back"),
			does(home, "press_home"),
			does(openApp, "open_app", app("app_name|content")),
			does(idle, "wait"),
			does(ask, "call_user", words("content")),
			does(confirm, "call_user"),
			does(finish, "finished", report("content")),
			does(answer, "finished", report("content")),
			does(giveUp, "finished", report("content")),
		}),
	}
}
