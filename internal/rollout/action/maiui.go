package action

// maiUI calls mobile_use, with other arguments than Qwen's.
var maiUI = language{
	name: "mai-ui", Defaults: Defaults{Mode: CUA, Space: norm999, History: 2},
	syntax: jsonSyntax, unpack: unpackMobileUse, spell: spellMobileUse, frame: toolCallFrame,
	layout: "any thoughts between <thinking> and </thinking>, and then one call between <tool_call> and </tool_call>",
	verbs: []verb{
		does(tap, "click", at("coordinate")),
		does(tapTwice, "double_click", at("coordinate")),
		does(hold, "long_press", at("coordinate")),
		does(scroll, "swipe", finger("direction"), maybe(at("coordinate"))),
		does(drag, "drag", at("start_coordinate"), to("end_coordinate")),
		does(typeOnly, "type", words("text")),
		does(back, "system_button", is("button", "back")),
		does(home, "system_button", is("button", "home")),
		does(enter, "system_button", is("button", "enter")),
		does(openApp, "open", app("text")),
		does(idle, "wait"),
		does(ask, "ask_user", words("text")),
		does(confirm, "ask_user"),
		does(answer, "answer", words("text")),
		does(finish, "terminate", is("status", "success")),
		does(giveUp, "terminate", is("status", "fail|failure")),
	},
}
