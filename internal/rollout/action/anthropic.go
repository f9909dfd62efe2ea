package action

import "slices"

// anthropic aims in pixels of the image that it is sent, which must be too small for its API to shrink.
var anthropic = language{
	name: "anthropic", Defaults: Defaults{Mode: CUA, MaxSide: 1200, History: 2},
	syntax: vendorSyntax, unpack: unpackVendor, frame: "%s", layout: vendorLayout,
	spell: spellVendor(func(name string, values []value) []value {
		return []value{{"name", vendorTool}, {"input", withVerb("action", name, values)}}
	}),
	verbs: slices.Concat([]verb{
		does(tap, "left_click", at("coordinate")),
		does(hold, "right_click", at("coordinate")),
		does(tapTwice, "double_click|triple_click", at("coordinate")),
		does(scroll, "scroll", maybe(at("coordinate")), reveals("scroll_direction"), usual("scroll_amount", 5)),
		does(drag, "left_click_drag", at("start_coordinate"), to("coordinate")),
		does(typeOnly, "type", typedOnly(line("text"))),
		does(enter, "key", is("text", "Return|enter|KP_Enter")),
		does(back, "key", is("text", "Escape|back|alt+Left")),
		does(home, "key", is("text", "Home")),
		does(erase, "key", is("text", vendorClearKeys)),
		does(idle, "wait|screenshot|mouse_move", usual("duration", 1)),
	}, inProse),
}
