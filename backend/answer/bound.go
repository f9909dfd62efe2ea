package answer

var (
	boundBefore = pattern(`(\b(under|over|below|above|than( or equal to)?|within|nearly|almost|near|close to|(shy|short|north|south|upwards|in excess|region|neighbou?rhood) of|
		at (the )?(very )?(least|best|worst)|minimum( of)?|exceeds?|exceeding|differs from|(starts?|starting) (at|from)|out of|half of|half|twice|double|triple|
		mindestens|höchstens|unter|weniger als|mehr als|au (moins|plus)|(moins|plus|más|menos|mais) de|al menos|como (máximo|mínimo)|almeno|al massimo)|
		(более|менее|больше|меньше|минимум|максимум|最多|最少|至少|至多|不到|超过|以上|以下|[<>≤≥]))( about| around)?$`)
	boundAfter = pattern(`^(, |\( )?(or (more|less|higher|lower|under|over|above|below|fewer)|and (up|above|under|below|change)( ?[.,]|$)|
		at (the |a )?(very )?(least|most|best|worst|minimum)\b|(tops|minimum)( \W|$)|squared|cubed|(- )?(point |star )?scale|(per|a|/) (second|hour|day|month|year|week)\b|以上|以下|以内)`)
	scaleBefore = pattern(`\bscale (of|from)( # (to|-))?$`)

	// A load is rightly told as what a product "holds at most", and a battery as lasting "up to" so long.
	atMost    = pattern(`\b(at (the )?(very )?most|no more than)( about| around)?$`)
	isLimit   = pattern(`maximum|limit|payload`)
	holds     = pattern(`\b(holds?|supports?|carry|carries|takes?|bears?|handles?|rated for)\b`)
	upTo      = pattern(`\b(up to|(a|an) max(imum)? of|as (much|many|high|low|little) as)( about| around)?$`)
	addsUp    = pattern(`\b(adds?|added|adding|sums?) up to$`)
	fixedSize = pattern(`\b(length|width|height|weight|thickness) is up to$`)
)

// isBound reports whether a figure is given as a limit on the value, and not as the value.
func (q Question) isBound(t *text, c candidate) bool {
	ts := t.tokens
	mayBeLimit := q.Form == Figure && !among(unitOf(q.Asked.Unit).dimension, "$ stars reviews stock")
	switch {
	case atMost.MatchString(c.lead):
		toldAsLimit := holds.MatchString(c.lead) || isLimit.MatchString(q.Asked.Name) && atMost.FindString(c.lead) == c.lead
		return !mayBeLimit || !toldAsLimit
	case upTo.MatchString(c.lead) && !addsUp.MatchString(c.lead) && (!mayBeLimit || fixedSize.MatchString(c.lead)):
		return true
	case ts.at(c.index+1) == "+" && ts[c.index+1].glued && !ts.isKind(c.index+2, figure):
		return true
	default:
		return c.before == "from" || boundBefore.MatchString(c.lead) || boundAfter.MatchString(t.ahead(c.mention)) || scaleBefore.MatchString(c.before)
	}
}
