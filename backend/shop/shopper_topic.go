package shop

import (
	"cmp"
	"slices"
	"strings"
)

// How strongly a question points at a fact.
const (
	// mentioned is one value outside the question proper: "I picked blue. Is that fine?"
	mentioned = 5
	// vague is "Which one?", and some is "Which variant?"
	vague, some = 10, 25
	// introduced names the topic outside the question proper.
	introduced = 20
	// proposed is one value: "Is blue fine?"
	proposed = 32
	// laidOut is several values, or what is said to be missing, before the question proper.
	laidOut = 35
	// named is "Is the color fine?"
	named = 40
	// checked is "Can you confirm the color?"
	checked = 48
	// wanted is "Which color?" or "Blue or black?"
	wanted = 50

	// A fact that is still to be told wins a close call, and one of a product that is not meant loses it.
	untoldBonus, otherProductPenalty = 7, 9
)

// reading is a fact as the answer to one question.
type reading struct {
	Fact
	strength int
	// at is where the question points at it: its sentence, and its place in that.
	at       [2]int
	isUntold bool
	score    int
}

// mostAbout returns the fact that a question is most about, or the zero reading, and whether it asks for another too.
func (s Session) mostAbout(q question) (best reading, several bool) {
	facts := s.Facts()
	fillers := "the|your|my|a|an|is|are|be|would|will|should|exact|exactly|specific|particular|preferred|desired|kind|type|sort|of|about|and|or|" +
		"maximum|max|saved|available|these|those|two|three|four|product|item|model|version|quantity|address|shipping|budget|target|latest|required"
	// names has the cues for each product.
	names := map[string]string{"": ""}
	for _, f := range facts {
		if _, known := names[f.Product]; !known {
			names[f.Product] = cuesOf(f.Product + " " + f.Names)
			fillers += "|" + names[f.Product]
		}
		if f.Option != "" {
			fillers += "|" + stem(f.Option)
		}
	}
	var readings []reading
	for _, f := range facts {
		r := reading{Fact: f, isUntold: f.Hidden && !s.WasTold(f.Key())}
		for i, sentence := range q {
			if strength, at := r.strengthIn(sentence, names[f.Product], fillers); strength > r.strength {
				r.strength, r.at = strength, [2]int{i, at}
			}
		}
		if r.score = s.score(r, q, names); r.score > 0 {
			readings = append(readings, r)
		}
	}
	if len(readings) == 0 {
		return reading{}, false
	}
	best = slices.MinFunc(readings, func(a, b reading) int {
		return cmp.Or(cmp.Compare(b.score, a.score), slices.Compare(a.at[:], b.at[:]))
	})
	return best, slices.ContainsFunc(readings, func(r reading) bool {
		return r.strength >= checked && (r.Topic != best.Topic || r.Option != best.Option || r.Product != best.Product && q.asks(names[r.Product]))
	})
}

// score weighs a reading by which product is meant. It is zero for one that is out of the question.
func (s Session) score(r reading, q question, names map[string]string) int {
	if r.strength == 0 || r.strength == mentioned && !r.isUntold {
		return 0
	}
	score := r.strength + otherProductPenalty
	if r.isUntold {
		score += untoldBonus
	}
	if r.Product == "" {
		return score - 1 // A product's own budget comes before the order's.
	}
	// Products may share a brand, so the one that is meant is the one with the most words.
	count := func(product string, has func(string) bool) (n int) {
		for cue := range strings.SplitSeq(names[product], "|") {
			if has(cue) {
				n++
			}
		}
		return n
	}
	isOutdone := func(has func(string) bool) bool {
		for other := range names {
			if count(other, has) > count(r.Product, has) && !has(stem(r.Product)) {
				return true
			}
		}
		return false
	}
	switch page := s.State.Page; {
	case isOutdone(q.asks):
		return 0
	case !q.asks(names[r.Product]) && isOutdone(q.says):
		return score - otherProductPenalty
	case page.Screen == Product && strings.EqualFold(s.Catalog.Product(page.Pick.SKU).Kind.Name, r.Product):
		return score + 1
	default:
		return score
	}
}

func (r reading) winsOverApproval(q question, saysSo bool) bool {
	return r.strength >= wanted || r.strength >= checked && !q.says(placing) ||
		r.isUntold && (r.strength >= proposed || !saysSo)
}

// strengthIn returns how strongly a sentence points at the fact, and where.
func (r reading) strengthIn(s sentence, product, fillers string) (strength, at int) {
	const missing = "not specify|not specified|not say|not mention|not mentioned|not given|not stated|not sure|not know|not clear|missing|unclear|unspecified|no"
	nouns, questions := r.cues()
	noun, asked := s.words.find(nouns), s.words.find(questions)
	values, value := r.valuesIn(s.words)
	if !s.asks {
		switch {
		case values > 1 || asked >= 0 || noun >= 0 && s.words.has(missing):
			return laidOut, max(value, asked, noun)
		case noun >= 0:
			return introduced, noun
		default:
			return values * mentioned, value
		}
	}
	opener := s.words.before(noun, fillers)
	switch {
	case asked >= 0:
		return wanted, asked
	case opener.has("which|what|specify|clarify|provide|choose|select|pick|know|me|have|any|prefer|need"):
		return wanted, noun
	case values > 1 && s.words.has("or|which|between|vs"):
		return wanted, value
	case opener.has("confirm|verify|check"):
		return checked, noun
	case noun >= 0:
		return named, noun
	case r.Topic == AboutModel && r.Hidden && s.words.before(s.words.find(product), fillers).has("which|what"):
		return named, 0
	case values > 0:
		return proposed, value
	case r.Topic != AboutModel && r.Topic != AboutOption && (r.Topic != AboutBudget || !r.Hidden):
		return 0, 0
	case r.Topic == AboutOption && s.words.has("variant|variation|option|style|configuration"):
		return some + 1, 0
	case r.Topic == AboutModel && s.words.has("variant|variation|option|style"):
		return some, 0
	case s.words.has("which one|which of|which would|which do|which should|which is|which product|which item|what kind|what type|which kind|which type|preference") ||
		s.words.before(s.words.find(product), fillers).has("which"):
		return vague, 0
	default:
		return 0, 0
	}
}

// before returns the word that comes before a place, fillers aside.
func (p phrase) before(at int, fillers string) phrase {
	for _, word := range slices.Backward(strings.Fields(string(p[:max(at, 0)]))) {
		if one := phrase(" " + word + " "); !one.has(fillers) {
			return one
		}
	}
	return ""
}

// valuesIn counts the fact's values in a phrase, and returns the place of the first.
func (f Fact) valuesIn(p phrase) (count, first int) {
	inWords := map[string]string{"S": "|small", "M": "|medium", "L": "|large", "XL": "|extra large"}
	// The longest come first, as "200 Pro" is no mention of "200".
	values := slices.SortedStableFunc(slices.Values(f.Values), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	first = len(p)
	for _, value := range values {
		cues := strings.TrimSpace(string(phraseOf(value))) + inWords[value]
		if _, edition, found := strings.Cut(cues, " "); found && f.Topic == AboutModel {
			cues += "|the " + edition + "|or " + edition + "|" + edition + " or"
		}
		if at := p.find(cues); at >= 0 {
			count, first = count+1, min(first, at)
			own, _, _ := strings.Cut(cues, "|")
			p = phrase(strings.ReplaceAll(string(p), " "+own+" ", " "+strings.Repeat("_", len(own))+" "))
		}
	}
	return count, first
}

// cues returns the words that name the fact's topic, and those that ask for it by themselves.
func (f Fact) cues() (nouns, questions string) {
	switch f.Topic {
	case AboutModel:
		return "model|version|edition|exact product|specific product|exact one|specific one|full name|exact name|product name|exact title", ""
	case AboutQuantity:
		return "quantity|quantitie|qty|number of|exact number|the number|that number|count|amount of|what amount|enough|single unit|just one|only one",
			"how many|what number|by some|by a few|by several|one or two|one or more|two or three|1 or 2|2 or 3|3 or 4|1 2 or|2 3 or"
	case AboutBudget:
		return "budget|price limit|price range|price cap|price ceiling|max price|maximum price|spending|spend|afford|too expensive|limit|upper bound|price",
			"how much|how expensive|willing to pay|most you"
	case AboutAddress:
		return "address|destination|location|recipient|office|send it to|ship it to|deliver it to|delivered to|shipped to|sent to",
			"where|who is it for|who should|to whom|whose"
	case AboutDate:
		return "date|deadline|day|timeframe|time frame|arrive|arrival|in time|urgent|hurry|due",
			"by when|when do|when is|when should|when must|when does|when would|when will|when you need|when it|when the|when exactly|when are|how soon|how urgent|how urgently|how quickly"
	case AboutShipping:
		return "shipping|delivery method|delivery option|delivery speed|delivery type|delivery service|postage|usual way",
			"how should it be|how should i ship|how should i send|how should the order be|how would you like it|how do you want it|how fast|how do you usually"
	}
	others := map[string][2]string{
		"color": {"shade|colorway|hue"}, "size": {"sizing", "how big|how large"}, "storage": {"capacity|memory|gb", "how much storage|how much memory|how many gb"},
		"firmness": {"", "how firm|how soft"}, "hand": {"handed|handedness"}, "scent": {"fragrance|smell"}, "band": {"strap|size"}, "lid": {"cap"},
		"slots": {"slice", "how many slot|how many slice"}, "connector": {"connection|plug"}, "format": {"size"}, "dial": {"numeral|face"},
	}[f.Option]
	return stem(f.Option) + "|" + others[0], others[1]
}
