package action

import (
	"encoding/json"
	"slices"
)

// gemini has the calls of its mobile environment, and those of the browser that older models use.
var gemini = language{
	name: "gemini", Defaults: Defaults{Mode: CUA, Space: norm1000, History: 2},
	syntax: vendorSyntax, unpack: unpackVendor, frame: "%s", layout: vendorLayout,
	spell: spellVendor(func(name string, values []value) []value { return []value{{"name", name}, {"args", values}} }),
	verbs: slices.Concat([]verb{
		does(tap, "click|click_at", atX("x"), atY("y")),
		does(hold, "long_press", atX("x"), atY("y")),
		does(drag, "drag_and_drop", atX("start_x|x"), atY("start_y|y"), toX("end_x|destination_x"), toY("end_y|destination_y")),
		does(scroll, "scroll_at|scroll_document", maybe(atX("x")), maybe(atY("y")), reveals("direction")),
		does(typeOnly, "type", words("text"), pressEnter),
		does(retype, "type_text_at", maybe(atX("x")), maybe(atY("y")), words("text"), pressEnter, clearFirst),
		does(enter, "press_key", is("key", "enter")),
		does(back, "go_back"),
		does(back, "press_key", is("key", "back")),
		does(home, "press_key", is("key", "home")),
		does(openApp, "open_app", app("app_name|package_name")),
		does(idle, "wait|take_screenshot|wait_5_seconds"),
	}, inProse),
}

var (
	pressEnter = argument{
		names: "press_enter", optional: true,
		read: func(a *Action, v json.RawMessage) error {
			a.PressEnter = nil // It may be the verb's own.
			return readValue(v, &a.PressEnter)
		},
		write: func(a Action) any { return a.pressesEnter() },
	}
	clearFirst = argument{
		names: "clear_before_typing", optional: true,
		read:  func(a *Action, v json.RawMessage) error { return readValue(v, &a.ClearText) },
		write: func(a Action) any { return a.ClearText },
	}
)
