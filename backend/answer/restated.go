package answer

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// restates reports whether the instruction has a figure of the text.
func (q Question) restates(t *text, m mention) bool {
	if t.given == nil {
		if !mayHold(q.Instruction, m.amount.written) {
			return false
		}
		t.given = withFigures(q.withProducts(scan(q.Instruction)), unitOf(q.Asked.Unit))
	}
	return slices.ContainsFunc(t.given, func(g token) bool {
		return g.kind == figure && equal(g.amount.written, m.amount.written) &&
			(m.amount.dimension == "" || g.amount.dimension == "" || g.amount.unit == m.amount.unit)
	})
}

// mayHold is false only if no figure of the text has the value. It is there for speed: to read
// an instruction takes longer than all the rest of a verdict, and few hold the answer.
func mayHold(text string, value float64) bool {
	if strings.ContainsAny(text, `<~\&`) || strings.Contains(text, "://") || utf8.RuneCountInString(text) != len(text) {
		return true
	}
	value = math.Abs(value)
	runes, afterNumber := []rune(strings.Map(fold, text)), false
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
		case n >= 0 && (equal(n, value) || isWhole(n) && n < value && value < n+1), afterNumber && tok == "and" && hasHalf(runes[end:]):
			return true
		}
		afterNumber = kind == numeral || n >= 0
	}
	return false
}

func hasHalf(rest []rune) bool { return strings.Contains(string(rest), "half") }
