package answer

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
	deniedAfter = pattern(`^(is|was|are|would be) (not( (it|the|its|my|right|correct|true|accurate|what)\b| ?[.!]?$)|wrong|incorrect|false|outdated|what \w+ \w+ not)|^(では|じゃ|가 아|이 아)`)
)

func isNegated(words string) bool { return negation.MatchString(harmless.ReplaceAllString(words, "")) }

// isDenied reports whether a mention's clause says that it is not so.
func isDenied(m mention) bool {
	return isNegated(m.lead) || deniedAfter.MatchString(m.after)
}
