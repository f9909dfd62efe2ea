package action

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// vendorTool is the one tool whose input names the action.
const vendorTool = "computer"

const (
	// Nothing is selected for a Delete to act on, so it clears as the selection did.
	vendorClearKeys = "ctrl+a|cmd+a|meta+a|backspace|delete"
	vendorLayout    = "one call as a JSON object, or with plain text. A reply with no call is addressed to the owner"
)

// vendorSyntax is that of the hosted models. A reply with no call is their answer.
var vendorSyntax = syntax{
	grammars: []grammar{objectWith("type", "name", "action", "actions", "action_type", "function", "functionCall", "function_call"), readXMLCall},
	markers:  []string{"<tool_call>"}, several: true, whole: readProse,
}

// inProse are the verbs that have no call.
var inProse = []verb{
	does(ask, "", report("")), does(confirm, "", report("")), does(finish, "", report("")), does(answer, "", report("")), does(giveUp, "", report("")),
}

// spellVendor writes a call with spell, and the other verbs as plain text.
func spellVendor(spell func(name string, values []value) []value) func(string, []value) string {
	return func(name string, values []value) string {
		if name == "" {
			return values[0].held.(string)
		}
		return spellJSON(spell(name, values))
	}
}

// readProse never takes what was meant as a call for the answer, which would end the episode.
func readProse(text string) ([]fields, error) {
	text = strings.TrimSpace(text)
	if text == "" || strings.ContainsAny(text[:1], "{[") || strings.Contains(text, "<tool_call>") || strings.Contains(text, "```") {
		return nil, nil
	}
	return []fields{{proseKey: encode(text)}}, nil
}

// asksToOrder matches a text whose last sentence asks leave to buy, which is how these models turn to the user.
var asksToOrder = regexp.MustCompile(`(?i)\b(?:confirm|proceed|go ahead|place (?:the|this|your) order|place it)\b(?:[^.!?\n]|\.\d)*\?\W*$`)

// A text that ends by asking for a fact is a question. One that ends by offering more help is an answer.
var (
	lastQuestion = regexp.MustCompile(`(?:[^.!?\n]|\.\d)*\?\W*$`)
	asksForFact  = regexp.MustCompile(`(?i)(?:^\W*|[,:;] )(?:(?:in|for|to) )?(?:which|what|where|when|who|how (?:many|much))\b|\b(?:could|can|would) you (?:please )?(?:tell|let me know|specify|clarify)\b|\b(?:do|would) you (?:want|like|prefer)\b.* or `)
	offersMore   = regexp.MustCompile(`(?i)\b(?:else|next|help|further|me to)\b`)
)

// proseKey holds a reply with no call. No JSON text has such a key, as it is not UTF-8.
const proseKey = "\xff"

// unpackVendor takes a call in the envelope of any vendor's API, or an OpenAI-compatible one.
func unpackVendor(call fields) ([]request, error) {
	if prose := call[proseKey]; prose != nil {
		if asked, found := after(approval, textOf(prose)); found {
			return []request{askFirst(asked)}, nil
		}
		if asked, found := after(question, textOf(prose)); found {
			return []request{enquire(asked)}, nil
		}
		meant := reported(textOf(prose))
		if !meant.GivesUp() && asksToOrder.MatchString(meant.Words()) {
			return []request{askFirst(meant.Words())}, nil
		}
		if last := lastQuestion.FindString(meant.Words()); !meant.GivesUp() && asksForFact.MatchString(last) && !offersMore.MatchString(last) {
			return []request{enquire(meant.Words())}, nil
		}
		return []request{{meant: &meant}}, nil
	}
	call, err := inner(call, "function", "functionCall", "function_call")
	if err != nil {
		return nil, err
	}
	name := textOf(call["name"])
	if call, err = inner(call, "arguments", "input", "args"); err != nil {
		return nil, err
	}
	var requests []request
	if asked, isAsked := safetyCheck(call); isAsked {
		requests = append(requests, askFirst(asked))
	}
	if name != "" && name != vendorTool && name != "computer_use" {
		return append(requests, request{name: name, arguments: call}), nil
	}
	var actions []fields
	if json.Unmarshal(call["actions"], &actions) != nil || len(actions) == 0 {
		var one fields
		if json.Unmarshal(call["action"], &one) != nil || one == nil {
			one = call
		}
		actions = []fields{one}
	}
	for _, a := range actions {
		name := cmp.Or(textOf(a["action"]), textOf(a["type"]))
		if name == "" {
			return nil, errors.New("the call names no action")
		}
		requests = append(requests, request{name: name, arguments: a})
	}
	return requests, nil
}

// inner returns the object under the first of some keys, or call itself if it has none of them.
func inner(call fields, keys ...string) (fields, error) {
	i := slices.IndexFunc(keys, func(key string) bool { return !isNull(call[key]) })
	if i < 0 {
		return call, nil
	}
	return findObject(call[keys[i]])
}

// safetyCheck returns the question that OpenAI or Gemini wants put to the user before a call.
func safetyCheck(call fields) (asked string, isAsked bool) {
	var checks []struct{ Message string }
	if json.Unmarshal(call["pending_safety_checks"], &checks) == nil && len(checks) > 0 {
		return checks[0].Message, true
	}
	var safety struct{ Decision, Explanation string }
	isAsked = json.Unmarshal(call["safety_decision"], &safety) == nil && safety.Decision == "require_confirmation"
	return safety.Explanation, isAsked
}
