package action

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

const xmlCallStart = "<function="

var (
	xmlFunction  = regexp.MustCompile(`^<function=([^<>\s]{1,64})>`)
	xmlParameter = regexp.MustCompile(`^\s*<parameter=([^<>\s]{1,64})>`)
	xmlCallEnd   = regexp.MustCompile(`^\s*</function>`)
)

// readXMLCall is the grammar of a tool call in XML, as Qwen3.5 and later write it.
func readXMLCall(text string) (call, bool) {
	function := xmlFunction.FindStringSubmatch(text)
	if function == nil {
		return call{}, false
	}
	c := call{isAction: true, length: len(function[0])}
	arguments := fields{}
	for {
		parameter := xmlParameter.FindStringSubmatch(text[c.length:])
		if parameter == nil {
			break
		}
		c.length += len(parameter[0])
		value, _, isClosed := strings.Cut(text[c.length:], "</parameter>")
		c.length += len(value)
		// An unfinished draft must not swallow the call that follows it.
		if !isClosed || strings.Contains(value, "<parameter=") {
			c.err = errors.New("a <parameter> of the call is not closed")
			return c, true
		}
		c.length += len("</parameter>")
		arguments[parameter[1]] = xmlValue(parameter[1], value)
	}
	end := xmlCallEnd.FindString(text[c.length:])
	if end == "" {
		c.err = errors.New("the call does not end with </function>")
		return c, true
	}
	c.length += len(end)
	c.object = fields{"name": encode(function[1]), "arguments": encode(arguments)}
	return c, true
}

// xmlValue types a value, which XML does not. Text stays text, even if it is 12 or null.
func xmlValue(name, value string) json.RawMessage {
	if name == "text" {
		return encode(strings.TrimSuffix(strings.TrimPrefix(value, "\n"), "\n"))
	}
	value = strings.TrimSpace(value)
	if literal, length, err := readLiteral(value); err == nil && length == len(value) && json.Valid(literal) {
		return literal
	}
	return encode(value)
}

func encode[T string | fields](value T) json.RawMessage {
	data, _ := json.Marshal(value) // Strings and checked JSON always encode.
	return data
}
