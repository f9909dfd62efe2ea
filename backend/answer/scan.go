package answer

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	iso "golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"
)

type tokenKind uint8

const (
	word    tokenKind = iota
	numeral           // digits, with any inner commas and points
	mark              // one other character, or a line break
	product           // a title or a part of one, whose text is productMark
	figure            // a number with its unit, whose text is figureMark
)

// Patterns see a product and a figure as these, which scan never leaves in a text.
const (
	productMark = "@"
	figureMark  = "#"
)

type token struct {
	text string
	kind tokenKind
	// glued means that no space came before it.
	glued  bool
	title  title
	amount amount
}

type tokens []token

// at returns a token's text, or "" past either end.
func (ts tokens) at(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].text
}

// is reports whether a token is one of the texts, which spaces part.
func (ts tokens) is(i int, texts string) bool { return among(ts.at(i), texts) }

func (ts tokens) isKind(i int, kind tokenKind) bool {
	return i >= 0 && i < len(ts) && ts[i].kind == kind
}

func (ts tokens) count(kind tokenKind) (n int) {
	for _, t := range ts {
		if t.kind == kind {
			n++
		}
	}
	return n
}

// String returns the text that patterns are matched against: one space between tokens.
func (ts tokens) String() string {
	texts := make([]string, len(ts))
	for i, t := range ts {
		texts[i] = t.text
	}
	return strings.Join(texts, " ")
}

func among(text, texts string) bool {
	for candidate := range strings.SplitSeq(texts, " ") {
		if candidate == text {
			return true
		}
	}
	return false
}

// pattern compiles a regular expression, which may be broken into lines after a bar or a bracket.
func pattern(expression string) *regexp.Regexp {
	return regexp.MustCompile(strings.NewReplacer("\n", "", "\t", "").Replace(expression))
}

// fold maps typography to plain text, and drops Markdown, quotes and invisible marks.
func fold(r rune) rune {
	if r >= 'a' && r <= 'z' || r == ' ' {
		return r
	}
	switch r {
	case '*', '`', '\\':
		return -1
	case '_', '{', '}', '"', '“', '”', '„', '«', '»', '「', '」', '@':
		return ' '
	case '#':
		return '№'
	case '‘', '’', 'ʼ', '′':
		return '\''
	case '‐', '‑', '‒', '–', '−':
		return '-'
	case '。', '।', '٫':
		return '.'
	case '、', '،', '٬':
		return ','
	case '⭐', '🌟', '☆':
		return '★'
	}
	switch {
	case r <= unicode.MaxASCII:
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	case unicode.IsDigit(r):
		// Every script has its digits in runs of ten.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return unicode.ToLower(r)
}

var (
	markup      = pattern(`(?i:<(s|del|strike)>[^<]*</(s|del|strike)>)|</?[a-zA-Z_]+( [a-z-]+="[^"<>]*")*>|\\(text[a-z]*|math[a-z]+|left|right|[()\[\],;!])|~~[^~]*~~|https?://\S+|(?m:^\s*(>|#+) )`)
	contraction = pattern(`n't\b|'s\b|'re\b|'ve\b|'m\b|'ll\b|'d\b`)
	// currencyCode finds three capitals beside a number.
	currencyCode = pattern(`\b[A-Z]{3} ?\$?\d|\d ?[A-Z]{3}\b`)
	abbreviation = pattern(`\b(vs|approx|ca|qty|incl|excl|avg|i\.e|e\.g)\.`)
)

var (
	// Compatibility folding would glue the 1 of "1⁄2" to the digit before it.
	fractions  = strings.NewReplacer("½", ".5", "{,}", ",")
	spelledOut = strings.NewReplacer("can't", "can not", "cannot", "can not", "won't", "will not", "it's", "it is", "that's", "that is",
		"there's", "there is", "->", "→", "=>", "→", "!=", " not ", "≠", " not ", "<=", "≤", ">=", "≥")
)

// normalize leaves one spelling of each thing: "can't" and "cannot" are "can not". The
// patterns are slow, so each is tried only on a text that has a character which it needs.
func normalize(text string) string {
	if text = fractions.Replace(text); strings.ContainsAny(text, `<\~/>#`) {
		text = markup.ReplaceAllString(text, " ")
	}
	if text = norm.NFKC.String(html.UnescapeString(text)); hasThreeCapitals(text) {
		text = currencyCode.ReplaceAllStringFunc(text, withForeignMark)
	}
	if text = spelledOut.Replace(strings.Map(fold, text)); strings.Contains(text, "'") {
		text = contraction.ReplaceAllStringFunc(text, func(ending string) string {
			return map[string]string{"n't": " not", "'re": " are", "'ve": " have", "'m": " am"}[ending]
		})
	}
	if strings.LastIndexByte(text, '.') > 0 {
		text = abbreviation.ReplaceAllString(text, "$1 ")
	}
	return text
}

func hasThreeCapitals(text string) bool {
	run := 0
	for i := 0; i < len(text) && run < 3; i++ {
		if run++; text[i] < 'A' || text[i] > 'Z' {
			run = 0
		}
	}
	return run == 3
}

// withForeignMark writes every currency but the US dollar as the euro, which is known to be foreign.
func withForeignMark(text string) string {
	code := strings.Trim(text, " $0123456789")
	if unit, err := iso.ParseISO(code); err != nil || unit == iso.USD {
		return text
	}
	return strings.NewReplacer(code, " € ", "$", "").Replace(text)
}

func scan(text string) tokens {
	runes := []rune(normalize(text))
	ts := make(tokens, 0, len(runes)/4+1)
	glued := false
	for i := 0; i < len(runes); {
		if r := runes[i]; r == '\'' || unicode.IsSpace(r) && r != '\n' {
			i, glued = i+1, false
			continue
		}
		kind, end := nextToken(runes, i, glued)
		ts = append(ts, token{text: string(runes[i:end]), kind: kind, glued: glued})
		i, glued = end, runes[i] != '\n'
	}
	return withoutNumbering(ts)
}

func nextToken(runes []rune, start int, glued bool) (tokenKind, int) {
	digit := func(i int) bool { return i < len(runes) && runes[i] >= '0' && runes[i] <= '9' }
	// Scripts that use no spaces run straight into a title or a figure.
	sameScript := func(i int) bool {
		if i < len(runes) && max(runes[i], runes[start]) <= unicode.MaxASCII {
			return unicode.IsLetter(runes[i])
		}
		return i < len(runes) && unicode.In(runes[i], unicode.L, unicode.M) && isLatin(runes[i]) == isLatin(runes[start])
	}
	end := start + 1
	switch {
	case digit(start), runes[start] == '.' && digit(end) && (!glued || runes[start-1] == '$'):
		for digit(end) || digit(end+1) && (runes[end] == '.' || runes[end] == ',') {
			end++
		}
		return numeral, end
	case unicode.IsLetter(runes[start]):
		for sameScript(end) || digit(end) && isLatin(runes[start]) && !among(string(runes[start:end]), "usd x") {
			end++
		}
		return word, end
	default:
		return mark, end
	}
}

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

// withoutNumbering drops the "1." and "2)" that begin the items of a list.
func withoutNumbering(ts tokens) tokens {
	next := 1
	for i := 0; i+2 < len(ts); i++ {
		begins := i == 0 || ts.is(i-1, "\n . : ;")
		if begins && ts.is(i, "1 "+strconv.Itoa(next)) && ts.is(i+1, ". )") && ts.at(i+2) != "\n" {
			next = int(parseNumeral(ts[i].text)) + 1
			ts = slices.Delete(ts, i, i+2)
		}
	}
	return ts
}
