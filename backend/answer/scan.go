package answer

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type tokenKind uint8

const (
	word    tokenKind = iota // begins with a letter, and may hold digits: "x200"
	numeral                  // digits, with any inner commas and points
	mark                     // one other character, or a line break
	subject                  // part of a title that was masked
)

type token struct {
	text string
	kind tokenKind
	// glued means that no space came before it.
	glued bool
}

type tokens []token

// at returns a token's text, or "" past either end.
func (ts tokens) at(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].text
}

func (ts tokens) is(i int, texts ...string) bool { return slices.Contains(texts, ts.at(i)) }

func (ts tokens) has(texts ...string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.kind != subject && slices.Contains(texts, t.text) })
}

// fold maps typography to plain text, and drops Markdown, LaTeX and invisible marks.
func fold(r rune) rune {
	switch r {
	case '*', '`', '\\':
		return -1
	case '_', '{', '}':
		return ' '
	case '‘', '’', 'ʼ', '′':
		return '\''
	case '“', '”', '„', '«', '»':
		return '"'
	case '‐', '‑', '‒', '–', '−':
		return '-'
	}
	if r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Mn) {
		return -1
	}
	return unicode.ToLower(r)
}

func scan(text string) tokens {
	// Compatibility folding would glue the 1 of "1⁄2" to the digit before it.
	text = strings.ReplaceAll(text, "½", ".5")
	runes := []rune(strings.Map(fold, norm.NFKD.String(text)))
	ts := make(tokens, 0, len(runes)/4+1)
	glued := false
	for i := 0; i < len(runes); {
		if unicode.IsSpace(runes[i]) && runes[i] != '\n' {
			i, glued = i+1, false
			continue
		}
		kind, end := nextToken(runes, i, glued)
		piece := string(runes[i:end])
		if kind == word {
			piece = strings.TrimSuffix(piece, "'s")
		}
		ts = append(ts, token{piece, kind, glued})
		i, glued = end, runes[i] != '\n'
	}
	return ts
}

func nextToken(runes []rune, start int, glued bool) (tokenKind, int) {
	digit := func(i int) bool { return i < len(runes) && runes[i] >= '0' && runes[i] <= '9' }
	letter := func(i int) bool { return i < len(runes) && unicode.IsLetter(runes[i]) }
	end := start + 1
	switch {
	case digit(start), runes[start] == '.' && digit(end) && (!glued || runes[start-1] == '$'):
		for digit(end) || digit(end+1) && (runes[end] == '.' || runes[end] == ',') {
			end++
		}
		return numeral, end
	case letter(start):
		for letter(end) || digit(end) || letter(end+1) && runes[end] == '\'' {
			end++
		}
		return word, end
	default:
		return mark, end
	}
}

// spelling reduces tokens to their words and numerals, each with its place in ts,
// so that a title matches however it is punctuated.
func spelling(ts tokens) (texts []string, places []int) {
	texts, places = make([]string, 0, len(ts)), make([]int, 0, len(ts))
	for i, t := range ts {
		switch {
		case t.text == "&":
			texts, places = append(texts, "and"), append(places, i)
		case t.kind != mark:
			texts, places = append(texts, t.text), append(places, i)
		}
	}
	return texts, places
}

func spell(title string) []string {
	texts, _ := spelling(scan(title))
	return texts
}

// shared counts the words with which a and b both begin.
func shared(a, b []string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// maskTitle marks every run of two or more of a title's words.
func (ts tokens) maskTitle(title string) {
	words := spell(title)
	texts, places := spelling(ts)
	for i := range texts {
		for from := range words {
			if n := shared(texts[i:], words[from:]); n >= 2 {
				ts.mask(places[i], places[i+n-1]+1)
			}
		}
	}
}

func (ts tokens) mask(from, to int) {
	for i := from; i < to; i++ {
		ts[i].kind = subject
	}
}
