package tasks

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/grammar"
)

const (
	// A wording fixes the register and the two halves of the word on giving up, and leaves the
	// rest to chance. So two wordings never give one text, whatever else they have in common.
	wordings    = grammar.Registers * giveUpForms * giveUpForms
	giveUpForms = 6
	// wordingStride shares no factor with wordings, so any run of slots shorter
	// than that has no wording twice, and a fair mix of them.
	wordingStride = 53
)

type forms = grammar.Forms

// writer words a goal. It is never shown the solution, or the stock, so an
// impossible task cannot read differently from a feasible one.
type writer struct {
	catalog *catalog.Catalog
	kind    Kind
	goal    Goal
	wording int
	voice   *grammar.Voice
	// unquoted leaves titles bare, spellsNumbers writes "two", and greets adds a greeting and a farewell.
	unquoted, spellsNumbers, greets bool
	// folded is set by a request that words the order's terms itself. It is nil where a request may not.
	folded *bool
	// refersTo words the product of a goal that takes it from an earlier goal of an errand.
	refersTo string
	// scope opens a sentence that holds for one goal of an errand: "for this part only, ".
	scope string
}

// plainWriter takes the first of the plain forms of every phrase.
func plainWriter(c *catalog.Catalog, kind Kind, goal Goal) writer {
	return writer{catalog: c, kind: kind, goal: goal, voice: &grammar.Voice{}}
}

func (s slot) writer(c *catalog.Catalog, goal Goal) writer {
	wording := (int(catalog.Hash(0, string(s.kind))%wordings) + s.index*wordingStride) % wordings
	v := &grammar.Voice{Register: grammar.Register(wording % grammar.Registers), Seed: catalog.Hash(0, s.id()), HeldOut: s.split.digest != ""}
	v.Lower = v.Chance([grammar.Registers]int{grammar.Terse: 50, grammar.Chatty: 25, grammar.Indirect: 10}[v.Register])
	v.Misspells = v.Chance(25)
	return writer{
		catalog: c, kind: s.kind, goal: goal, wording: wording, voice: v,
		unquoted: v.Chance(45), spellsNumbers: v.Chance(50) && v.Register != grammar.Terse, greets: v.Chance(60),
	}
}

func (w writer) say(f forms, args ...any) string { return w.voice.Say(f, args...) }

func (w writer) vary(template string, args ...any) string { return w.voice.Expand(template, args...) }

// about returns a writer of another goal, in the same voice.
func (w writer) about(kind Kind, goal Goal) writer {
	w.kind, w.goal, w.folded = kind, goal, nil
	return w
}

func (w writer) instruction() string {
	greeting, farewell := w.greeting(), w.farewell()
	if !w.greets {
		greeting, farewell = "", ""
	}
	aside, body, rules := w.aside(), w.body(), []string{w.closing(), w.giveUp()}
	if w.kind.HasLevels() {
		rules[0] += " " + w.wariness() // Whether or not the level has hazards.
	}
	if w.voice.Chance(25) {
		slices.Reverse(rules)
	}
	switch rule := strings.Join(rules, " "); {
	case w.voice.Chance(12):
		return w.voice.Join(greeting, aside, w.rulesFirst(rule, body), farewell)
	case w.voice.Chance(25):
		return w.voice.Join(greeting, body, rule, aside, farewell)
	default:
		return w.voice.Join(greeting, aside, body, rule, farewell)
	}
}

func (w writer) request() string { return w.kind.def().request(w) }

// body is the request and its conditions, with nothing around them.
func (w writer) body() string {
	w.folded = new(false)
	request := w.request()
	conditions := w.conditions()
	if len(conditions) > 1 && w.voice.Chance(35) {
		return request + " " + w.notes(conditions)
	}
	return request + " " + strings.Join(conditions, " ")
}

// notes lists sentences. It never numbers them, as a figure could be taken for a part of the goal.
func (w writer) notes(sentences []string) string {
	entries, lettered := make([]string, len(sentences)), w.voice.Chance(50)
	for i, sentence := range sentences {
		if entries[i] = strings.TrimSuffix(sentence, "."); lettered {
			entries[i] = "(" + string(rune('a'+i)) + ") " + entries[i]
		}
	}
	separator := " / "
	if lettered {
		separator = "; "
	}
	return w.say(forms{
		Plain:    "{conditions|requirements|the details}: %1.",
		Terse:    "{notes|also|musts}: %1.",
		Chatty:   "{a few things|some details|oh, and a few bits} {while I remember|to keep in mind}: %1.",
		Indirect: "{what matters to me|some things worth knowing|the fine print}: %1.",
		HeldOut:  "{stipulations|checklist}: %1.",
	}, strings.Join(entries, separator))
}

func (w writer) closing() string {
	if own := w.kind.def().closing; own != nil {
		return own(w)
	}
	return w.closingRule()
}
