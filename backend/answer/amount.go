package answer

import (
	"math"
	"strings"
)

// amount is a number with its multiplier applied, and its unit.
type amount struct {
	written float64
	unit
}

// in converts to a unit of the same dimension. A bare number is taken to be in it already.
func (a amount) in(u unit) float64 {
	if a.dimension == "" {
		return a.written
	}
	return a.written * a.size / u.size
}

func equal(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

func isWhole(value float64) bool { return value == math.Trunc(value) }

// withFigures makes one token of each number, with its sign, multiplier and unit.
func withFigures(ts tokens, asked unit) tokens {
	found := make(tokens, 0, len(ts))
	for i, taken := 0, 0; i < len(ts); i++ {
		r := amountReader{tokens: ts, asked: asked, floor: taken, from: i}
		if !r.read() {
			found = append(found, ts[i])
			continue
		}
		found = found[:len(found)-(i-r.from)]
		i, taken = r.to-1, r.to
		last := len(found) - 1
		if found.is(last, "and ,") {
			last--
		}
		if found.isKind(last, figure) && found[last].amount.goesOnWith(r.amount) {
			whole := &found[last].amount
			whole.written, found = whole.written+r.in(whole.unit), found[:last+1]
			continue
		}
		if last == len(found)-1 && found.isKind(last, figure) && found[last].amount.goesOnWithCents(r.amount) {
			found[last].amount.written += r.written / 100
			continue
		}
		found = append(found, token{text: figureMark, kind: figure, glued: ts[r.from].glued, amount: r.amount})
	}
	return found
}

// goesOnWith recognises "24 dollars and 99 cents" and "3 years, 6 months".
func (a amount) goesOnWith(part amount) bool {
	return a.dimension != "" && a.convertsTo(part.unit) && part.size < a.size && isWhole(a.written) && part.in(a.unit) < 1
}

// goesOnWithCents recognises "24 dollars 99".
func (a amount) goesOnWithCents(part amount) bool {
	return a.unit == unit{Dollars, 1} && isWhole(a.written) && part.dimension == "" && isWhole(part.written) && part.written >= 10 && part.written < 100
}

// amountReader reads the amount in the tokens [from, to), which begin no earlier than floor.
type amountReader struct {
	tokens tokens
	asked  unit
	amount
	floor, from, to int
}

func (r *amountReader) read() bool {
	ts, start := r.tokens, r.from
	switch ts[start].kind {
	case numeral:
		if ts.is(start+1, "st nd rd th") && ts[start+1].glued || ts.at(start-1) == "№" {
			return false
		}
		r.readNumeral()
	case word:
		if r.written, r.to = parseWords(ts, start); r.to == start || ts.is(start-1, "the these those which that this each any no") {
			return false
		}
	default:
		return false
	}
	r.readHalf()
	r.readMultiplier()
	r.readPrefix()
	r.readSuffix()
	// "1.299" has thousands where only whole numbers can be meant.
	if digits := ts[start].text; dottedThousands.MatchString(digits) && (r.dimension == "" || r.unit == r.asked) && r.asked.dimension != Stars {
		r.written = parseNumeral(strings.ReplaceAll(digits, ".", ""))
	}
	if ts[start].kind == numeral || r.dimension != "" {
		return true
	}
	// A number in words is mostly a pronoun: "the cheapest one", "two of them".
	return !ts.isKind(r.to, word) && !ts.isKind(r.to, product) && (r.written > 1 || start == 0 || ts.is(start-1, ": only just is by exactly or")) || r.written > 2 && ts.at(r.to) != "of"
}

var (
	dottedThousands = pattern(`^[1-9]\d{0,2}(\.\d{3})+$`)
	spacedThousands = pattern(`^[1-9]\d? \d{3}([.,]\d\d)?$`)
)

func (r *amountReader) readNumeral() {
	ts := r.tokens
	digits := ts[r.from].text
	if r.to = r.from + 1; spacedThousands.MatchString(digits + " " + ts.at(r.to)) {
		digits, r.to = digits+ts[r.to].text, r.to+1
	}
	r.written = parseNumeral(digits)
}

func (r *amountReader) readHalf() {
	if ts := r.tokens; ts.at(r.to) == "and" && ts.at(r.to+1) == "a" && ts.at(r.to+2) == "half" {
		r.written, r.to = r.written+0.5, r.to+3
	}
}

func (r *amountReader) readMultiplier() {
	ts := r.tokens
	name := ts.at(r.to)
	// "$68M" is millions, and "68m" is metres.
	if ts.is(r.to, "m b") && ts.at(r.from-1) == "$" {
		name += "n"
	}
	if factor := multiplier(name); factor > 0 {
		r.written, r.to = r.written*factor, r.to+1
	}
}

var multipliers = map[string]float64{
	"dozen": 12, "hundred": 100, "k": 1e3, "thousand": 1e3, "grand": 1e3, "万": 1e4, "lakh": 1e5,
	"mn": 1e6, "mil": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9, "trillion": 1e12,
}

// multiplier returns 0 for a word that is none.
func multiplier(word string) float64 { return multipliers[strings.TrimSuffix(word, "s")] }

// readPrefix takes in a currency or a star, and a minus sign.
func (r *amountReader) readPrefix() {
	ts := r.tokens
	if r.from > r.floor && ts.is(r.from-1, "$ usd € £ ¥ ₹ eur gbp cad aud ★") {
		r.from--
		r.unit = spellings[ts[r.from].text]
		if ts[r.from].glued && ts.is(r.from-1, "c ca a au nz hk r mx") {
			r.unit = unit{foreign, 1}
		}
		if r.from > r.floor && ts.is(r.from-1, "us usd") {
			r.from--
		}
	}
	if r.from > r.floor+1 || r.from == 1 {
		if ts.at(r.from-1) == "-" && ts[r.from].glued && !ts[r.from-1].glued {
			r.written, r.from = -r.written, r.from-1
		}
	}
}

// readSuffix takes in a rating's scale and a unit: "4.5 out of 5 stars", "12 customer reviews".
func (r *amountReader) readSuffix() {
	ts := r.tokens
	r.readScale()
	next := r.to
	if ts.is(next, "customer user verified full") || ts.at(next) == "-" && ts[next].glued {
		next++
	}
	u, length := unitAt(ts, next, r.asked)
	// In "24.99 $30" and "310 ★ 4.5" the sign belongs to the next number.
	leads := ts.is(next, "$ ★") && ts.isKind(next+1, numeral) && (ts[next+1].glued || !ts[next].glued)
	if length == 0 || leads || r.dimension != "" && u.dimension != r.dimension && u.dimension != foreign || ts.at(next) == "×" && r.dimension != "" {
		return
	}
	r.unit, r.to = u, next+length
	r.readScale()
}

var scale = pattern(`^(/|of|out of( a possible| a maximum of)?) (5|5\.0|five|10|ten|100)( |$)`)

func (r *amountReader) readScale() {
	if r.dimension != "" && r.dimension != Stars || r.written > 5 {
		return
	}
	if found := scale.FindStringSubmatch(r.tokens[r.to:min(len(r.tokens), r.to+6)].String()); found != nil {
		r.unit, r.to = unit{Stars, 1}, r.to+len(strings.Fields(found[0]))
		if !among(found[3], "5 5.0 five") {
			r.unit = unit{foreign, 1}
		}
	}
}
