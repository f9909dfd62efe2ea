package uitree

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// scanner reads the part of XML that dumps use: tags and their attributes. It
// stands in for encoding/xml, which is too slow for every step of a rollout and
// rejects the character references that Android writes for broken text.
type scanner struct {
	text string
	at   int
}

func errCut() error { return fmt.Errorf("%w: the dump is cut short", ErrMalformed) }

func (s *scanner) malformed(format string, args ...any) error {
	if s.at >= len(s.text) {
		return errCut()
	}
	line := 1 + strings.Count(s.text[:s.at], "\n")
	return fmt.Errorf("%w: %s (line %d, byte %d)", ErrMalformed, fmt.Sprintf(format, args...), line, s.at)
}

// seek moves past the name of the next start tag called name, over any text.
func (s *scanner) seek(name string) bool {
	for start := s.at; ; {
		offset := strings.Index(s.text[start:], "<"+name)
		if offset < 0 {
			return false
		}
		start += offset + 1 + len(name)
		if start == len(s.text) || endsName(s.text[start]) {
			s.at = start
			return true
		}
	}
}

// nextTag moves past the name of a start tag, or past the whole of an end tag.
func (s *scanner) nextTag() (name string, isEnd bool, err error) {
	s.skipSpace()
	for s.take("<!--") {
		length := strings.Index(s.text[s.at:], "-->")
		if length < 0 {
			return "", false, errCut()
		}
		s.at += length + len("-->")
		s.skipSpace()
	}
	if !s.take("<") {
		return "", false, s.malformed("text between tags")
	}
	isEnd = s.take("/")
	if name = s.name(); name == "" {
		return "", false, s.malformed("a tag has no name")
	}
	if s.skipSpace(); isEnd && !s.take(">") {
		return "", false, s.malformed("an end tag is not closed")
	}
	return name, isEnd, nil
}

// attribute returns the tag's next attribute, still escaped, or no name after the last.
func (s *scanner) attribute() (name, value string, err error) {
	s.skipSpace()
	if name = s.name(); name == "" {
		return "", "", nil
	}
	quote := byte('"')
	if !s.take(`="`) {
		s.skipSpace()
		hasSign := s.take("=")
		if s.skipSpace(); !hasSign || (!s.take(`"`) && !s.take("'")) {
			return "", "", s.malformed("%.40q has no quoted value", name)
		}
		quote = s.text[s.at-1]
	}
	rest := s.text[s.at:]
	length := strings.IndexByte(rest, quote)
	if length < 0 {
		return "", "", errCut()
	}
	s.at += length + 1
	return name, rest[:length], nil
}

// endOfTag moves past ">", or past "/>", which ends an empty element.
func (s *scanner) endOfTag() (isEmpty bool, err error) {
	if isEmpty = s.take("/"); !s.take(">") {
		return false, s.malformed("a tag is not closed")
	}
	return isEmpty, nil
}

func (s *scanner) name() string {
	rest, length := s.text[s.at:], 0
	for length < len(rest) && !endsName(rest[length]) {
		length++
	}
	s.at += length
	return rest[:length]
}

func endsName(c byte) bool {
	const enders = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\r' | 1<<'=' | 1<<'/' | 1<<'>' | 1<<'<' | 1<<'"' | 1<<'\''
	return c < 64 && uint64(enders)>>c&1 != 0
}

func (s *scanner) skipSpace() {
	for s.at < len(s.text) && s.text[s.at] <= ' ' {
		s.at++
	}
}

func (s *scanner) take(prefix string) bool {
	if !strings.HasPrefix(s.text[s.at:], prefix) {
		return false
	}
	s.at += len(prefix)
	return true
}

// unescape resolves references. An ampersand that starts none stays as it is.
func unescape(value string) string {
	if strings.IndexByte(value, '&') < 0 {
		return value
	}
	var text strings.Builder
	text.Grow(len(value))
	for {
		next := strings.IndexByte(value, '&')
		if next < 0 {
			text.WriteString(value)
			return text.String()
		}
		text.WriteString(value[:next])
		var r rune
		r, value = reference(value[next:])
		// Old serializers write an emoji as two references, one for each UTF-16 unit.
		if utf16.IsSurrogate(r) && strings.HasPrefix(value, "&") {
			low, rest := reference(value)
			if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
				r, value = pair, rest
			}
		}
		text.WriteRune(r)
	}
}

// reference reads what starts at the ampersand that text begins with.
func reference(text string) (r rune, rest string) {
	const longest = len("&#x0010FFFF;")
	end := strings.IndexByte(text[:min(len(text), longest)], ';')
	if end < 0 {
		return '&', text[1:]
	}
	name, rest := text[1:end], text[end+1:]
	switch name {
	case "amp":
		return '&', rest
	case "lt":
		return '<', rest
	case "gt":
		return '>', rest
	case "quot":
		return '"', rest
	case "apos":
		return '\'', rest
	}
	digits, isNumber := strings.CutPrefix(name, "#")
	base := 10
	if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
		digits, base = hex, 16
	}
	if code, err := strconv.ParseUint(digits, base, 31); isNumber && err == nil {
		return rune(code), rest
	}
	return '&', text[1:]
}
