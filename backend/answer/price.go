package answer

import "slices"

var (
	// The margin is how far a price lies from the budget.
	marginAfter  = pattern(`^(over|above|beyond|more|higher|extra|under|below|less|short|left|remaining|to spare|of (your|the))\b`)
	marginBefore = pattern(`\b(by|leaving|leaves|leaves you|leaving you|an extra|difference of|overage of)( about| just| only| roughly| around| with)?$`)
	spareAfter   = pattern(`^(under|below|less|left|remaining|to spare)\b`)
	counted      = pattern(`\b(add|added|put|rated|rating)\b`)
	rough        = pattern(`(\b(about|around|roughly|approximately|approx)|[~≈])$`)
)

// readPrice reads the closing words of a task in which a price may be owed. A
// text with no price finishes as any other. One with money in it that is not
// plainly one price is refused, since to miss a price that is there would cost the reward.
func (q Question) readPrice(t *text) Reading {
	all := q.candidates(t)
	for i, c := range all {
		switch {
		case c.amount.dimension == foreign && !isWhole(c.amount.written):
			all[i].role = incidental
		case c.role == unrelated:
		case c.amount.dimension == "" && c.value <= 5 && (isWhole(c.value*10) && !isWhole(c.value) || counted.MatchString(c.lead)):
			all[i].role = unrelated
		case spareAfter.MatchString(c.after):
			all[i].role = unrelated
		case marginAfter.MatchString(c.after), marginBefore.MatchString(c.lead):
			all[i].role = incidental
		case c.amount.dimension == "" && q.labelOf(c.lead) != q.Asked.Name && len(t.tokens) > 3 && (c.value <= 5 || isWhole(c.value)):
			// Among words, a bare number is as likely a count or a rating.
			all[i].role = incidental
		}
	}
	stated := strongest(all)
	switch values := distinct(stated); {
	case len(values) > 1:
		return q.refuse("the text gives more than one price")
	case len(values) == 1:
		return q.asserting(t, mentionsOf(stated), Reading{Value: values[0], Rough: rough.MatchString(stated[0].lead)})
	}
	r := q.readReport(t)
	unread := slices.ContainsFunc(t.tokens, func(tok token) bool {
		return spellings[tok.text].dimension == Dollars || currency.MatchString(tok.text)
	})
	if r == (Reading{}) && (unread || len(withRole(all, incidental)) > 0) {
		return q.refuse("the text has a figure that is not plainly the product's price")
	}
	return r
}

// currency finds dollars within a word of a script that has no spaces.
var currency = pattern(`美元|ドル|달러`)
