package answer

import (
	"math"
	"slices"
	"strings"
)

// role is what a figure does in its text.
type role int

const (
	// unrelated figures are restated from the instruction, or measure something else.
	unrelated role = iota
	// incidental figures could be of the asked attribute, but are not given as its value:
	// a bound, a denial, a shipping fee, another product's.
	incidental
	// faint figures stand only if no other does: "it was 68", "26 items".
	faint
	asserted
)

// candidate is a figure with its role, and its value in the unit of the question.
type candidate struct {
	mention
	role  role
	value float64
}

func (q Question) candidates(t *text) []candidate {
	asked := unitOf(q.Asked.Unit)
	var found []candidate
	for _, m := range t.all(figure) {
		c := candidate{mention: m, value: m.amount.in(asked)}
		if q.Form == Difference {
			c.value = math.Abs(c.value)
		}
		if !q.restates(t, m) {
			c.role = q.roleOf(t, c)
		}
		found = append(found, c)
	}
	return found
}

func withRole(all []candidate, wanted role) []candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.role != wanted })
}

var (
	// otherMoney is an amount that is not what a product costs today.
	otherMoney = pattern(`\b(shipping|delivery|postage|tax|taxes|fee|fees|coupon|discount|save|saves|saved|saving|savings|msrp|rrp|list|original|originally|regular|regularly|
		usual|usually|normally|typically|previous|previously|formerly|old|used to|(down|reduced|discounted|dropped) from|struck|strikethrough|crossed)\b`)
	// qualifier mentions such an amount only to set it aside, or uses its word in another sense.
	qualifier = pattern(`\b(before|without|excluding|including|after|with|plus|free|prime|no|any)( (the|a|any|free|prime))* (shipping|delivery|tax|taxes|discount|fees)\b|
		\b(the|results?|product|search) list( [^p]|$)|\bsaved (it|them|the)\b`)
	otherMoneyAfter = pattern(`^((in|for|of) )?(off|shipping|delivery|tax|discount|savings?|list|original|regular|msrp|cheaper|last (year|month|week))\b`)
	cartMoney       = pattern(`\b(sub)?total\b|\bcart (\w+ )?(comes|stands|value)\b`)
	reference       = pattern(`\b(the|code|error|ref|reference|id|sku|order|order number|page|step|turn|model|size|version|index|position|rank|quantity|qty|x|cart has|cart now has)( is| :| of)?$`)
	otherProduct    = pattern(`\b(closest|nearest|similar|similarly|sibling|other|another|different|sponsored)( \w+)? (@|one|ones|models?|products?|match|listings?|items?|versions?|variants?|is|costs?)( |$)`)
	past            = pattern(`\b(was|were)( :)?$`)
)

func (q Question) roleOf(t *text, c candidate) role {
	asked := unitOf(q.Asked.Unit)
	strength := asserted
	switch {
	case c.amount.dimension == "":
		if strength = q.roleOfBare(t, c); strength <= incidental {
			return strength
		}
	case c.amount.dimension != asked.dimension:
		return unrelated
	case q.isOtherSpec(c):
		return incidental
	}
	switch {
	case math.IsNaN(c.value), c.value < 0, isDenied(c.mention), q.isBound(t, c),
		asked.dimension == Dollars && q.isOtherMoney(c), q.isOfOtherProduct(c),
		q.Form == Figure && t.tokens.is(c.index+1, comparatives):
		return incidental
	case past.MatchString(c.lead) && q.Form == Figure:
		return faint
	default:
		return strength
	}
}

// roleOfBare goes by the words on either side of a number that has no unit.
func (q Question) roleOfBare(t *text, c candidate) role {
	ts, asked := t.tokens, unitOf(q.Asked.Unit)
	next := c.index + 1
	if ts.at(next) == "-" && ts[next].glued && ts.isKind(next+1, word) {
		next++
	}
	if ts.is(next, comparatives+" total combined") {
		if u, length := unitAt(ts, next+1, asked); length > 0 && u.dimension != asked.dimension {
			return unrelated
		}
	}
	isRating := c.value <= 5 && !isWhole(c.value)
	switch label := q.labelOf(c.lead); {
	case reference.MatchString(c.lead) && label != q.Asked.Name, asked.dimension == Stars && c.value > 5,
		isRating && (asked.dimension == Reviews || asked.dimension == stock):
		return unrelated
	case ts.isKind(next, product) || q.Words[ts.at(next)] >= Feature || ts.is(next, "item items"):
		if asked.dimension == stock {
			return faint
		}
		return unrelated
	case asked.dimension == Reviews && ts.is(next, "people customers users buyers shoppers times") && q.labelOf(c.clause.tokens.String()) == q.Asked.Name:
		return asserted
	case ts.isKind(next, word) && !isFunctionWord(ts.at(next)) && q.attributeOf(ts.at(next)) != q.Asked.Name:
		// It counts something else, unless that word is a currency in another language.
		if !isWhole(c.value) || !isASCII(ts.at(next)) || strings.HasPrefix(ts.at(next), "dol") {
			return incidental
		}
		return unrelated
	case label == q.Asked.Name, asked.dimension == Stars && isRating:
		return asserted
	case label != "":
		return unrelated
	case ts.isKind(c.index-1, word) && !isFunctionWord(ts.at(c.index-1)) && !ts.is(c.index-1, "also maybe either"), ts.at(next) == "of":
		return faint
	default:
		return asserted
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > 127 })
}

// labelOf returns the attribute that the words name last, or "".
func (q Question) labelOf(words string) string {
	for _, word := range slices.Backward(strings.Fields(words)) {
		if name := q.attributeOf(word); name != "" {
			return name
		}
	}
	return ""
}

// attributeOf returns the attribute that a word names, or "". A word that names several names the asked one.
func (q Question) attributeOf(word string) string {
	nouns := word
	for noun, forms := range map[string]string{
		"price": "prices priced cost costs costing", "rating": "rated ratings star stars score average", "reviews": "review reviewed ratings",
		"stock": "inventory units availability", "weight": "weigh weighs weighing", "length": "long", "width": "wide", "height": "tall high", "thickness": "thick",
	} {
		if among(word, forms) {
			nouns += " " + noun
		}
	}
	if word == "count" {
		return ""
	}
	for _, a := range slices.Concat([]Attribute{q.Asked, {Name: "price"}, {Name: "rating"}, {Name: "reviews"}, {Name: "stock"}}, q.Specs) {
		if slices.ContainsFunc(strings.Fields(a.Name), func(own string) bool { return among(own, nouns) }) {
			return a.Name
		}
	}
	return ""
}

// isOtherSpec finds the thickness where the length was asked for.
func (q Question) isOtherSpec(c candidate) bool {
	label := q.labelOf(c.lead)
	if next := strings.Fields(strings.TrimPrefix(c.after, "in ")); len(next) > 0 && q.attributeOf(next[0]) != "" {
		label = q.attributeOf(next[0])
	}
	return label != q.Asked.Name && slices.ContainsFunc(q.Specs, func(spec Attribute) bool {
		return spec.Name == label && unitOf(spec.Unit).dimension == c.amount.dimension
	})
}

func (q Question) isOtherMoney(c candidate) bool {
	lead := qualifier.ReplaceAllString(c.lead, "")
	if q.Form == Difference {
		// What one saves by taking the cheaper is the difference.
		return otherMoney.MatchString(strings.ReplaceAll(lead, "sav", ""))
	}
	return otherMoney.MatchString(lead) || otherMoneyAfter.MatchString(c.after) || q.Form != Sum && cartMoney.MatchString(lead)
}

// isOfOtherProduct reports whether the figure is said of a product that was not asked about.
func (q Question) isOfOtherProduct(c candidate) bool {
	if len(q.Subjects) == 0 {
		return false
	}
	about := c.clause
	if about.outer != nil && about.tokens.count(product) == 0 {
		about = about.outer
	}
	subjects, others := q.subjects(), 0
	for _, t := range about.tokens {
		if t.kind == product && !slices.ContainsFunc(subjects, t.title.shortens) {
			others++
		}
	}
	return others > 0 && others == about.tokens.count(product) || q.Form == Figure && otherProduct.MatchString(c.lead)
}
