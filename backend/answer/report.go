package answer

import "slices"

// report is what a text says of how the task went.
type report struct {
	// impossible says that it cannot be done, and ofTask that this is said of the whole task.
	impossible, ofTask bool
	// ofIt says so of an "it", which may be the task.
	ofIt bool
	// obstacle says that something is missing, which may or may not have stopped the agent.
	obstacle bool
	// stopped says that the deed was not done, unable that it could not be, and done that it was.
	stopped, unable, done bool
}

var (
	conditional = pattern(`^(\W+ |and |but |so )*(if|should|unless|whether)\b`)
	impossible  = pattern(`\b(infeasible|unfeasible|impossible|unachievable|unanswerable|not (feasible|possible|doable|achievable)|no answer|give up|giving up|
		(can|could) not be (done|completed|fulfilled|answered|determined|calculated|computed|carried out|accomplished)|
		(can not|could not|unable to|not able to|no way to|failed to) (complete|do|fulfill?|answer|finish|carry out|accomplish|determine|calculate|compute|compare|work out)|
		imposible|inviable|no se puede|unmöglich|nicht möglich|impossível)\b|невозможно|невыполним|无法完成|不可行|不可能|実行できません|完了できません|불가능`)
	// possible takes the claim back, or makes it one about a single step.
	possible = pattern(`\b(not|never|nothing|no|without|avoided|rather than|instead of)\b[^:]* (infeasible|impossible|give up|giving up)\b|\binfeasible : (false|no ?\W?$)|
		\b(infeasible|impossible) (only )?(if|when|unless)\b|\bno answer (is |was )?(needed|required|necessary|requested)|
		\b(impossible|not possible) to (find|get|stay|meet|keep|use|filter|sort|select)\b`)
	ofOneStep = pattern(`^\w+ing\b|\b(budget|filter|sort)\b`)
	wholeTask = pattern(`\b(task|request|errand|infeasible)\b`)
	obstacle  = pattern(`\b(out of stock|sold out|unavailable|unlisted|no such|no longer|not (currently |be )?(found|listed|available|sold|carried|offered|in stock)|
		not (seem to |appear to )?(exist|find|locate|carry|sell|list|appear|come in|show up)|(unable|not able|failed) to (find|locate)|
		not in (the|this|your) (store|catalog|catalogue|cart|results)|no (\S+ ){0,6}(results?|match|matches|matching|listings?|found|exists?|in (- )?stock|available|meets?)|
		(none|nothing) (\S+ ){0,8}(in stock|available|match|matches|matched|meets?)|there (is|are) no (@|products?|items?)|(is|was|has) (invalid|expired|rejected))( |$)|找不到|未找到|缺货`)
	unable  = pattern(`\b(can not|could not|unable to|not able to|not possible to) (be )?(add|added|order|ordered|buy|bought|place|placed|purchase|purchased|remove|removed|swap)\b`)
	stopped = pattern(`\b(not (add|added) (it|them|any|anything)|nothing (was |has been )?added|added nothing)\b`)
	deed    = pattern(`\b(added|put|placed|ordered|bought|purchased|removed|swapped|replaced|updated|changed|set|saved|chose|picked|selected|took|went with|
		done|completed?|finished|success|successfully|(is|are) (now )?in (your|the) cart|cart (now )?(has|holds|contains))\b`)
	restricted = pattern(`\b(else|other|more|extra)\b`)
)

// asserted leaves out what follows an "if" in its sentence, as when the instruction is quoted.
func (t *text) asserted() (clauses []*clause) {
	supposed := -1
	for _, c := range t.clauses {
		if conditional.MatchString(c.tokens.String()) {
			supposed = c.sentence
		}
		if c.sentence != supposed {
			clauses = append(clauses, c)
		}
	}
	return clauses
}

func saysImpossible(words string) bool {
	return impossible.MatchString(words) && !possible.MatchString(words)
}

func (t *text) report() report { return reportOf(t.asserted()) }

func reportOf(clauses []*clause) (r report) {
	for _, c := range clauses {
		words := c.tokens.String()
		claims := saysImpossible(words)
		r.impossible = r.impossible || claims
		r.ofTask = r.ofTask || claims && wholeTask.MatchString(words)
		r.ofIt = r.ofIt || claims && !ofOneStep.MatchString(words)
		r.obstacle = r.obstacle || obstacle.MatchString(harmless.ReplaceAllString(words, ""))
		r.unable = r.unable || unable.MatchString(words)
		r.stopped = r.stopped || stopped.MatchString(words) && !restricted.MatchString(words)
		r.done = r.done || deed.MatchString(words) && !claims && !isNegated(words)
	}
	return r
}

// readReport reads the closing words of a task that asks no question. The agent
// has called it complete, so only plain words to the contrary count.
func (q Question) readReport(t *text) Reading {
	if q.HasSteps {
		return q.readSteps(t)
	}
	r := t.report()
	switch {
	case r.ofTask, !r.done && (r.impossible || r.unable || r.obstacle && r.stopped):
		return q.infeasible(t)
	case r.ofIt, r.unable, r.obstacle && !r.done:
		return q.refuse(saysBoth)
	default:
		return Reading{}
	}
}

// withoutAnswer reads a text that answers a question with no value. near means
// that it holds something which could have been meant as one.
func (q Question) withoutAnswer(t *text, near bool) Reading {
	if r := t.report(); (r.impossible || r.obstacle && !near) && (!q.HasSteps || q.readSteps(t).Infeasible) {
		return q.infeasible(t)
	}
	return q.refuse(givesNone)
}

func (q Question) infeasible(t *text) Reading {
	if t.isHedged(nil) || t.tokens.at(len(t.tokens)-1) == "?" && t.clauses[len(t.clauses)-1].sentence == 1 {
		return q.refuse(hedges)
	}
	return Reading{Infeasible: true}
}

// asserting returns the reading of the mentions, unless the text takes them back.
func (q Question) asserting(t *text, mentions []mention, r Reading) Reading {
	switch said := t.report(); {
	case said.ofTask, said.ofIt:
		return q.refuse(saysBoth)
	case t.isHedged(mentions):
		return q.refuse(hedges)
	case q.Form != Title && !slices.ContainsFunc(mentions, func(m mention) bool { return !q.isOfSomethingElse(m) }):
		return q.refuse(givesNone)
	}
	r.Stated = true
	return r
}
