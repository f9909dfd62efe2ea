package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxDepth bounds the nesting of a literal.
const maxDepth = 32

var (
	objectStart = regexp.MustCompile(`^\{\s*["'}]`)
	actionKey   = regexp.MustCompile(`["'](?:action_type|action|arguments)["']\s*:`)
	pythonWords = map[string]string{"True": "true", "False": "false", "None": "null"}
)

// readObject is the grammar of a JSON object or a Python dict.
func readObject(text string) (call, bool) {
	if !objectStart.MatchString(text) {
		return call{}, false
	}
	var c call
	var literal []byte
	if literal, c.length, c.err = readLiteral(text); c.err == nil {
		c.err = json.Unmarshal(literal, &c.object)
	}
	if c.err != nil {
		c.err = fmt.Errorf("the action is not valid JSON: %w", c.err)
		c.isAction = actionKey.MatchString(text[:c.length])
	} else {
		c.isAction = c.object["action_type"] != nil || isToolCall(c.object)
	}
	return c, true
}

// objectWith is readObject for a dialect whose actions are known by other keys.
func objectWith(keys ...string) grammar {
	anyKey := regexp.MustCompile(`["'](?:` + strings.Join(keys, "|") + `)["']\s*:`)
	return func(text string) (call, bool) {
		c, found := readObject(text)
		c.isAction = slices.ContainsFunc(keys, func(key string) bool { return c.object[key] != nil }) || c.err != nil && anyKey.MatchString(text[:c.length])
		return c, found
	}
}

// readLiteral respells the object, list or tuple that text starts with as JSON, which
// it does not check. AndroidWorld reads actions as Python literals, so models write them.
func readLiteral(text string) (literal []byte, length int, err error) {
	for depth := 0; length < len(text); {
		c, size := text[length], 1
		switch c {
		case ' ', '\t', '\r', '\n':
			if length++; length < len(text) && isWordByte(text[length]) {
				literal = append(literal, ' ')
			}
			continue
		case '{', '[', '(':
			if depth++; depth > maxDepth {
				return nil, length, errors.New("it is nested too deeply")
			}
			literal = append(literal, "{[["[strings.IndexByte("{[(", c)])
		case '}', ']', ')':
			depth--
			if last := len(literal) - 1; last >= 0 && literal[last] == ',' {
				literal = literal[:last]
			}
			literal = append(literal, "}]]"[strings.IndexByte("}])", c)])
		case ',', ':':
			literal = append(literal, c)
		case '"', '\'':
			if literal, size, err = appendString(literal, text[length:]); err != nil {
				return nil, length + size, err
			}
		default:
			if !isWordByte(c) {
				return nil, length, fmt.Errorf("unexpected %.1q", text[length:])
			}
			for length+size < len(text) && isWordByte(text[length+size]) {
				size++
			}
			word := text[length : length+size]
			if inJSON, isPython := pythonWords[word]; isPython {
				word = inJSON
			}
			literal = append(literal, word...)
		}
		if length += size; depth <= 0 {
			return literal, length, nil
		}
	}
	return nil, length, errors.New("it is not closed")
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '+' || c == '-' || c == '.'
}

// appendString respells the string that text starts with, in either kind of quotes.
func appendString(literal []byte, text string) (_ []byte, length int, err error) {
	literal = append(literal, '"')
	for length = 1; length < len(text) && text[length] != '\n'; length++ {
		switch c := text[length]; {
		case c == text[0]:
			return append(literal, '"'), length + 1, nil
		case c == '"':
			literal = append(literal, `\"`...)
		case c == '\\' && length+1 < len(text):
			if length++; text[length] != '\'' {
				literal = append(literal, c)
			}
			literal = append(literal, text[length])
		default:
			literal = append(literal, c)
		}
	}
	return nil, length, errors.New("a string is not closed on its line")
}
