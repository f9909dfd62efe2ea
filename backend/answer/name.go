package answer

import (
	"slices"
	"strings"
)

// span is the tokens [from, to).
type span struct{ from, to int }

func (k Key) judgeName(instruction string, ts tokens) Grade {
	hits, others := k.mentions(ts, spell(instruction))
	switch {
	case len(hits) == 0 && others == 0:
		return Missing
	case len(hits) == 0:
		return Wrong
	case others > 0:
		return Several
	}
	for _, hit := range hits {
		ts.mask(hit.from, hit.to)
	}
	for _, hit := range hits {
		after := hit.to
		for ts.is(after, ",", `"`, "'", ")", "(") {
			after++
		}
		if ts.at(after) == "or" || ts.at(hit.from-1) == "or" || ts.at(hit.from-1) == "the" && ts.at(hit.from-2) == "or" {
			return Hedged
		}
		if grade := stance(ts, hit.from, hit.to); grade != Right {
			return grade
		}
	}
	return Right
}

// mentions finds where the text names the product, and counts where it names
// another. A title may be cut short while it still fits only one product, and its
// brand may stand elsewhere in the text. Words of the instruction name no rival.
func (k Key) mentions(ts tokens, instruction []string) (hits []span, others int) {
	texts, places := spelling(ts)
	own := spell(k.Name)
	if len(own) == 0 {
		return nil, 0
	}
	rivals := make([][]string, len(k.Rivals))
	for i, rival := range k.Rivals {
		rivals[i] = spell(rival)
	}
	branded := slices.Contains(texts, own[0])
	for i := 0; i < len(texts); {
		length, unique, mine := longestTitle(texts[i:], own, rivals, 0)
		if length == 0 && branded {
			// One word without its brand is too little to name the product, but enough to name a rival series.
			if length, unique, mine = longestTitle(texts[i:], own, rivals, 1); length < 2 && mine {
				length = 0
			}
		}
		switch {
		case length == 0:
			if isRivalModel(texts[i], own, rivals) {
				others++
			}
		case mine && unique && length >= min(2, len(own)):
			hits = append(hits, span{places[i], places[i+length-1] + 1})
		case !mine && !containsRun(instruction, texts[i:i+length]):
			others++
		}
		i += max(length, 1)
	}
	return hits, others
}

// longestTitle matches the start of texts against the titles, or with skip 1
// against those of the product's own brand, less that brand. It says whether the
// product is among the best matches, and whether it is the only one.
func longestTitle(texts, own []string, rivals [][]string, skip int) (length int, unique, mine bool) {
	ownLength := shared(texts, own[skip:])
	rivalLength, rivalWhole := 0, false
	for _, rival := range rivals {
		if len(rival) <= skip || skip > 0 && rival[0] != own[0] {
			continue
		}
		n := shared(texts, rival[skip:])
		if n > rivalLength {
			rivalLength, rivalWhole = n, false
		}
		rivalWhole = rivalWhole || n == rivalLength && n == len(rival)-skip && len(rival) > 1
	}
	// Of two titles that match as far, one that is spelled to its end is meant.
	switch {
	case ownLength > rivalLength, ownLength == rivalLength && ownLength == len(own)-skip:
		return ownLength, true, true
	case ownLength == rivalLength && !rivalWhole:
		return ownLength, false, true
	default:
		return rivalLength, true, false
	}
}

// isRivalModel finds a model code such as "k300" that only a rival has.
func isRivalModel(text string, own []string, rivals [][]string) bool {
	if text[0] <= '9' || !strings.ContainsAny(text, "0123456789") || slices.Contains(own, text) {
		return false
	}
	return slices.ContainsFunc(rivals, func(rival []string) bool { return slices.Contains(rival, text) })
}

func containsRun(texts, run []string) bool {
	for i := range texts {
		if shared(texts[i:], run) == len(run) {
			return true
		}
	}
	return false
}
