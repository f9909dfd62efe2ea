package action

import (
	"encoding/json"
	"fmt"
	"slices"
)

// qwenTool is the tool that Qwen's mobile agents call.
const qwenTool = "mobile_use"

const (
	toolCallFrame  = "<tool_call>\n%s\n</tool_call>"
	toolCallLayout = "at most a few sentences on what you will do, and then one call between <tool_call> and </tool_call>"
	// What follows a selection of everything replaces it, so that clears too.
	clearKeys = "clear|ctrl+a|select_all"
)

// mobileUse is the tool's actions, with an answer and a confirmation for the models that lack them.
var mobileUse = []verb{
	does(tap, "click", at("coordinate")),
	does(hold, "long_press", at("coordinate"), usual("time", 1)),
	does(drag, "swipe", at("coordinate"), to("coordinate2")),
	does(typeOnly, "type", words("text"), maybe(at("coordinate"))),
	does(back, "system_button", is("button", "Back")),
	does(home, "system_button", is("button", "Home")),
	does(enter, "system_button", is("button", "Enter")),
	does(erase, "key", is("text", clearKeys)),
	does(enter, "key", is("text", "enter")),
	does(back, "key", is("text", "back")),
	does(home, "key", is("text", "home")),
	does(openApp, "open", app("text")),
	does(idle, "wait", usual("time", 1)),
	does(ask, "interact|ask_user", words("text")),
	does(confirm, "interact|ask_user"),
	does(confirm, "needs_confirmation", maybe(words("text"))),
	does(answer, "answer", words("text")),
	does(finish, "terminate", is("status", "success"), maybe(words("text"))),
	does(giveUp, "terminate", is("status", "failure"), maybe(words("text"))),
}

var (
	qwen25VL = mobileUser("qwen2.5-vl", Space{}, 0, 28)
	qwen3VL  = mobileUser("qwen3-vl", norm999, 0, 0)
	// guiOwl is version 1.5. The first aims as Qwen2.5-VL does.
	guiOwl = mobileUser("gui-owl", norm1000, 4, 0)
)

func mobileUser(name Dialect, space Space, history, patch int) language {
	return language{
		name: name, Defaults: Defaults{Mode: CUA, Space: space, History: history}, patch: patch,
		syntax: jsonSyntax, unpack: unpackMobileUse, verbs: mobileUse, spell: spellMobileUse, frame: toolCallFrame, layout: toolCallLayout,
	}
}

func spellMobileUse(name string, values []value) string {
	return spellJSON([]value{{"name", qwenTool}, {"arguments", withVerb("action", name, values)}})
}

func unpackMobileUse(call fields) ([]request, error) {
	tool, arguments, err := unwrapToolCall(call)
	if err != nil {
		return nil, err
	}
	if tool != qwenTool {
		return nil, fmt.Errorf("unknown tool %s; the tool is %s", quote(tool), qwenTool)
	}
	r, err := named("action", arguments)
	return []request{r}, err
}

func isToolCall(object fields) bool {
	return object["action_type"] == nil && (object["arguments"] != nil || object["function"] != nil || object["action"] != nil)
}

// unwrapToolCall takes a call as Qwen writes it, as OpenAI's API wraps it, or the
// arguments of mobile_use alone.
func unwrapToolCall(call fields) (tool string, arguments fields, err error) {
	if function := call["function"]; function != nil {
		if call, err = findObject(function); err != nil {
			return "", nil, err
		}
	}
	if call["arguments"] == nil {
		return qwenTool, call, nil
	}
	_ = json.Unmarshal(call["name"], &tool) // Any other value is an unknown tool.
	arguments, err = findObject(call["arguments"])
	return tool, arguments, err
}

// readToolCall reads the tools of the default dialect.
func readToolCall(call fields) (Action, error) {
	tool, arguments, err := unwrapToolCall(call)
	switch {
	case err != nil:
		return Action{}, err
	case tool == qwenTool:
		r, err := named("action", arguments)
		if err != nil {
			return Action{}, err
		}
		return r.action(mobileUse)
	case slices.Contains(Types(), Type(tool)):
		arguments["action_type"] = encode(tool)
	case tool != ToolName:
		return Action{}, fmt.Errorf("unknown tool %s; the tools are %s and %s", quote(tool), qwenTool, ToolName)
	}
	return readAndroidWorld(arguments)
}
