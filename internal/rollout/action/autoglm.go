package action

import (
	"fmt"
	"regexp"
)

const glmFinish = "finish"

// autoGLM has no Enter, so its typing submits.
var autoGLM = language{
	name: "autoglm", Defaults: Defaults{Mode: CUA, Space: norm1000},
	syntax: syntax{grammars: []grammar{functionNamed(regexp.MustCompile(`^(?:do|finish)\(`))}, inWords: true, markers: []string{"<answer>"}},
	unpack: unpackAutoGLM, spell: spellAutoGLM, frame: "<answer>%s</answer>",
	layout: "any thoughts between <think> and </think>, and then one call between <answer> and </answer>. " +
		`A Tap with a message="..." asks the owner first, and then taps`,
	verbs: []verb{
		does(tap, "Tap", at("element")),
		does(tapTwice, "Double Tap", at("element")),
		does(hold, "Long Press", at("element")),
		does(drag, "Swipe", at("start"), to("end")),
		does(retype, "Type|Type_Name", words("text")),
		does(back, "Back"),
		does(home, "Home"),
		does(openApp, "Launch", app("app")),
		does(idle, "Wait|Note|Call_API", usual("duration", "1 seconds")),
		does(ask, "Interact|Take_over", words("message")),
		does(confirm, "Interact|Take_over"),
		does(finish, glmFinish, report("message")),
		does(answer, glmFinish, report("message")),
		does(giveUp, glmFinish, report("message")),
	},
}

func unpackAutoGLM(call fields) ([]request, error) {
	name, arguments, err := unwrapToolCall(call)
	if err != nil || name == glmFinish {
		return []request{{name: name, arguments: arguments}}, err
	}
	r, err := named("action", arguments)
	if isAmong(r.name, "Tap") && arguments["message"] != nil {
		return []request{askFirst(textOf(arguments["message"])), r}, err
	}
	return []request{r}, err
}

func spellAutoGLM(name string, values []value) string {
	if name != glmFinish {
		name, values = "do", withVerb("action", name, values)
	}
	return spellFunction(name, values, `"`, func(p Point) string { return fmt.Sprintf("[%d,%d]", p.X, p.Y) })
}
