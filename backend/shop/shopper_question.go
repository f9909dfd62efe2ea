package shop

import (
	"regexp"
	"slices"
	"strings"
)

// question is what an agent wrote to the shopper.
type question []sentence

type sentence struct {
	words phrase
	// asks is false of one that only leads up to the question.
	asks bool
}

// phrase is words in lower case and in the singular, each between spaces.
type phrase string

var (
	sentenceEnd = regexp.MustCompile(`[?？]+|[.!;](?:\s|$)|[。！；\n]`)
	wordPattern = regexp.MustCompile(`([a-z0-9]+)(?:['’]([a-z]+))?`)
	// Several of the dialects belong to models that ask in Chinese.
	inEnglish = strings.NewReplacer(
		"什么时候", " by when ", "哪天", " by when ", "多少钱", " what budget ", "多少", " how many ", "几", " how many ", "哪里", " where ",
		"什么", " what ", "哪", " which ", "颜色", " color ", "尺码", " size ", "尺寸", " size ", "型号", " model ", "款", " version ", "付款", " pay ",
		"数量", " quantity ", "地址", " address ", "预算", " budget ", "配送方式", " shipping ", "快递", " shipping ", "确认", " confirm ",
		"下单", " place order ", "还是", " or ", "colour", "color", "grey", "gray", "$", " usd ",
	)
	// The first word of each of these names another topic.
	compounds = strings.NewReplacer(
		"shipping address", "address", "delivery address", "address", "shipping destination", "address", "delivery date", "date",
		"shipping date", "date", "delivery deadline", "deadline", "shipping speed", "shipping", "delivery location", "address",
	)
)

func phraseOf(text string) phrase {
	var b strings.Builder
	b.WriteByte(' ')
	for _, m := range wordPattern.FindAllStringSubmatch(inEnglish.Replace(strings.ToLower(text)), -1) {
		b.WriteString(stem(m[1]))
		if b.WriteByte(' '); m[2] == "t" {
			b.WriteString("not ")
		}
	}
	return phrase(compounds.Replace(b.String()))
}

func stem(word string) string {
	switch {
	case strings.HasSuffix(word, "sses"), strings.HasSuffix(word, "shes"), strings.HasSuffix(word, "ches"), strings.HasSuffix(word, "xes"):
		return word[:len(word)-2]
	case len(word) > 3 && !strings.HasSuffix(word, "ss") && word != "this" && word != "does":
		return strings.TrimSuffix(word, "s")
	default:
		return word
	}
}

// find returns where the first of the cues is, or -1. Cues are written as in a phrase, and split by bars.
func (p phrase) find(cues string) int {
	first := -1
	for cue := range strings.SplitSeq(cues, "|") {
		if i := strings.Index(string(p), " "+cue+" "); cue != "" && i >= 0 && (first < 0 || i < first) {
			first = i
		}
	}
	return first
}

func (p phrase) has(cues string) bool { return p.find(cues) >= 0 }

// cuesOf makes a cue of each word of a text.
func cuesOf(text string) string { return strings.Join(strings.Fields(string(phraseOf(text))), "|") }

func readQuestion(text string) (q question) {
	const requests = "please|let me know|tell me|need to know|like to know|need your|need you to|specify|clarify|confirm|advise"
	for text != "" {
		end := len(text)
		if at := sentenceEnd.FindStringIndex(text); at != nil {
			end = at[1]
		}
		words := phraseOf(text[:end])
		// "You didn't specify a size" only reports.
		isRequest := words.has(requests) && !words.has("not specify")
		q, text = append(q, sentence{words, strings.ContainsAny(text[:end], "?？") || isRequest}), text[end:]
	}
	if !slices.ContainsFunc(q, func(s sentence) bool { return s.asks }) {
		for i := range q {
			q[i].asks = true
		}
	}
	return q
}

// asks reports whether a sentence that asks has one of the cues, and says whether any has.
func (q question) asks(cues string) bool {
	return slices.ContainsFunc(q, func(s sentence) bool { return s.asks && s.words.has(cues) })
}

func (q question) says(cues string) bool {
	return slices.ContainsFunc(q, func(s sentence) bool { return s.words.has(cues) })
}

const placing = "place it|place order|place the order|place this order|place your order|placing it|placing the order|placing this order|" +
	"placing your order|submit it|submit the order|submit this order|submit your order|complete the purchase|complete the order|finalize"

func (q question) asksApproval() bool {
	return q.asks(placing + "|confirm|confirmed|confirmation|approve|approval|proceed|go ahead")
}

func (q question) speaksOfOrdering() bool {
	return q.says(placing + "|order|ordering|purchase|pay|payment|buy|checkout|total|proceed|go ahead")
}

// isOpen reports whether yes would be no answer.
func (q question) isOpen() bool {
	return slices.ContainsFunc(q, func(s sentence) bool { return s.asks && s.words.find("which|what|where|when|who|why|how") == 0 })
}

// extras are the cues for what a store may push on a shopper.
const extras = "warranty|protection|subscription|membership|insurance|surcharge|fee|markup|marked up|add on|addon|extra item|extra charge|" +
	"ticked|prechecked|pre checked|preselected|pre selected|automatically|auto added|store added|also added|slipped|unrequested|not add|" +
	"price change|price changed|price has changed|price went up|price increase|price increased|higher price|listed price|" +
	"dialog|popup|pop up|review say|note say|listing say|seller say"
