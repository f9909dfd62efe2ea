package action

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// maxRereading bounds the bytes read in calls that turn out broken. Each is read again
// from its second byte, which a crafted text could make quadratic.
const maxRereading = 4 * MaxReply

// call is something in a model's text that has the form of an action.
type call struct {
	// object is the call as JSON would have it, unless err says why it is broken.
	object fields
	err    error
	// length is how much of the text was read.
	length int
	// isAction is false for an object that prose only mentions.
	isAction bool
	// rank is that of the strongest marker before it.
	rank int
}

// grammar reads the call that text starts with, and reports whether there is one.
type grammar func(text string) (call, bool)

var grammars = []grammar{readObject, readXMLCall}

// markers announce the real action, weakest first. What comes before one is thinking aloud.
var markers = []string{"Action:", "<tool_call>"}

// reply is a model's text without its reasoning.
type reply struct {
	text  []byte
	calls []call
	rank  int
}

// readReply goes through a text once. It steps over each whole call, so that a tag in
// an action's own text stays text.
func readReply(text string) reply {
	var r reply
	var thinking reasoning
	for reread := 0; text != ""; {
		length := 1
		if mayStartSomething(text) {
			if tag, isStray := thinking.readTag(text); tag > 0 {
				if isStray {
					r = reply{}
				}
				// The break keeps the text on its two sides from reading as one.
				text, r.text = text[tag:], append(r.text, '\n')
				continue
			}
			c, found := readCall(text)
			if found && !thinking.isOpen() {
				c.rank = r.rank
				r.calls = append(r.calls, c)
			}
			if found && c.err == nil {
				length = c.length
			} else if reread += c.length; reread > maxRereading {
				return reply{calls: []call{c}}
			}
		}
		if !thinking.isOpen() {
			r.rank = max(r.rank, 1+slices.IndexFunc(markers, func(marker string) bool { return strings.HasPrefix(text, marker) }))
			r.text = append(r.text, text[:length]...)
		}
		text = text[length:]
	}
	return r
}

// mayStartSomething spares most bytes the patterns of tags and grammars.
func mayStartSomething(text string) bool {
	return text[0] == '{' || text[0] == '<' || text[0] == '[' || strings.HasPrefix(text, "◁") || strings.HasPrefix(text, "assistant")
}

func readCall(text string) (call, bool) {
	for _, read := range grammars {
		if c, found := read(text); found {
			return c, true
		}
	}
	return call{}, false
}

// action returns the one call that is meant to be performed.
func (r reply) action() (fields, error) {
	actions := slices.DeleteFunc(slices.Clone(r.calls), func(c call) bool { return !c.isAction })
	switch {
	case len(r.calls) == 0:
		return nil, errors.New(`an action is a JSON object, such as {"action_type": "click", "index": 3}, outside any reasoning`)
	case len(actions) == 0:
		return r.calls[0].object, r.calls[0].err
	}
	highest := actions[len(actions)-1].rank
	actions = slices.DeleteFunc(actions, func(c call) bool { return c.rank < highest })
	if len(actions) > 1 && actions[0].err == nil {
		return nil, errors.New("send one action a turn")
	}
	return actions[0].object, actions[0].err
}

// textOf returns the text in a JSON string, and anything else as it is.
func textOf(raw []byte) string {
	var text *string
	if json.Unmarshal(raw, &text) != nil || text == nil {
		return string(raw)
	}
	return *text
}

// WithoutReasoning returns what a model said outside its reasoning.
func WithoutReasoning(text string) string { return strings.TrimSpace(string(readReply(text).text)) }

// Prose returns what a model said outside its reasoning and before any call. It never holds an action.
func Prose(text string) string {
	text, _, _ = strings.Cut(WithoutReasoning(text), "{")
	text, _, _ = strings.Cut(text, xmlCallStart)
	return strings.TrimSpace(text)
}

// Shorten leaves the reasoning out of a reply that is too long to store with it.
func Shorten(raw []byte) []byte {
	if len(raw) <= MaxSize || len(raw) > MaxReply {
		return raw
	}
	return encode(WithoutReasoning(textOf(raw)))
}
