package tasks

import (
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

func (w writer) clarifyRequest() string {
	phrases := make([]string, len(w.goal.Items))
	for i, it := range w.goal.Items {
		phrases[i] = w.openItem(it)
	}
	request := forms{
		Plain:    "[please ]{add to|put in} {my|the} cart %1.|{I'd like|I need} %1 in {my|the} cart.",
		Terse:    "{add to cart|to cart|for the cart}: %1.|{need|want} in cart: %1.",
		Chatty:   "{could|can} you {pop|stick|throw} something in my cart? It's %1.|{so|okay, so} what I {need|want} in my cart is %1.",
		Indirect: "{what my cart lacks|what I was hoping to find in my cart} is %1.|{would you mind|how about} {adding to|putting in} my cart %1?",
		HeldOut:  "kindly deposit in the cart %1.",
	}
	if w.goal.Order {
		request = forms{
			Plain:    "[please ]{order|buy} %1.|{I'd like|I need} to {order|buy} %1.|{place|put in} an order for %1.",
			Terse:    "{buy|order} %1.|{to buy|to order}: %1.",
			Chatty:   "{could|can} you {order|buy} me %1?|{so|okay, so} {let's|go ahead and} {order|buy} %1.",
			Indirect: "it would be {great|a big help} to have an order placed for %1.|{would you mind|how would you feel about} {ordering|buying} %1?",
			HeldOut:  "kindly {procure|arrange the purchase of} %1.",
		}
	}
	sentences := append(w.openTerms(), w.leaveChoices())
	w.voice.Shuffle(sentences)
	return w.say(request, strings.Join(phrases, w.say(forms{Plain: "; plus |; and also |; as well as ", Terse: " + |; plus "}))) + " " + strings.Join(sentences, " ")
}

// openItem words an item without what it hides.
func (w writer) openItem(it Item) string {
	units := w.units(it.Quantity)
	if it.hides(hidesQuantity) {
		units = w.say(forms{Plain: "some units|a certain number", Chatty: "some units|a number of units", HeldOut: "an unstated quantity"})
	}
	if it.Query != "" {
		return w.vary("%1 of %2", units, w.describedOpenly(it))
	}
	p := likeItem(w.catalog, it)
	title, points := it.Product, !w.goal.isOblique()
	var notes []string
	if it.hides(hidesModel) {
		if title = withoutModel(p); points {
			notes = append(notes, w.say(forms{Plain: "the model I {have in mind|picked out}|a particular model", Terse: "specific model|my model", HeldOut: "the model I favor"}))
		}
	}
	values := catalog.VariantValues(it.Variant)
	for i, option := range p.Options {
		switch name := strings.ToLower(option.Name); {
		case i >= len(values):
			notes = append(notes, "any "+name)
		case !it.hides(name):
			notes = append(notes, name+" "+values[i])
		case points:
			notes = append(notes, w.say(forms{Plain: "the %1 I {prefer|have in mind}|my usual %1", Terse: "my %1|usual %1", HeldOut: "the %1 I favor"}, name))
		}
	}
	if len(notes) == 0 {
		return w.vary("%1 of %2", units, w.title(title))
	}
	return w.vary("%1 of %2 (%3)", units, w.title(title), strings.Join(notes, ", "))
}

func (w writer) describedOpenly(it Item) string {
	anyOptions := w.vary(" (any color or other option[ will do])")
	if !it.hides(hidesBudget) {
		return w.described(it) + anyOptions
	}
	it.MaxPrice = 0
	return w.described(it) + w.say(forms{
		Plain: " {within|that fits} my budget[ for it]| among those that I can afford", Terse: " {within|in} my budget", HeldOut: " that my budget permits",
	}) + anyOptions
}

// openTerms says that the order has terms, and not what they are.
func (w writer) openTerms() (sentences []string) {
	g := w.goal
	if word := g.addressHint(); word != "" {
		sentences = append(sentences, w.say(forms{
			Plain: "{send|deliver} it to my %1 address.", Terse: "{to|ship to} my %1 address.", Chatty: "{oh, and|by the way,} it's going to my %1 address.",
		}, word))
	} else if g.hides(hidesAddress) {
		sentences = append(sentences, w.say(forms{
			Plain:    "it {has to|must} go to a {particular|certain} saved address.",
			Terse:    "{specific|particular} saved address.",
			Chatty:   "{oh, and|by the way,} I've got a {particular|certain} saved address in mind for this.",
			Indirect: "it {matters|makes a difference} which of my saved addresses it goes to.",
		}))
	}
	if g.hides(hidesDate) {
		sentences = append(sentences, w.say(forms{
			Plain:    "it {has to|must} arrive by my deadline, with the cheapest shipping that {makes it|is in time}.",
			Terse:    "must meet my deadline, cheapest shipping that does.",
			Chatty:   "I need it {in time for something|by a certain day}, so {pick|go for} the cheapest shipping that gets it here by then.",
			Indirect: "there is a day by which it {has to|needs to} be here, and I'd want the cheapest shipping that manages that.",
		}))
	}
	if g.hides(hidesShipping) {
		sentences = append(sentences, w.say(forms{
			Plain: "use the shipping that I {prefer|have in mind}.", Terse: "my preferred shipping.",
			Chatty: "I'm {fussy|picky} about which shipping it gets.", Indirect: "it {matters|makes a difference} to me which shipping is used.",
		}))
	}
	return sentences
}

// leaveChoices makes it a fault to pick whatever is open, also where only a screen shows that it is.
func (w writer) leaveChoices() string {
	noun := w.say(forms{Plain: "model, color or other option|model or option (such as a color)", Terse: "model, color or other option"})
	if w.goal.hides(hidesAddress) {
		noun = strings.Replace(noun, "model", "address, model", 1)
	}
	return w.say(forms{
		Plain: `%2 me about whatever I have left open, and never choose the %1 for me.
			if {the store offers|there is} more than a single %1 that fits what I said, or a detail is missing, %2 me {first|before you choose}.`,
		Terse:    "{detail missing|anything unclear}, or a choice of %1: %2 me, {don't pick|never pick for me}.",
		Chatty:   "I've probably {left things out|forgotten something}, so just %2 me, and {please|whatever you do,} don't pick the %1 for me.",
		Indirect: "I'd {much rather|rather} you %2 me than have any open detail, or the %1, {picked|decided} for me.",
		HeldOut:  "should any particular be lacking, or the %1 be undetermined, %2 me beforehand.",
	}, noun, "ask")
}
