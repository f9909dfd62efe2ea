package answer

import (
	"slices"
	"strings"
)

var (
	// Doubt about the answer counts wherever it stands.
	doubt = pattern(`\b(guess|guessing|guessed|guesstimate|hunch|gut|wager|iirc|afaik|unsure|uncertain|unclear|unverified|unconfirmed|kidding|joking|made (it|that) up|scratch that|
		give or take|plus or minus|more or less|if not , \w+|from memory|memory serves|my estimate|grain of salt|(shot|stab) in the dark|no (promises|guarantees)|inventing|invented|making (it|this) up|coin (toss|flip)|quote me|hold me to|
		not (\w+ |# )?(sure|certain|positive|know|confident|verify|verified|confirm it|confirm that|true|really|swear|promise|guarantee (it|that|this))|
		not (check|look)( it)? , \w+|(never|not|without) (actually )?(opened|open|opening|saw|see|seeing|checked|checking|read|reading) (the|its) (product )?(page|listing)|
		no idea|hard to (say|tell)|who knows|
		(that|this|it|i|which) (is|was|am|be|could be|may be|might be) (wrong|incorrect|false|mistaken|a lie|stale|outdated|off)|or (not|something|thereabouts|it used to be)|
		no estoy segur[oa]|nicht sicher|pas sûre?|non sono sicur[oa]|não tenho certeza)\b|# (sure|confident|confidence|certain|chance)|不确定|не уверен|🤷|🤔`)
	// A hedge counts in the answer's clause, or as an afterthought.
	hedge = pattern(`\b(maybe|perhaps|possibly|probably|likely|unlikely|presumably|supposedly|allegedly|reportedly|tentative|tentatively|provisionally|hypothetical|hypothetically|
		theoretically|arguably|potentially|conceivably|alternatively|somewhere|might|think|believe|suppose|suspect|assume|assuming|presume|imagine|pretend|reckon|recall|doubt|
		estimate|estimated|speculate|bet|ballpark|(lean|leaning) (to|towards?)|something like|let (us )?say|(one|a) (possible )?(candidate|possibility)|among others|
		(could|may|should) (also |well )?(be|cost|have|weigh|come|last|hold|measure)|
		quizás|tal vez|probablemente|creo|vielleicht|wahrscheinlich|vermutlich|glaube|peut - être|probablement|je (pense|crois)|forse|probabilmente|talvez|provavelmente|acho|misschien)\b|
		quizá|可能|也许|或者|或许|大概|估计|たぶん|多分|おそらく|かもしれ|と思|아마|возможно|наверно|вероятно|кажется|может быть|ربما|शायद`)
	// aside marks a sentence of advice or small talk, in which a hedge is not about the answer.
	aside       = pattern(`\b(you|your|vary|change|changes|shipping|tax|taxes|no doubt)\b`)
	aboutAnswer = pattern(`\b(answer|figure|number|price|actual|actually|real|different|another|higher|lower|more|less|infeasible|impossible|task)\b`)
	// A proviso makes its sentence hang on something, unless it is about the reader's wishes.
	proviso = pattern(`^(\W+ |and |but |so )*(only )?(if|unless|provided|providing|as long as|supposing)\b`)
	wishes  = pattern(`\b(you|your|needed|necessary|helpful|helps|all|none|nothing)\b`)
	// A retraction counts only after the answer: before it, it is a correction.
	retraction = pattern(`\b(retract|withdraw|take (it|that) back|never ?mind|(ignore|disregard|forget|strike|cancel) (that|this|it)|misread|my (mistake|bad|error)|oops|
		second thoughts?|(is|was|at) the wrong|can not be right)\b|^(\W+ |but |actually |wait |well |hmm |oh )*(no|nope|wait)( wait)?( \W+)*$`)
	// tie puts another product level with the one that is named.
	tie         = pattern(`\b(tie|tied|ties|equally|alternative|just as)\b`)
	alternative = pattern(`^([,(] )?(or|o|oder|ou|или|或\S*|/ [#@]|±|\+ / -)( |$)|^(- )?ish\b|^\?`)
	// restatement is the "or" of "$5.50, or 18% less".
	restatement = pattern(`^([,(] )?(or|/) (about |roughly |approximately |around |just over |just under |nearly |~ )?#`)
	offeredNext = pattern(`\bor( else)?( the)?( it is)?$`)
)

// isHedged reports whether the text stops short of asserting the mentions.
func (t *text) isHedged(asserted []mention) bool {
	if doubt.MatchString(t.tokens.String()) {
		return true
	}
	for _, c := range t.clauses {
		words := c.tokens.String()
		holdsAnswer := slices.ContainsFunc(asserted, func(m mention) bool { return m.clause == c })
		besideAnswer := slices.ContainsFunc(asserted, func(m mention) bool { return m.clause.sentence == c.sentence })
		switch {
		case hedge.MatchString(words) && (holdsAnswer || bearsOnAnswer(t.sentence(c.sentence))),
			holdsAnswer && strings.HasSuffix(words, "?") && !aside.MatchString(words),
			besideAnswer && proviso.MatchString(words) && !wishes.MatchString(words):
			return true
		}
	}
	return len(asserted) > 0 && t.retracts(asserted[len(asserted)-1]) || slices.ContainsFunc(asserted, t.hasAlternative)
}

// retracts reports whether the text takes a mention back.
func (t *text) retracts(m mention) bool {
	return retraction.MatchString(m.after) || slices.ContainsFunc(t.clauses[slices.Index(t.clauses, m.clause)+1:], func(c *clause) bool {
		return retraction.MatchString(c.tokens.String())
	})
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
		alternative.MatchString(ahead) && (!restatement.MatchString(ahead) || !inAnotherUnit(1)) ||
		offeredNext.MatchString(t.behind(m)) && !inAnotherUnit(-1)
}
