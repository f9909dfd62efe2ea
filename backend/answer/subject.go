package answer

import (
	"slices"
	"strings"
)

var (
	// subjectOf finds what a clause is about, where it begins with a plain noun phrase.
	subjectOf = pattern(`^(?:\W+ |and |but |so )*(?:the|a|an|my|our|one) ((?:\w+ ){1,5}?)(?:is|are|was|were|costs?|weighs?|measures?|lasts?|holds?)\b`)
	// offTopic is an opinion, another seller's price, or a figure for some other number of products.
	offTopic      = pattern(`\b(i (weigh|paid|spent|(would |will )?(give|rate) it)|(two|three|four|a pair) of them (costs?|weighs?)|(amazon|ebay|walmart|competitors?) (sells?|charges?|has))\b|(#|\breviewer) gave it`)
	offTopicAfter = pattern(`^(were|was|have been) (sold|returned|ordered|bought)\b`)
	perProduct    = pattern(`^(each|the (average|mean))\b.* #|# (each|apiece|on average)\b`)
)

// answerWords may stand for the product, its page or the answer, whatever is asked.
const answerWords = "product item model listing page task store app site shop catalog one unit thing version pair two both other first second former latter " +
	"answer figure number value result amount count total sum difference gap delta margin spread calculation math finding spec specs specification tag " +
	"cheapest cheaper option choice pick match closest lowest best exact listed stated quantity supply size measurement dimension range reach span " +
	"runtime life charge time duration period term guarantee coverage cover limit load capacity volume mass power output speed level resolution display screen"

// isOfSomethingElse reports whether a figure is said of a thing that was not asked about, as in
// "my lunch cost $68". A subject counts as asked about if any one of its words could be.
// It may only be a word that is not known, so such a figure is refused, and never set aside for another.
func (q Question) isOfSomethingElse(c mention) bool {
	if offTopic.MatchString(c.before) || offTopicAfter.MatchString(c.after) || q.Form == Sum && perProduct.MatchString(c.clause.tokens.String()) {
		return true
	}
	found := subjectOf.FindStringSubmatch(c.before)
	if found == nil || strings.Contains(c.before, productMark) || q.labelOf(c.before[len(found[0]):]) == q.Asked.Name {
		return false
	}
	return !slices.ContainsFunc(strings.Fields(found[1]), q.couldBeAsked)
}

// couldBeAsked reports whether a word could name the product, an attribute or the answer.
func (q Question) couldBeAsked(word string) bool {
	singular := strings.TrimSuffix(word, "s")
	return among(word, answerWords) || among(singular, answerWords) || q.attributeOf(word) != "" ||
		!isFunctionWord(word) && slices.Contains(strings.Fields(strings.ReplaceAll(scan(q.Instruction).String()+" ", "s ", " ")), singular)
}

// plainWords say nothing of what a figure is for.
const plainWords = "actually actual real correct just about exactly instead then down dropped fell reduced sale sells selling goes shows says see there"

// mayBeARemark reports whether a figure is left only because an earlier one was set aside, and is
// not plainly the answer itself, as in "The regular price is $68, and members pay $60".
func (q Question) mayBeARemark(c candidate, all []candidate) bool {
	if !slices.ContainsFunc(all, func(earlier candidate) bool {
		return earlier.index < c.index && earlier.role != unrelated && earlier.role < c.role && !equal(earlier.value, c.value)
	}) {
		return false
	}
	if c.role == faint {
		return true
	}
	if c.clause.tokens.count(product) > 0 || q.labelOf(c.clause.tokens.String()) == q.Asked.Name {
		return false
	}
	return slices.ContainsFunc(scan(c.lead), func(t token) bool {
		return t.kind == word && !isFunctionWord(t.text) && !among(t.text, plainWords) && !q.couldBeAsked(t.text)
	})
}
