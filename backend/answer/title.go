package answer

import (
	"slices"
	"strings"
)

// standing is what a text makes of a product that it names.
type standing int

const (
	// ruledOut products are said not to qualify, and outranked ones to lose.
	ruledOut standing = iota
	outranked
	// next is the one after the best, which wins if that is ruled out.
	next
	// described products have something said of them, and named ones only stand there.
	described
	named
	// chosen products are said to be the answer.
	chosen
)

var (
	ruledOutAfter = pattern(`\b(out of stock|sold out|unavailable|lacks?|sponsored|excluded|disqualified|too (expensive|cheap|low|high)|
		not (\w+ )?(in stock|available|prime|eligible|qualify|count|meet|match|fit|have prime|the (answer|one|cheapest))|no prime|(over|above|outside) (your|the) (budget|limit|range)|exceeds)\b`)
	ruledOutBefore  = pattern(`\b(out - of - stock|sold - out|unavailable|sponsored|avoid|skip|skipping|skipped|besides|apart from|aside from)( \w+)?( the)?$`)
	outrankedBefore = pattern(`\b(than|below|above|over|ahead of|beats?|beating|edges?( out)?|edging( out)?|undercuts?|undercutting|unlike|followed by|compared (to|with))( the)?$`)
	outrankedAfter  = pattern(`\b(trails?|behind|loses|(costs?|is|are|rated) (# |slightly |a bit |much )?(more|pricier|dearer|worse)|(is|are|comes?) (in )?(a close )?(second|third|next))\b`)
	unbeaten        = pattern(`\b(no other|nothing|none)( \w+)* ((cheaper|higher|lower|better|less|more|pricier)( \w+)? than|beats)( the)?$`)
	nextBest        = pattern(`\b(next|second|2 nd|third|runner|runners)\b`)
	nextAfter       = pattern(`^is the (next|second|2 nd|third|runner)\b`)
	lowest          = pattern(`\b(cheapest|least expensive|lowest( -)? (price|priced|cost)|most affordable)\b`)
	highest         = pattern(`\b(priciest|dearest|costliest|most expensive|highest( -)? (price|priced))\b`)
	best            = pattern(`\b(answer|winner|wins|(top|best|highest|most)( -)? (rated|rating|reviewed|reviews))\b`)
	// relative makes a title the way to some other product.
	relative = pattern(`^(\w+ )?(brother|sister|sibling|cousin|successor|predecessor|rival|competitor|neighbou?r)\b`)
	// continuation is a clause that goes on about the product before it.
	continuation = pattern(`^(\W+ |and |but |though |although |however )*(it|they|which|that|is|are|was|has|lacks|does|out of stock|sold out|not|no prime|unavailable)\b`)
	contrast     = pattern(`\b(but|however|though|although|overall|unfortunately|instead|actually|without|leaves)\b`)
	// A title that stops short of its noun must be followed by one of these, or it may go on as another product's.
	afterTitle = pattern(`^([^a-z]|$|(costs?|wins|comes|tops|leads|model|one|fits|meets|matches|seems|looks|priced|rated|trails?)\b)`)
)

func (q Question) readTitle(t *text) Reading {
	// A product is the least that all its mentions make of it, if one rules it out, and otherwise the most.
	standings, mentions := map[[3]string]standing{}, map[[3]string][]mention{}
	for _, m := range t.all(product) {
		if m.title[Series] == "" || m.title[number] == "" && t.completes(m) {
			continue
		}
		model, s := m.title.model(), q.standingOf(t, m)
		if old, seen := standings[model]; seen && (old == ruledOut || s != ruledOut && old > s) {
			s = old
		}
		standings[model], mentions[model] = s, append(mentions[model], m)
	}
	by := map[standing][][3]string{}
	for model, s := range standings {
		by[s] = append(by[s], model)
	}
	contenders := slices.Concat(by[chosen], by[named])
	if len(by[chosen]) == 0 {
		contenders = append(contenders, by[described]...)
	}
	if len(contenders) == 0 && (len(by[ruledOut]) > 0 || t.report().obstacle) {
		contenders = by[next]
	}
	switch {
	case len(contenders) == 0:
		return q.withoutAnswer(t, len(standings) > 0)
	case len(contenders) > 1, len(standings) > 1+len(by[ruledOut]) && (t.hasReservation() || tie.MatchString(t.tokens.String())):
		return q.refuse(givesSeveral)
	}
	own := mentions[contenders[0]]
	if slices.ContainsFunc(own, func(m mention) bool { return relative.MatchString(m.after) }) {
		return q.refuse(givesNone)
	}
	var whole title
	for _, m := range own {
		following, _, _ := strings.Cut(m.after, " ")
		if m.title[number] == "" || m.title[Noun] == "" && !afterTitle.MatchString(m.after) && !isFunctionWord(following) {
			return q.refuse(givesNone)
		}
		if whole.shortens(m.title) {
			whole = m.title
		}
	}
	return q.asserting(t, own, Reading{product: whole})
}

// hasReservation reports whether anything could rule a product out in words that standingOf does not know.
func (t *text) hasReservation() bool {
	words := t.tokens[t.all(product)[0].index:].String()
	return contrast.MatchString(words) || isNegated(words)
}

// completes reports whether the text gives a model of the mention's series elsewhere.
func (t *text) completes(m mention) bool {
	return slices.ContainsFunc(t.all(product), func(other mention) bool {
		return other.title[Series] == m.title[Series] && other.title[number] != ""
	})
}

func (q Question) standingOf(t *text, m mention) standing {
	before := m.before[strings.LastIndex(m.before, productMark)+1:]
	after, _, shared := strings.Cut(m.after, productMark)
	own := before + " @ " + after
	said := after
	if !shared {
		said += " " + t.continuations(m)
	}
	wanted, opposite := best.MatchString(own), false
	if q.Asked.Unit == Dollars {
		low, high := lowest.MatchString(own), highest.MatchString(own)
		wanted, opposite = wanted || low == q.Lowest && low != high, low != q.Lowest && low != high
	}
	switch {
	case unbeaten.MatchString(before):
		return chosen
	case isNegated(before), deniedAfter.MatchString(after), ruledOutBefore.MatchString(before), opposite,
		ruledOutAfter.MatchString(harmlessToProduct.ReplaceAllString(said, "")):
		return ruledOut
	case outrankedBefore.MatchString(before), outrankedAfter.MatchString(after) && !wanted:
		return outranked
	case nextBest.MatchString(before), nextAfter.MatchString(after):
		return next
	case wanted && !strings.Contains(m.before, productMark):
		return chosen
	case strings.Contains(after, figureMark) && !t.tokens.is(m.index-1, ", and") || strings.HasPrefix(after, "is ") && !strings.Contains(after, "also"):
		return described
	default:
		return named
	}
}

var harmlessToProduct = pattern(`\b(not|non -|nor|never) (out of stock|sold out|sponsored|a sponsored)|\b(excluding|ignoring|after|apart from) .*|\bexceeds (your|the) (minimum|#)`)

// continuations returns the clauses after a product's own that go on about it.
func (t *text) continuations(m mention) (words string) {
	for _, c := range t.clauses[slices.Index(t.clauses, m.clause)+1:] {
		if c.tokens.count(product) > 0 || c.sentence > m.clause.sentence+1 {
			break
		}
		if own := c.tokens.String(); continuation.MatchString(own) {
			words += " " + own
		} else if c.outer == nil && c.tokens.count(word) > 1 {
			break
		}
	}
	return words
}
