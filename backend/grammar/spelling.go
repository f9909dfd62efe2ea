package grammar

import (
	"regexp"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

// slips are listed, not made by rule, so that none is another word. No word that
// carries a bound, a value or the name of a condition has one. Nor has "should", by
// which an answer that quotes the instruction is known not to be giving up.
//
//nolint:misspell // They are meant.
var slips = map[string]string{
	"about": "abuot", "actually": "actualy", "already": "allready", "and": "adn", "another": "anohter",
	"answer": "anwser", "anything": "anythign", "appreciate": "apreciate", "because": "becuase", "before": "befor", "change": "chnage",
	"changes": "chagnes", "checkout": "chekout", "choose": "chosoe", "could": "coudl", "delivery": "delivary", "doesn't": "doesnt",
	"don't": "dont", "everything": "everthing", "exactly": "exacly", "figure": "figrue", "find": "fidn", "going": "goign", "have": "ahve",
	"impossible": "imposible", "instead": "insted", "isn't": "isnt", "just": "jsut", "know": "knwo", "leave": "leav", "looking": "lookign",
	"need": "nede", "nothing": "nothign", "otherwise": "otherwize", "place": "plcae", "please": "plese", "product": "prodcut",
	"really": "realy", "report": "reprot", "search": "serach", "something": "somthing", "store": "stroe",
	"thanks": "thansk", "that": "taht", "that's": "thats", "the": "teh", "there": "ther", "there's": "theres", "through": "throuhg",
	"want": "wnat", "what": "waht", "what's": "whats", "whatever": "whatevr", "which": "whcih", "with": "wiht", "would": "woudl", "you": "yuo",
}

var word = regexp.MustCompile(`[A-Za-z']+`)

// spell writes a template's own words as the voice would.
func (v *Voice) spell(text string) string {
	if v.Lower {
		text = strings.ToLower(text)
	}
	if !v.Misspells {
		return text
	}
	place := v.Seed + v.draws<<8
	return word.ReplaceAllStringFunc(text, func(w string) string {
		place++
		// Short words are many, and would take all of the slips.
		oneIn := uint64(3)
		if len(w) <= 3 {
			oneIn = 10
		}
		if slip := slips[w]; slip != "" && catalog.Hash(place, w)%oneIn == 0 {
			return slip
		}
		return w
	})
}

var (
	spaceBeforeMark = regexp.MustCompile(` ([,.;:?!])( |$)`)
	sentenceStart   = regexp.MustCompile(`(^|[.?!] )[a-z]`)
)

// Join makes one text of sentences, some of which may be empty. It mends the spaces, and starts each sentence as the voice would.
func (v *Voice) Join(sentences ...string) string {
	text := spaceBeforeMark.ReplaceAllString(strings.Join(strings.Fields(strings.Join(sentences, " ")), " "), "$1$2")
	if v.Lower {
		return text
	}
	return sentenceStart.ReplaceAllStringFunc(text, strings.ToUpper)
}
