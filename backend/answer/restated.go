package answer

import (
	"html"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// restates reports whether the instruction has a figure of the text. To read a whole instruction
// takes longer than all the rest of a verdict, so only the passages that may hold the figure are read.
func (q Question) restates(t *text, m mention) bool {
	for _, passage := range passages(q.Instruction) {
		given, isRead := t.given[passage]
		if !isRead && mayHold(passage, m.amount.written) {
			given = withFigures(q.withProducts(scan(passage)), unitOf(q.Asked.Unit))
			t.given[passage] = given
		}
		if slices.ContainsFunc(given, func(g token) bool {
			return g.kind == figure && equal(g.amount.written, m.amount.written) &&
				(m.amount.dimension == "" || g.amount.dimension == "" || g.amount.unit == m.amount.unit)
		}) {
			return true
		}
	}
	return false
}

// isPlain reports whether a text is ASCII without markup.
func isPlain(text string) bool {
	return !strings.ContainsAny(text, `<~\`) && !strings.Contains(text, "://") && html.UnescapeString(text) == text &&
		utf8.RuneCountInString(text) == len(text)
}

// passages cuts a plain text before each full stop that follows no digit. No figure spans such a cut.
func passages(text string) (found []string) {
	start := 0
	for i, isCut := 1, isPlain(text); isCut && i+1 < len(text); i++ {
		if text[i] == '.' && text[i+1] == ' ' && !unicode.IsDigit(rune(text[i-1])) {
			found, start = append(found, text[start:i]), i
		}
	}
	return append(found, text[start:])
}

// mayHold is false only if no figure of the text has the value.
func mayHold(text string, value float64) bool {
	if !isPlain(text) {
		return true
	}
	value = math.Abs(value)
	runes, afterNumber := []rune(strings.Map(fold, text)), false
	// reach counts the tokens within which a fraction could still be added to the value's whole part.
	reach := 0
	for i, end := 0, 0; i < len(runes); i = end {
		if end = i + 1; runes[i] == ' ' || runes[i] == '\'' {
			continue
		}
		var kind tokenKind
		kind, end = nextToken(runes, i, i > 0 && runes[i-1] > ' ' && runes[i-1] != '\'')
		tok := string(runes[i:end])
		n := float64(wordValue(tok))
		if kind == numeral {
			n = parseNumeral(tok)
		}
		switch {
		case kind == word && (n >= 20 || tok == "hundred" || tok == "thousand"),
			afterNumber && (kind == numeral || multiplier(tok) > 0 || tok == "m" || tok == "b"),
			kind == numeral && len(tok) > 4 && dottedThousands.MatchString(tok):
			return true // These make a figure of several tokens, or have two readings.
		case n >= 0 && equal(n, value), tok == "half", reach > 0 && (kind == numeral || n >= 0):
			return true
		case n == math.Floor(value):
			reach = 12
		default:
			reach--
		}
		afterNumber = kind == numeral || n >= 0
	}
	return false
}
