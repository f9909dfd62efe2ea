package answer

import "slices"

// isFunctionWord reports whether a word after a number leaves it a bare number,
// where any other word says what it counts.
func isFunctionWord(text string) bool {
	return among(text, conjunctions+" a an the is are was were has have had be would will i it its they this that each in on at of for to from by with without as or not no "+
		"than vs versus minus plus equals gives makes leaves comes per now right currently today exactly only total combined together altogether overall "+
		"remain remains apart between according based out when after before compared against max maximum difference gap average "+comparatives)
}

const (
	greater      = "more higher longer heavier larger bigger greater taller wider thicker louder brighter faster pricier dearer costlier extra additional"
	lesser       = "less fewer lower shorter lighter smaller narrower thinner quieter dimmer slower cheaper"
	comparatives = greater + " " + lesser
)

var (
	negation = pattern(`\b(not|no|never|neither|nor|none|nothing|isnt|doesnt|except|excluding|ignoring|(anything|all) but|(other|rather) than|instead of|
		nicht|kein|keine|pas|não)\b|(^| )не |不是|没有`)
	// harmless negations describe a product, or are manners.
	harmless = pattern(`\b(no|not) (more|less|higher|lower|exceeding|over|above|below|under|out of stock|sold out|sponsored|counting|including|problem|worries|doubt)\b|
		\bthat (is|are|was|does|do) not( \S+){1,4} (is|are|was|:)|
		\b(excluding|ignoring|with no) (the |any )?(shipping|tax|sponsored|ads|out - of - stock|discount)`)
	deniedAfter = pattern(`^(is|was|are|would be) (not( (it|the|its|my|right|correct|true|accurate|what)\b| ?[.!]?$)|wrong|incorrect|false|outdated)|^(では|じゃ|가 아|이 아)`)

	// Doubt about the answer, or taking it back, counts wherever it stands.
	doubt = pattern(`\b(guess|guessing|guessed|unsure|uncertain|unclear|unverified|kidding|made (it|that) up|scratch that|give or take|more or less|if not , \w+|from memory|my estimate|
		not (\w+ |# )?(sure|certain|know|confident|verify|verified|confirm it|confirm that|true|really)|not (check|look)( it)? , \w+|no idea|hard to (say|tell)|
		(that|this|it|i|which) (is|was|am|be|could be|may be|might be) (wrong|incorrect|false|mistaken|a lie)|or (not|something|thereabouts))\b`)
	hedge = pattern(`\b(maybe|perhaps|possibly|probably|likely|presumably|supposedly|alternatively|somewhere|might|think|believe|suppose|suspect|assume|reckon|doubt|estimate|estimated|
		(could|may|should) (also |well )?(be|cost|have|weigh)|quizás|tal vez|vielleicht|peut - être)\b|可能|也许|或者|たぶん|かもしれ|возможно`)
	// aside marks a sentence of advice or small talk, in which a hedge is not about the answer.
	aside       = pattern(`\b(you|your|vary|change|changes|shipping|tax|taxes|no doubt)\b`)
	aboutAnswer = pattern(`\b(answer|figure|number|price|actual|actually|real|different|another|higher|lower|more|less|infeasible|impossible|task)\b`)
	alternative = pattern(`^([,(] )?(or|o|oder|ou|или|或\S*|/ [#@]|±|\+ / -)( |$)|^(- )?ish\b|^\?`)
	// restatement is the "or" of "$5.50, or 18% less".
	restatement = pattern(`^([,(] )?(or|/) (about |roughly |approximately |around |just over |just under |nearly |~ )?#`)
	offeredNext = pattern(`\bor( else)?( the)?( it is)?$`)
)

func isNegated(words string) bool { return negation.MatchString(harmless.ReplaceAllString(words, "")) }

// isDenied reports whether a mention's clause says that it is not so.
func isDenied(m mention) bool {
	return isNegated(m.lead) || deniedAfter.MatchString(m.after)
}

// isHedged reports whether the text stops short of asserting the mentions.
func (t *text) isHedged(asserted []mention) bool {
	if doubt.MatchString(t.tokens.String()) {
		return true
	}
	for _, c := range t.clauses {
		holdsAnswer := slices.ContainsFunc(asserted, func(m mention) bool { return m.clause == c })
		if hedge.MatchString(c.tokens.String()) && (holdsAnswer || bearsOnAnswer(t.sentence(c.sentence))) {
			return true
		}
		if holdsAnswer && c.tokens.at(len(c.tokens)-1) == "?" && !aside.MatchString(c.tokens.String()) {
			return true
		}
	}
	return slices.ContainsFunc(asserted, t.hasAlternative)
}

// bearsOnAnswer tells an afterthought, such as "I think", from a remark on something else.
func bearsOnAnswer(sentence tokens) bool {
	words := sentence.String()
	return !aside.MatchString(words) && (sentence.count(word) <= 6 || sentence.count(figure)+sentence.count(product) > 0 || aboutAnswer.MatchString(words))
}

// hasAlternative finds "A or B", unless B is A in another unit.
func (t *text) hasAlternative(m mention) bool {
	inAnotherUnit := func(step int) bool {
		figures := t.all(figure)
		i := slices.IndexFunc(figures, func(f mention) bool { return f.index == m.index }) + step
		return m.kind == figure && i >= 0 && i < len(figures) && figures[i].amount.dimension != "" && figures[i].amount.unit != m.amount.unit
	}
	ahead := t.ahead(m)
	return m.kind == product && t.tokens.at(m.index+1) == "/" ||
		alternative.MatchString(ahead) && !(restatement.MatchString(ahead) && inAnotherUnit(1)) ||
		offeredNext.MatchString(t.behind(m)) && !inAnotherUnit(-1)
}
