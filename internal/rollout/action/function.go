package action

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

var (
	keyword      = regexp.MustCompile(`^\s*,?\s*([A-Za-z_][A-Za-z0-9_]{0,63})\s*=\s*`)
	functionEnd  = regexp.MustCompile(`^\s*,?\s*\)`)
	bareValue    = regexp.MustCompile(`^[\w.+-]+`)
	unescape     = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t")
	errArguments = errors.New("each argument of a call is written name=value, and the call ends with )")
)

// functionNamed is the grammar of a call as Python writes it, with keyword arguments. start
// matches its name and parenthesis.
func functionNamed(start *regexp.Regexp) grammar {
	return func(text string) (call, bool) {
		opening := start.FindString(text)
		if opening == "" {
			return call{}, false
		}
		c := call{isAction: true, length: len(opening)}
		arguments := fields{}
		for !functionEnd.MatchString(text[c.length:]) {
			name := keyword.FindStringSubmatch(text[c.length:])
			if name == nil {
				c.err = errArguments
				return c, true
			}
			c.length += len(name[0])
			held, length := functionValue(text[c.length:])
			if c.length += length; held == nil {
				c.err = errArguments
				return c, true
			}
			arguments[name[1]] = held
		}
		c.length += len(functionEnd.FindString(text[c.length:]))
		c.object = fields{"name": encode(strings.TrimSuffix(opening, "(")), "arguments": encode(arguments)}
		return c, true
	}
}

// functionValue returns the value that text starts with, or nil, and how much was read.
func functionValue(text string) (json.RawMessage, int) {
	if word := bareValue.FindString(text); word != "" || text == "" {
		return encode(word), len(word)
	}
	if text[0] != '\'' && text[0] != '"' {
		literal, length, err := readLiteral(text)
		if err != nil || !json.Valid(literal) {
			return nil, length
		}
		return literal, length
	}
	i := 1
	for ; i < len(text) && !startsAgain(text[i:]); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == text[0] && endsString(text[0], text[i+1:]) {
			return encode(unescape.Replace(text[1:i])), i + 1
		}
	}
	return nil, min(i, len(text))
}

// startsAgain keeps a draft's open string from swallowing the tag or the action on a later line.
func startsAgain(line string) bool {
	return strings.HasPrefix(line, "\n<") || strings.HasPrefix(line, "\nAction:")
}

// endsString reports whether a quote closes its string. Models leave the quotes inside one unescaped.
func endsString(quote byte, rest string) bool {
	rest = rest[:min(len(rest), 200)]
	end := functionEnd.FindString(rest)
	if end == "" {
		return strings.HasPrefix(strings.TrimSpace(rest), ",") && keyword.MatchString(rest)
	}
	rest, _, _ = strings.Cut(rest[len(end):], "\n")
	return strings.Contains(rest, "=") || !strings.Contains(rest, string(quote)+")")
}

// spellFunction writes a call whose texts are in one kind of quotes.
func spellFunction(name string, values []value, quote string, point func(Point) string) string {
	escape := strings.NewReplacer(`\`, `\\`, quote, `\`+quote, "\n", `\n`)
	arguments := make([]string, len(values))
	for i, v := range values {
		switch held := v.held.(type) {
		case Point:
			arguments[i] = v.name + "=" + point(held)
		case string:
			arguments[i] = v.name + "=" + quote + escape.Replace(held) + quote
		}
	}
	return name + "(" + strings.Join(arguments, ", ") + ")"
}

func unpackFunction(call fields) ([]request, error) {
	name, arguments, err := unwrapToolCall(call)
	return []request{{name: name, arguments: arguments}}, err
}
