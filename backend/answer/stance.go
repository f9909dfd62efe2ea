package answer

import "strings"

// stance says whether the text asserts what stands in the tokens [from, to).
func stance(ts tokens, from, to int) Grade {
	switch {
	case isDoubtful(ts), ts.at(to) == "?":
		return Hedged
	case isDeniedBefore(ts, from), isDeniedAfter(ts, to):
		return Negated
	default:
		return Right
	}
}

func isDoubtful(ts tokens) bool {
	if ts.has("maybe", "perhaps", "possibly", "probably", "likely", "might", "either", "guess", "guessing",
		"unsure", "uncertain", "unknown", "unclear", "presumably", "alternatively") {
		return true
	}
	for i := range ts {
		if ts.is(i, "could", "may") && ts.is(i+1, "be", "cost", "also") ||
			isNegation(ts, i) && ts.is(i+1, "sure", "certain", "know", "tell", "idea") {
			return true
		}
	}
	return false
}

func isNegation(ts tokens, i int) bool {
	if i < 0 || i >= len(ts) || ts[i].kind == subject {
		return false
	}
	return strings.HasSuffix(ts[i].text, "n't") ||
		ts.is(i, "not", "no", "never", "neither", "nor", "cannot", "isnt", "doesnt", "except", "excluding", "wrong", "incorrect")
}

// isDeniedBefore looks back to the start of the clause, so that "none was under
// $20, so I took the one at $24.99" stands.
func isDeniedBefore(ts tokens, from int) bool {
	if ts.at(from-1) == "but" && ts.is(from-2, "anything", "all") || ts.at(from-1) == "than" && ts.is(from-2, "other", "rather") {
		return true
	}
	for i := from - 1; i >= 0; i-- {
		if isNegation(ts, i) {
			return true
		}
		if endsClause(ts, i) {
			return ts.at(i) == ":" && isNegation(ts, i-1)
		}
	}
	return false
}

// isDeniedAfter finds "… is not the price" and "… is wrong", but lets "… is not
// within your budget" stand.
func isDeniedAfter(ts tokens, to int) bool {
	i := to
	if ts.is(i, "is", "was") && isNegation(ts, i+1) {
		i++
	} else if !ts.is(i, "isn't", "wasn't") {
		return false
	}
	return !ts.is(i+1, "within", "under", "below", "in", "prime", "sponsored")
}

func endsClause(ts tokens, i int) bool {
	return ts[i].kind != subject && ts.is(i, ".", ",", ";", ":", "!", "?", "\n", "(", ")", "-", "—",
		"i", "so", "but", "and", "because", "therefore", "thus", "hence", "however", "although", "though")
}
