package tasks

import (
	"strconv"
	"strings"
)

func (w writer) researchRequest() string {
	g, it := w.goal, w.goal.Items[0]
	var musts []string
	if g.Owns != nil {
		musts = append(musts, w.fitRule())
	}
	if len(g.Specs) > 0 {
		musts = append(musts, w.specsRule())
	}
	if g.Claim != "" {
		musts = append(musts, w.claimRule())
	}
	if g.NoDefect != "" {
		musts = append(musts, w.defectRule())
	}
	w.voice.Shuffle(musts)
	if g.Owns != nil && g.Owns.Bought != nil {
		musts = append(musts, w.liveOrders())
	}
	deed := w.vary("{add %1 of it to|put %1 of it in} {my|the} cart", w.units(it.Quantity))
	if g.Order {
		deed = w.vary("{order|buy} %1 of it", w.units(it.Quantity))
	}
	return w.say(forms{
		Plain: `{find|look for} the %1 model that {meets|satisfies} {all of the following|every condition below}, and %2.
			{work out|check} which %1 model {meets|satisfies} {my requirements|these conditions}, {and|then} %2.`,
		Terse: `{find|pick} the %1 model {meeting|that meets} {all of this|these musts}, {then|and} %2.
			{need|want} the right %1 model, %2.`,
		Chatty: `I'm {a bit picky|being fussy} {here|this time}, so {track down|dig up} the %1 model that {ticks all my boxes|gets all of this right} and %2.
			{could|can} you {do some digging|read up} on the %1 models? {Find|Spot} the model that {passes|clears} everything below, and %2.`,
		Indirect: `it would {help|be a relief} if {someone|you} could tell which %1 model {meets|lives up to} {all of this|my conditions}, and %2.
			I {haven't had time|never found the time} to {research|compare} the %1 models, and {hope|was hoping} you would find the model that meets all of this and %2.`,
		HeldOut: `{ascertain|establish} which %1 model {fulfils|conforms to} the criteria hereunder, and %2.`,
	}, it.Query, deed) + " " + strings.Join(musts, " ")
}

func (w writer) fitRule() string {
	owned := w.goal.Owns
	host := "my " + w.quote(owned.Product)
	if owned.Bought != nil {
		host = w.purchase(owned.Bought)
	}
	return w.say(forms{
		Plain:    "it {must|has to} {work|be compatible} with %1.|its page must list it as working with %1.",
		Terse:    "must {work|be compatible} with %1.|{works|compatible} with: %1.",
		Chatty:   "it's {no use|no good} to me unless it works with %1.|{make sure|do check that} it {works|is compatible} with %1.",
		Indirect: "{it would need|I'd expect it} to {work|be compatible} with %1.",
		HeldOut:  "compatibility with %1 is indispensable.",
	}, host)
}

func (w writer) specsRule() string {
	p := nearest(w.catalog, w.goal.Items[0].Query)
	var bounds []string
	for _, b := range w.goal.Specs {
		spec, _ := b.of(p)
		value := strings.TrimSpace(strconv.Itoa(b.Min+b.Max) + " " + spec.Unit)
		bound := forms{Plain: "%1 of {at least %2|%2 or more|no less than %2}", Terse: "%1 {%2 or more|min %2|at least %2}", HeldOut: "%1 of a minimum of %2"}
		if b.Max > 0 {
			bound = forms{Plain: "%1 of {at most %2|%2 or less|no more than %2}", Terse: "%1 {%2 or less|max %2|at most %2}", HeldOut: "%1 of a maximum of %2"}
		}
		bounds = append(bounds, w.say(bound, b.Name, value))
	}
	return w.say(forms{
		Plain:    "its specs {must|have to} {show|give} %1.|the specs must {list|include} %1.",
		Terse:    "{specs|required specs}: %1.",
		Chatty:   "{spec-wise|as for the specs}, {I need|I'm after} %1.",
		Indirect: "the specs {would have|ought} to {show|give} %1.",
		HeldOut:  "the specifications are to state %1.",
	}, w.and(bounds...))
}

// claimRule asks for a yes, as a product whose questions never raise the claim is wrong too.
func (w writer) claimRule() string {
	return w.say(forms{
		Plain:    "in its questions and answers, the seller {must|has to} {confirm|say} that %1.|an answer in its Q&A must confirm that %1.",
		Terse:    "{Q&A|seller in Q&A} must {confirm|say} %1.",
		Chatty:   "I {want|need} to see the seller {confirm|actually say} in {the Q&A|the questions and answers} that %1.",
		Indirect: "I'd only {trust|want} it if the seller {confirms|says} in its questions and answers that %1.",
		HeldOut:  "the vendor is to have attested, in the questions and answers, that %1.",
	}, w.goal.Claim.Clause())
}

// defectRule says that every review counts, as the agent must read them all.
func (w writer) defectRule() string {
	return w.say(forms{
		Plain:    "none of its written reviews may report %1 {with it|in this product}, so {read|check} them all.|{read|check} all of its written reviews: no reviewer may have had %1 with it.",
		Terse:    "{read|check} all written reviews, none may report %1 with it.",
		Chatty:   "{go through|read} all the written reviews, because if even a single buyer {had|ran into} %1 with it, {I don't want it|it's out}.",
		Indirect: "a single written review that reports %1 with it would {put me off|rule it out}, so they all need {reading|checking}.",
		HeldOut:  "peruse every written review, as any that attests to %1 with it is disqualifying.",
	}, w.goal.NoDefect.Noun())
}
