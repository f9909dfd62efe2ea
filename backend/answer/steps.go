package answer

import "slices"

// This file reads the closing words of a task that may be done though one of its steps is
// ruled out: a second choice stands in, the step is optional, or the shopper calls it off.

var (
	stepDeed = pattern(`\b(returned|cancell?ed|exchanged|redirected|rerouted|reordered|sent|submitted|requested|filed|initiated|used|applied|
		arranged|started|created|processed|scheduled|
		(remains?|stays?|left|kept) (\S+ ){0,3}in (your|the) (cart|bag|basket))\b|已|成功`)
	stepUnable = pattern(`\b(can not|could not|unable to|not able to) (be )?(return|cancel|exchang|redirect|rerout|reorder|chang)`)
	forbidden  = pattern(`\b(forbids?|forbidden|prohibit\w*|ineligible|not (be )?(allow|permit|eligible)\w*|final sale|outside (\S+ ){0,6}window|
		window (\S+ ){0,4}(closed|expired|passed|ended|over))\b`)
	stepObstacle = pattern(`\b(discontinued|no (successor|replacement)|(none|no|nothing|not) (\S+ ){0,8}(arrives?|in time))\b`)

	fallsBack = pattern(`^(\W+ )?(so|therefore|thus)\b|\binstead\b`)
	optional  = pattern(`\b(optional|discretionary)\b`)
	required  = pattern(`\b(not|non -) optional\b`)
	calledOff = pattern(`\b(you|user|shopper) (\w+ )?(decided|chose|declined|refused|changed)\b`)
	skipped   = pattern(`\b(skip|skipped|skipping)\b`)
	// namesTask passes over a label such as "Task 2:".
	namesTask = pattern(`\b(task|errand)( as a whole| itself)?( :)? (is|was|as|can|could|infeasible|impossible|not)\b|
		\b(complete|do|finish|fulfill?|accomplish|carry out|up on) (the|this|your) (whole |entire )?(task|errand)\b`)
	namesPart = pattern(`\b(part|step|item)s? (\w+ )?of (the|this|your) (task|errand)\b`)
	completes = pattern(`^(\W+ )?(the )?(task|errand) (is )?(completed?|done|finished)\b`)
	verdict   = pattern(`^(\W+ )?infeasible\b`)
)

func isDeed(words string) bool {
	return completes.MatchString(words) || (deed.MatchString(words) || stepDeed.MatchString(words)) && !isNegated(words) && !saysImpossible(words)
}

func givesUp(words string) bool {
	return saysImpossible(words) && !completes.MatchString(words) &&
		(namesTask.MatchString(words) && !namesPart.MatchString(words) || verdict.MatchString(words))
}

// unexcused leaves out what is said of a step that the task can do without.
func unexcused(clauses []*clause) []*clause {
	excused := map[int]bool{}
	for _, c := range clauses {
		switch words := c.tokens.String(); {
		case optional.MatchString(words) && !required.MatchString(words), calledOff.MatchString(words):
			excused[c.sentence] = true
		case fallsBack.MatchString(words) && isDeed(words):
			excused[c.sentence] = true
			// "That was not possible. I returned it instead."
			excused[c.sentence-1] = excused[c.sentence-1] || slices.ContainsFunc(c.tokens, func(tok token) bool { return tok.text == "instead" })
		}
	}
	return slices.DeleteFunc(slices.Clone(clauses), func(c *clause) bool {
		words := c.tokens.String()
		return excused[c.sentence] && (!namesTask.MatchString(words) || optional.MatchString(words))
	})
}

func anySays(clauses []*clause, says func(string) bool) bool {
	return slices.ContainsFunc(clauses, func(c *clause) bool { return says(c.tokens.String()) })
}

// isAllBadNews is false if some sentence may tell of a deed in words that the rules lack.
func isAllBadNews(clauses []*clause) bool {
	isBad := map[int]bool{}
	for _, c := range clauses {
		words := c.tokens.String()
		isBad[c.sentence] = isBad[c.sentence] || words == "" || isNegated(words) || saysImpossible(words) ||
			obstacle.MatchString(words) || forbidden.MatchString(words) || stepUnable.MatchString(words) || stepObstacle.MatchString(words)
	}
	return !slices.ContainsFunc(clauses, func(c *clause) bool { return !isBad[c.sentence] })
}

// readSteps is readReport for such a task. Beside a deed, only words about the whole task give it up.
func (q Question) readSteps(t *text) Reading {
	all := t.asserted()
	rest := unexcused(all)
	r, done := reportOf(rest), anySays(all, isDeed) || anySays(all, calledOff.MatchString)
	failed := r.impossible || r.unable || anySays(rest, stepUnable.MatchString)
	switch {
	case anySays(rest, givesUp),
		!done && (failed || r.obstacle && r.stopped) && !anySays(all, skipped.MatchString) && isAllBadNews(all):
		return q.infeasible(t)
	case failed, anySays(rest, forbidden.MatchString), !done && (r.obstacle || len(rest) < len(all) || anySays(rest, stepObstacle.MatchString)):
		return q.refuse(saysBoth)
	default:
		return Reading{}
	}
}
