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

// syntax says how a dialect's calls stand in a text.
type syntax struct {
	grammars []grammar
	// inWords is whether a call may start with a letter.
	inWords bool
	// markers announce the real action, weakest first. What comes before one is thinking aloud.
	markers []string
	// thought, if set, begins thinking aloud that only a marker ends. Then only the last marker counts.
	thought string
	// several is whether a reply may hold more than one call.
	several bool
	// whole, if set, reads a text in which no grammar found an action.
	whole func(text string) ([]fields, error)
}

var jsonSyntax = syntax{grammars: []grammar{readObject, readXMLCall}, markers: []string{"Action:", "<tool_call>"}}

// reply is a model's text without its reasoning.
type reply struct {
	text  []byte
	calls []call
	rank  int
	// isThought is whether the text ends in thinking aloud.
	isThought bool
}

// read goes through a text once. It steps over each whole call, so that a tag in
// an action's own text stays text.
func (s syntax) read(text string) reply {
	var r reply
	var thinking reasoning
	for reread, inWord := 0, false; text != ""; {
		length := 1
		isLetter := text[0] == '_' || 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z'
		if mayStartSomething(text) || s.inWords && isLetter && !inWord {
			if tag, isStray := thinking.readTag(text); tag > 0 {
				if isStray {
					r = reply{}
				}
				// The break keeps the text on its two sides from reading as one.
				text, r.text = text[tag:], append(r.text, '\n')
				inWord = false
				continue
			}
			c, found := s.readCall(text)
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
			marker := 1 + slices.IndexFunc(s.markers, func(marker string) bool { return strings.HasPrefix(text, marker) })
			if s.thought != "" && (marker > 0 || strings.HasPrefix(text, s.thought)) {
				r.calls, r.isThought = nil, marker == 0
			}
			r.rank = max(r.rank, marker)
			r.text = append(r.text, text[:length]...)
		}
		text, inWord = text[length:], isLetter && length == 1
	}
	return r
}

// mayStartSomething spares most bytes the patterns of tags and grammars.
func mayStartSomething(text string) bool {
	return text[0] == '{' || text[0] == '<' || text[0] == '[' || strings.HasPrefix(text, "◁") || strings.HasPrefix(text, "assistant")
}

func (s syntax) readCall(text string) (call, bool) {
	for _, read := range s.grammars {
		if c, found := read(text); found {
			return c, true
		}
	}
	return call{}, false
}

// calls returns those that are meant to be performed.
func (s syntax) calls(r reply) (objects []fields, err error) {
	actions := slices.DeleteFunc(slices.Clone(r.calls), func(c call) bool { return !c.isAction || r.isThought })
	if len(actions) == 0 && s.whole != nil {
		return s.whole(string(r.text))
	}
	for _, c := range actions {
		switch {
		case c.rank < actions[len(actions)-1].rank:
		case len(objects) > 0 && !s.several:
			return nil, errOneAction
		case c.err != nil:
			return nil, c.err
		default:
			objects = append(objects, c.object)
		}
	}
	return objects, nil
}

// action returns the one call of the default dialect.
func (r reply) action() (fields, error) {
	switch objects, err := jsonSyntax.calls(r); {
	case err != nil:
		return nil, err
	case len(objects) > 0:
		return objects[0], nil
	case len(r.calls) > 0:
		return r.calls[0].object, r.calls[0].err
	default:
		return nil, errors.New(`an action is a JSON object, such as {"action_type": "click", "index": 3}, outside any reasoning`)
	}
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
func WithoutReasoning(text string) string {
	return strings.TrimSpace(string(jsonSyntax.read(text).text))
}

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
