package answer

import (
	"math"
	"slices"
)

// maxAsides is how many figures in other units may follow an answer, as in
// "$24.99, with 4.5 stars from 310 reviews". More is a copy of the page.
const maxAsides = 2

func (k Key) quantity(value float64) quantity {
	return quantity{written: value, unit: unitOf(k.Unit)}
}

// reading sorts the numbers of an answer by what they are doing there.
type reading struct {
	answers                 []quantity
	rivals, working, asides int
	// asidesFirst counts the asides that come before the answer.
	asidesFirst int
}

func (k Key) judgeNumber(instruction string, ts tokens) Grade {
	for _, title := range k.Subjects {
		ts.maskTitle(title)
	}
	all := quantities(ts, k.Unit)
	r := k.read(ts, all, quantities(scan(instruction), k.Unit))
	switch {
	case len(r.answers) == 0 && r.rivals+r.working+r.asides == 0:
		return Missing
	case len(r.answers) == 0:
		return Wrong
	case r.rivals > 0, r.working > 0 && !explains(ts), r.asides > maxAsides, r.asides == maxAsides && r.asidesFirst > 0:
		return Several
	}
	for _, q := range r.answers {
		if isRangeEnd(ts, all, q) || isBounded(ts, all, q) {
			return Hedged
		}
		if grade := stance(ts, q.from, q.to); grade != Right {
			return grade
		}
	}
	return Right
}

func (k Key) read(ts tokens, all, given []quantity) reading {
	var r reading
	want := k.quantity(k.Value)
	for _, q := range all {
		if k.EitherSign {
			q.written = math.Abs(q.written)
		}
		restated := slices.ContainsFunc(given, func(g quantity) bool {
			return q.restates(g) || g.dimension == "" && equal(q.written, g.written)
		})
		switch {
		case restated:
		case !q.fits(want), len(r.answers)+r.rivals > 0 && isFormerPrice(ts, q) && !q.restates(want):
			r.asides++
			if len(r.answers) == 0 {
				r.asidesFirst++
			}
		case q.restates(want):
			r.answers = append(r.answers, q)
		case slices.ContainsFunc(k.Working, func(w float64) bool { return q.restates(k.quantity(w)) }):
			r.working++
		default:
			r.rivals++
		}
	}
	return r
}

// explains tells working that is shown from a bare list of numbers.
func explains(ts tokens) bool {
	return ts.has("=", "so", "than", "by", "difference", "differ", "gap", "more", "less", "fewer", "extra",
		"cheaper", "pricier", "higher", "lower", "longer", "shorter", "heavier", "lighter", "larger", "smaller",
		"save", "saves", "total", "together", "combined", "sum", "over", "above", "exceeds", "cheapest")
}

// isFormerPrice recognises the second half of "$24.99, down from $29.99".
func isFormerPrice(ts tokens, q quantity) bool {
	i := q.from - 1
	for ts.is(i, ":", "price", "of", "at", "is") {
		i--
	}
	return q.dimension == Dollars && (ts.is(i, "was", "list", "originally", "original", "regular", "regularly", "usually") ||
		ts.at(i) == "from" && ts.is(i-1, "down", "reduced", "discounted"))
}

// isRangeEnd finds "20-25" and "between 20 and 25", where the other end would
// pass unseen as working or as one of the instruction's numbers.
func isRangeEnd(ts tokens, all []quantity, q quantity) bool {
	for i := 1; i < len(all); i++ {
		low, high := all[i-1], all[i]
		if low.from != q.from && high.from != q.from || high.from != low.to+1 || !low.fits(high) && !high.fits(low) {
			continue
		}
		if ts.is(low.to, "-", "to", "through", "~", "/") || ts.at(low.to) == "and" && ts.at(low.from-1) == "between" {
			return true
		}
	}
	return false
}

// isBounded finds "under 25", "at least 25", "25+" and "25 or so".
func isBounded(ts tokens, all []quantity, q quantity) bool {
	before := q.from - 1
	switch {
	case ts.is(before, "under", "over", "below", "above", "than", "within", "nearly", "almost", "<", "≤", "≥", "or"),
		ts.at(before) == ">" && !ts.is(before-1, "", "\n", "-", "=") && ts.at(before-2) != "<",
		ts.at(before) == "=" && ts.is(before-1, "<", ">", "!"),
		ts.is(before, "least", "most") && ts.at(before-1) == "at",
		// Battery life is always quoted as "up to 30 hours".
		ts.at(before) == "to" && ts.at(before-1) == "up" && q.dimension != "s",
		ts.is(q.to, "+", "ish") && ts[q.to].glued, ts.at(q.to) == "±",
		ts.at(q.to) == "and" && ts.is(q.to+1, "up", "above", "under", "below") && !startsQuantity(all, q.to+2):
		return true
	}
	after := q.to
	if ts.is(after, ",", "(") {
		after++
	}
	// "$5.50, or 18% less" restates the answer; any other "or" offers a second one.
	return ts.at(after) == "or" && !slices.ContainsFunc(all, func(next quantity) bool {
		return (next.from == after+1 || next.from == after+2) && next.dimension != "" && (!next.fits(q) || next.restates(q))
	})
}

func startsQuantity(all []quantity, i int) bool {
	return slices.ContainsFunc(all, func(q quantity) bool { return q.from == i })
}
