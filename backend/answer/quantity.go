package answer

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// quantity is a number with its unit, over the tokens [from, to).
type quantity struct {
	written float64
	unit
	from, to int
}

// unit is a dimension, and a size within it. The zero unit is a bare number.
type unit struct {
	dimension string
	size      float64
}

// fits reports whether q could be an answer in want's unit.
func (q quantity) fits(want quantity) bool {
	return q.dimension == "" || q.dimension == want.dimension
}

// restates reports whether q says what want says, in any unit of that dimension.
func (q quantity) restates(want quantity) bool {
	if q.dimension == "" {
		return equal(q.written, want.written)
	}
	return q.dimension == want.dimension && equal(q.written*q.size, want.written*want.size)
}

func equal(a, b float64) bool { return math.Abs(a-b) < 1e-7 }

// quantities finds every number outside masked titles. asked is the unit of the
// question, which is recognised even when the judge has no table for it.
func quantities(ts tokens, asked string) []quantity {
	var found []quantity
	askedWords := spell(asked)
	for i := 0; i < len(ts); i++ {
		q, ok := readQuantity(ts, i, askedWords)
		if !ok {
			continue
		}
		i = q.to - 1
		if last := len(found) - 1; last >= 0 && isCentsOf(ts, found[last], q) {
			found[last].written += q.written / 100
			found[last].to = q.to
			continue
		}
		found = append(found, q)
	}
	return found
}

// isCentsOf recognises the second half of "24 dollars and 99 cents".
func isCentsOf(ts tokens, whole, part quantity) bool {
	joined := part.from == whole.to || part.from == whole.to+1 && ts.is(whole.to, "and", ",")
	return joined && whole.unit == unit{Dollars, 1} && part.unit == unit{Dollars, 0.01} &&
		whole.written == math.Trunc(whole.written) && part.written < 100
}

func readQuantity(ts tokens, i int, asked []string) (quantity, bool) {
	q := quantity{from: i}
	switch ts[i].kind {
	case numeral:
		if ts.is(i+1, "st", "nd", "rd", "th") && ts[i+1].glued || ts.at(i-1) == "#" && ts[i].glued {
			return q, false
		}
		q.written, q.to = parseNumeral(ts[i].text), i+1
		if ts.at(q.to) == "k" && ts[q.to].glued && !slices.Equal(asked, []string{"k"}) {
			q.written, q.to = q.written*1000, q.to+1
		}
	case word:
		if q.written, q.to = parseWords(ts, i); q.to == i {
			return q, false
		}
	default:
		return q, false
	}
	if ts.at(q.to) == "and" && ts.at(q.to+1) == "a" && ts.at(q.to+2) == "half" {
		q.written, q.to = q.written+0.5, q.to+3
	}
	q.readPrefix(ts)
	q.readSuffix(ts, asked)
	if q.dimension == "" && isRatingLabel(ts, q.from) {
		q.unit = unit{Stars, 1}
	}
	return q, !isPronoun(ts, q)
}

// readPrefix takes in a currency and a minus sign.
func (q *quantity) readPrefix(ts tokens) {
	if ts.is(q.from-1, "$", "usd", "€", "£", "¥", "₹", "eur", "gbp", "★", "⭐") {
		q.from--
		q.unit = knownUnit(ts.at(q.from))
	}
	if ts.at(q.from-1) == "-" && ts[q.from].glued && !ts[q.from-1].glued {
		q.written, q.from = -q.written, q.from-1
	}
}

// readSuffix takes in a rating's scale and a unit: "4.5 out of 5 stars", "12 more reviews".
func (q *quantity) readSuffix(ts tokens, asked []string) {
	q.readScale(ts)
	next := q.to
	if ts.is(next, "more", "fewer", "extra", "customer", "us") || ts.at(next) == "-" && ts[next].glued {
		next++
	}
	u, length := unitAt(ts, next, asked)
	// In "24.99 $30" the sign belongs to the next number.
	leads := ts.at(next) == "$" && next+1 < len(ts) && ts[next+1].kind == numeral && ts[next+1].glued
	if length > 0 && !leads && (q.dimension == "" || q.dimension == u.dimension) {
		q.unit, q.to = u, next+length
		q.readScale(ts)
	}
}

func (q *quantity) readScale(ts tokens) {
	scale := q.to + 1
	switch {
	case q.dimension != "" && q.dimension != Stars:
		return
	case ts.at(q.to) == "out" && ts.at(q.to+1) == "of":
		scale++
	case !ts.is(q.to, "/", "of"):
		return
	}
	if ts.is(scale, "5", "5.0", "five") {
		q.unit, q.to = unit{Stars, 1}, scale+1
	}
}

func isRatingLabel(ts tokens, i int) bool {
	if ts.is(i-1, "of", "is", ":", "at") {
		i--
	}
	return ts.is(i-1, "rated", "rating")
}

// isPronoun tells "the cheapest one" from "only one".
func isPronoun(ts tokens, q quantity) bool {
	if ts.at(q.from) != "one" || q.to != q.from+1 {
		return false
	}
	ends := q.to == len(ts) || ts[q.to].kind == mark
	return !ends || !ts.is(q.from-1, "", ":", "only", "just", "is", "by", "exactly")
}

var (
	plainNumeral    = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$`)
	europeanNumeral = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(\.\d{3})+),\d{1,2}$`)
)

// parseNumeral returns NaN, which equals nothing, for digits that are no one number.
func parseNumeral(text string) float64 {
	switch {
	case plainNumeral.MatchString(text):
		text = strings.ReplaceAll(text, ",", "")
	case europeanNumeral.MatchString(text):
		text = strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

// parseWords reads a number in words, and returns the index after it: start if there is none.
func parseWords(ts tokens, start int) (value float64, end int) {
	thousands, group := 0, 0
	room := 100 // the next word must be worth less, so "four five" is two numbers
	end = start
	for i := start; i < len(ts); i++ {
		text := ts[i].text
		n := wordValue(text)
		switch {
		case n >= 0 && n < room && (n > 0 || i == start):
			group, room = group+n, 0
			if n >= 20 {
				room = 10
			}
		case text == "hundred" && group < 100 && (group > 0 || i == start):
			group, room = max(group, 1)*100, 100
		case text == "thousand" && thousands == 0:
			thousands, group, room = max(group, 1)*1000, 0, 100
		case i == end && i > start && (text == "-" && ts[i].glued || text == "and" && room == 100):
			continue
		default:
			return withDecimals(ts, float64(thousands+group), start, end)
		}
		end = i + 1
	}
	return float64(thousands + group), end
}

func withDecimals(ts tokens, value float64, start, end int) (float64, int) {
	if end == start || ts.at(end) != "point" {
		return value, end
	}
	for i, place := end+1, 0.1; ; i, place = i+1, place/10 {
		digit := wordValue(ts.at(i))
		if digit < 0 || digit > 9 {
			return value, end
		}
		value, end = value+float64(digit)*place, i+1
	}
}

// wordValue returns -1 for a word that is no number below 100.
func wordValue(text string) int {
	if tens := slices.Index([]string{"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}, text); tens >= 0 {
		return 20 + 10*tens
	}
	return slices.Index([]string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}, text)
}
