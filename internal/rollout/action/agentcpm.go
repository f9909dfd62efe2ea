package action

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// cpmTapMillis is the longest touch that is a tap.
const cpmTapMillis = 200

// cpmKeys are those of the makers' schema, and our ANSWER, QUESTION and OPEN_APP.
var cpmKeys = []string{"POINT", "to", "duration", "TYPE", "PRESS", "OPEN_APP", "STATUS", "ANSWER", "QUESTION"}

// agentCPM has no names for its verbs: an object's keys decide.
var agentCPM = language{
	name: "agentcpm", Defaults: Defaults{Mode: CUA, Space: norm1000, MaxSide: 1120},
	syntax: syntax{grammars: []grammar{objectWith(append([]string{"thought"}, cpmKeys...)...)}},
	unpack: unpackAgentCPM, spell: spellCompact, frame: "%s",
	layout: `one compact JSON object, which may begin with a "thought"`,
	verbs: []verb{
		does(tap, "POINT", at("POINT")),
		does(hold, "a long POINT", at("POINT"), usual("duration", 1000)),
		does(scroll, "a swipe", at("POINT"), finger("to")),
		does(drag, "a drag", at("POINT"), to("to")),
		does(typeOnly, "TYPE", words("TYPE")),
		does(enter, "PRESS", is("PRESS", "ENTER")),
		does(back, "PRESS", is("PRESS", "BACK")),
		does(home, "PRESS", is("PRESS", "HOME")),
		does(openApp, "OPEN_APP", app("OPEN_APP")),
		does(idle, "duration", usual("duration", 500)),
		does(ask, "STATUS", is("STATUS", "need_feedback"), words("QUESTION")),
		does(confirm, "STATUS", is("STATUS", "need_feedback")),
		does(answer, "STATUS", is("STATUS", "finish|satisfied|"), words("ANSWER")),
		does(finish, "STATUS", is("STATUS", "finish|satisfied")),
		does(giveUp, "STATUS", is("STATUS", "impossible|interrupt")),
	},
}

// unpackAgentCPM orders an object's actions: touch, type, press, and then the status.
func unpackAgentCPM(object fields) (requests []request, err error) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if !isCommentary(key) && !slices.Contains(cpmKeys, key) {
			return nil, fmt.Errorf("unknown key %s; use %s", quote(key), oneOf(cpmKeys))
		}
	}
	var millis *float64
	_ = readValue(object["duration"], &millis) // Without one, a touch is a tap.
	add := func(name string, isAsked bool) {
		if isAsked {
			requests = append(requests, request{name: name, arguments: object})
		}
	}
	has := func(key string) bool { return !isNull(object[key]) }
	switch {
	case has("to") && object["to"][0] == '"':
		add("a swipe", true)
	case has("to"):
		add("a drag", true)
	case millis != nil && *millis > cpmTapMillis:
		add("a long POINT", has("POINT"))
	default:
		add("POINT", has("POINT"))
	}
	for _, key := range []string{"TYPE", "PRESS", "OPEN_APP"} {
		add(key, has(key))
	}
	add("STATUS", has("ANSWER") || has("QUESTION") || has("STATUS") && textOf(object["STATUS"]) != "continue")
	add("duration", requests == nil && (has("duration") || has("STATUS")))
	return requests, nil
}

func spellCompact(_ string, values []value) string {
	members := make([]string, len(values))
	for i, v := range values {
		if p, isPoint := v.held.(Point); isPoint {
			v.held = [2]int{p.X, p.Y}
		}
		members[i] = spellJSON(v.name) + ":" + spellJSON(v.held)
	}
	return "{" + strings.Join(members, ",") + "}"
}
