package action

import (
	"encoding/json"
	"slices"
	"strings"
)

// messageText returns a reply as text. It may come as an API returns it: a message, or a
// list of its blocks. Then it is its calls, one a line, or its words if it has no call.
func messageText(raw []byte) string {
	text := textOf(raw)
	if !json.Valid([]byte(text)) {
		return text
	}
	var m message
	m.add([]byte(text), 0)
	if m.calls != nil {
		return strings.Join(m.calls, "\n")
	}
	return strings.Join(m.words, "\n")
}

type message struct{ calls, words []string }

func (m *message) add(block json.RawMessage, depth int) {
	var list []json.RawMessage
	var object fields
	switch {
	case depth > maxMessageDepth:
		m.calls = append(m.calls, string(block))
	case json.Unmarshal(block, &list) == nil:
		for _, each := range list {
			m.add(each, depth+1)
		}
	case json.Unmarshal(block, &object) != nil:
		m.words = append(m.words, textOf(block))
	default:
		m.addObject(block, object, depth)
	}
}

const maxMessageDepth = 8

func (m *message) addObject(block json.RawMessage, object fields, depth int) {
	kind := textOf(object["type"])
	if string(object["thought"]) == "true" || slices.Contains([]string{"thinking", "redacted_thinking", "reasoning", "thought"}, kind) {
		return
	}
	if object["text"] != nil && object["action"] == nil && (kind == "" || kind == "text" || kind == "output_text") {
		m.words = append(m.words, textOf(object["text"]))
		return
	}
	isEnvelope := false
	for _, key := range []string{"content", "parts", "output", "steps", "tool_calls"} {
		if object[key] != nil {
			isEnvelope = true
			m.add(object[key], depth+1)
		}
	}
	if !isEnvelope {
		m.calls = append(m.calls, string(block))
	}
}
