package answer

import (
	"math"
	"slices"
	"strings"
)

func (q Question) readFigure(t *text) Reading {
	all := q.candidates(t)
	stated := q.withoutConversions(strongest(all))
	var working []candidate
	if q.Form != Figure {
		stated, working = q.splitWorking(t, stated)
	}
	switch values := distinct(stated); {
	case len(values) == 0:
		return q.withoutAnswer(t, slices.ContainsFunc(all, func(c candidate) bool { return c.role != unrelated || c.amount.dimension != "" }))
	case len(values) > 1, !q.supports(working, values[0]), q.Form == Figure && q.mayBeARemark(stated[0], all):
		return q.refuse(givesSeveral)
	case stated[0].amount.dimension != "" && !stated[0].amount.convertsTo(unitOf(q.Asked.Unit)):
		return q.refuse(givesNone)
	default:
		return q.asserting(t, mentionsOf(stated), Reading{Value: values[0], larger: q.larger(stated)})
	}
}

func strongest(all []candidate) []candidate {
	if found := withRole(all, asserted); len(found) > 0 {
		return found
	}
	return withRole(all, faint)
}

func distinct(all []candidate) (values []float64) {
	for _, c := range all {
		if !slices.ContainsFunc(values, func(value float64) bool { return equal(value, c.value) }) {
			values = append(values, c.value)
		}
	}
	return values
}

func mentionsOf(all []candidate) []mention {
	mentions := make([]mention, len(all))
	for i, c := range all {
		mentions[i] = c.mention
	}
	return mentions
}

// withoutConversions drops the rounded half of "124 cm (about 4 feet)".
func (q Question) withoutConversions(all []candidate) []candidate {
	asked := unitOf(q.Asked.Unit)
	// A figure in the asked unit is the most exact, and then one that converts to it.
	exactness := func(c candidate) int {
		switch {
		case c.amount.dimension == "" || c.amount.unit == asked:
			return 2
		case c.amount.convertsTo(asked):
			return 1
		default:
			return 0
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		return slices.ContainsFunc(all, func(other candidate) bool {
			off, size := math.Abs(c.value-other.value), amount{1, c.amount.unit}.in(asked)
			rounded := isWhole(c.amount.written) && off < size || equal(math.Round(other.value/size*10)/10, c.amount.written) || off <= 0.02*other.value
			return exactness(other) > exactness(c) && rounded
		})
	})
}

const operator = `(-|\+|minus|plus|vs|versus|and|to|from|against|compared (to|with)|less|/)`

var (
	operatorAhead  = pattern(`^` + operator + ` #`)
	operatorBehind = pattern(`# ` + operator + `$`)
	forProduct     = pattern(`^for (the )?@( ?[.,]|$)`)
	equals         = pattern(`(=|→|≈|\b(equals|answer|result|boxed|gives|leaves|makes|making|(comes?|works?|adds?) (up |out )?to))( is| :| of| a| about)*$`)
	differenceLead = pattern(`\b(difference|differ|differs|gap|apart|delta|spread|margin|separated|save|saves|saving)\b|\b(extra|additional)$|\bby( about| exactly| just| only| approximately| roughly| around)?$`)
	differenceTail = pattern(`^(\w+ )?(` + strings.ReplaceAll(comparatives, " ", "|") + `|apart|difference|gap|separates?|ahead|behind|above|below|between them|in the @ favou?r)\b`)
	sumLead        = pattern(`\b(total|totals|totaling|totalling|sum|combined|together|altogether|both|in all)\b`)
	sumTail        = pattern(`^(\w+ ){0,2}(total|combined|together|altogether|in all|for both|between them)\b`)
)

// splitWorking parts the result of a difference or a sum from the figures that it was worked out from.
func (q Question) splitWorking(t *text, all []candidate) (results, working []candidate) {
	var plain []candidate
	for _, c := range all {
		isDifference := differenceLead.MatchString(c.lead) || differenceTail.MatchString(c.after)
		isSum := sumLead.MatchString(c.lead) || sumTail.MatchString(c.after)
		paired := operatorAhead.MatchString(t.ahead(c.mention)) || operatorBehind.MatchString(t.behind(c.mention))
		switch {
		case equals.MatchString(c.lead) && !paired && c.clause.tokens.count(product) != 1:
			results = append(results, c)
		case paired, strings.HasSuffix(c.lead, productMark+" at"), forProduct.MatchString(c.after):
			working = append(working, c)
		case q.Form == Difference && isDifference, q.Form == Sum && isSum:
			results = append(results, c)
		case isOfOneProduct(c), q.Form == Sum && isDifference, q.Form == Difference && isSum && !strings.Contains(c.lead, "both"), c.clause.outer != nil && len(all) > 1:
			working = append(working, c)
		default:
			plain = append(plain, c)
		}
	}
	if len(results) == 0 {
		return plain, working
	}
	return results, append(working, plain...)
}

var oneOfTwo = pattern(`\b(one|other|first|second|former|latter)\b`)

func isOfOneProduct(c candidate) bool {
	about := c.clause
	if about.outer != nil && about.tokens.count(product) == 0 {
		return about.outer.tokens.count(product) > 0
	}
	return about.tokens.count(product) == 1 && c.lead == c.before || strings.Contains(c.lead, productMark) && about.tokens.count(figure) > 1 || oneOfTwo.MatchString(c.lead)
}

// supports reports whether the other figures are the working of a result. Any
// that are not would be further answers.
func (q Question) supports(working []candidate, result float64) bool {
	others := slices.DeleteFunc(slices.Clone(working), func(c candidate) bool { return equal(c.value, result) })
	switch values := distinct(others); {
	case len(values) < 2:
		return !slices.ContainsFunc(others, func(c candidate) bool { return !isOfOneProduct(c) }) && (len(others) == len(working) || len(others) == 0)
	case len(values) > 2:
		return false
	case q.Form == Sum:
		return equal(values[0]+values[1], result)
	default:
		return equal(math.Abs(values[0]-values[1]), result)
	}
}

var (
	comparedAfter  = pattern(`^(\w+)(?: expensive| reviews| units| in stock| units in stock)?(?: than\b| ?[.!]?$)`)
	comparedBefore = pattern(`@ (?:is|are|costs?|weighs?|is rated) (\w+)(?: expensive)?(?: than (?:the )?@)? by$`)
	// comparedSubject is a clause that begins with the product which it compares.
	comparedSubject = pattern(`^(\W+ |so |and )*(the )?@( \w+)? (is|are|costs?|has|have|weighs?|holds?|lasts?)\b`)
)

// larger returns the subject that the text says has more, or "" if it does not plainly say.
func (q Question) larger(results []candidate) string {
	if q.Form != Difference || len(q.Subjects) != 2 {
		return ""
	}
	for _, c := range results {
		if !comparedSubject.MatchString(c.before) {
			continue
		}
		first := slices.IndexFunc(c.clause.tokens, func(t token) bool { return t.kind == product })
		i := slices.Index(q.Subjects, q.subjectNamed(c.clause.tokens[first].title))
		found := comparedBefore.FindStringSubmatch(c.before)
		if found == nil && strings.Count(c.before, productMark) == 1 {
			found = comparedAfter.FindStringSubmatch(c.after)
		}
		switch {
		case found == nil || i < 0:
		case among(found[1], greater):
			return q.Subjects[i]
		case among(found[1], lesser):
			return q.Subjects[1-i]
		}
	}
	return ""
}
