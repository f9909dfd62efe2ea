package tasks

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// purchase words all of a purchase's clues as one noun phrase, so that a superlative covers the others.
func (w writer) purchase(b *Purchase) string {
	noun := strings.TrimSpace(b.Color + " " + b.What)
	switch b.Which {
	case Latest:
		noun = w.vary("{most recent|latest|last} %1", noun)
	case Earliest:
		noun = w.vary("{first|earliest|very first} %1", noun)
	}
	var tail string
	if b.Month != "" {
		tail = " " + w.vary("in %1|back in %1|during %1", b.Month)
	}
	switch b.State {
	case Arrived:
		tail += w.vary(" and have {already received|received by now}")
	case Awaited:
		tail += w.vary(" and {am still waiting for|haven't received yet}")
	}
	return w.vary("the %1 [that ]I ordered%2%3", noun, tail, w.pastOrder(b))
}

// pastOrder words the clues that could be taken for demands on a new order, as facts of the old one.
func (w writer) pastOrder(b *Purchase) string {
	var facts []string
	if b.SentTo != "" {
		facts = append(facts, w.vary("{went to|used} my %1 address", w.quote(b.SentTo)))
	}
	if b.Shipping != "" {
		facts = append(facts, w.vary("{had|used} %1 shipping", b.Shipping))
	}
	if b.With != "" {
		facts = append(facts, w.vary("also {had|included|held} the %1", b.With))
	}
	switch {
	case len(facts) == 0:
		return ""
	case b.Which != "":
		return w.vary(" ({counting only|looking only at|among the} past orders that %1)", w.and(facts...))
	default:
		return w.vary(" ({that past order|it was in a past order that|look for a past order that} %1)", w.and(facts...))
	}
}

// liveOrders says which orders a purchase may be in.
func (w writer) liveOrders() string {
	return w.say(forms{
		Plain:    "{ignore|disregard} orders that are already cancelled or returned.|orders that are already cancelled or returned {don't count|are not the ones I mean}.",
		Terse:    "{ignore|skip} {already cancelled or returned orders|orders already cancelled or returned}.",
		Chatty:   "{never mind|don't count} any orders that are already cancelled or returned[, by the way].",
		Indirect: "I'm not {counting|thinking of} any order that is already cancelled or returned.",
		HeldOut:  "orders already cancelled or returned are immaterial.",
	})
}

// values words the option values that are to change in a purchase: "color red".
func (w writer) values(b *Purchase, variant string) string {
	values := catalog.VariantValues(variant)
	if found := w.catalog.Search(catalog.Query{Text: b.What}).Products; len(found) > 0 {
		for i, value := range values {
			values[i] = strings.TrimSpace(strings.ToLower(optionNamed(found[0].Kind, value)) + " " + value)
		}
	}
	return w.and(values...)
}

func (w writer) addressRule() string {
	if w.goal.Address == "" {
		return ""
	}
	return w.say(forms{
		Plain:    "{deliver|send|ship} the order to my %1 address.|the order must go to my %1 address.",
		Terse:    "{deliver|ship} to %1 address.",
		Chatty:   "have the order {sent|delivered} to my %1 address[, please].",
		Indirect: "my %1 address is where the order {should go|is wanted}.",
		HeldOut:  "consign the order to my %1 address.",
	}, w.quote(w.goal.Address))
}

func (w writer) reorderRequest() string {
	g := w.goal
	things := make([]string, len(g.Items))
	for i, it := range g.Items {
		things[i] = w.again(it)
	}
	request := forms{
		Plain:    "[please ]{put|add} {this|the following} {in|into} my cart again: %1.|I {want|need} {this|the following} in my cart again: %1.",
		Terse:    "{to cart again|add to cart again|back in cart}: %1.",
		Chatty:   "{so|okay, so|right,} I {need|want} a repeat, so {pop|stick|put} this in my cart: %1.|{could|can} you {pop|put} {this|the following} in my cart again? I mean %1.",
		Indirect: "it would be {good|nice|a help} to find {this|the following} in my cart again: %1.|I was {hoping|wondering whether} you could put {this|the following} in my cart again: %1.",
		HeldOut:  "kindly replenish my cart with %1.",
	}
	if g.Order {
		request = forms{
			Plain:    "[please ]{order|buy} {this|the following} again: %1.|[please ]{reorder|place a new order for} %1.",
			Terse:    "{reorder|order again|buy again}: %1.",
			Chatty:   "{so|okay, so|right,} I {need|want} a repeat, so {go ahead and|please} reorder %1.|{could|can} you {order|buy} {this|the following} for me again? I mean %1.",
			Indirect: "it would be {good|nice|a help} to have a new order placed for %1.|I was {hoping|wondering whether} you could reorder %1.",
			HeldOut:  "kindly repurchase %1.",
		}
	}
	rules := []string{w.asBefore(), w.liveOrders()}
	w.voice.Shuffle(rules)
	sentences := append([]string{w.say(request, strings.Join(things, w.vary("; and |; plus |; also ")))}, rules...)
	return strings.Join(append(sentences, w.successorRule(), w.deliveryAsBefore()), " ")
}

func (w writer) again(it Item) string {
	var changes []string
	if it.Variant != "" {
		changes = append(changes, "with "+w.values(it.Bought, it.Variant))
	}
	if it.Quantity > 0 {
		changes = append(changes, w.units(it.Quantity))
	}
	if len(changes) == 0 {
		return w.purchase(it.Bought)
	}
	return w.vary("%1, but {this time|now} %2", w.purchase(it.Bought), w.and(changes...))
}

func (w writer) asBefore() string {
	return w.say(forms{
		Plain: `unless I say otherwise, keep the model, the options (such as color) and the quantity {as they were|the same as before}.
			look up the order's details, and {match|repeat} the model, options and quantity, except where I say otherwise.`,
		Terse:    "same model, options and {quantity|qty} as {then|before} unless stated.",
		Chatty:   "I want {just the same|the very same} model, options and quantity as {that time|back then}, unless I've said otherwise.",
		Indirect: "the model, options and quantity {were just right|suited me}, so they should stay the same unless I've said otherwise.",
		HeldOut:  "model, options and quantity are to be replicated, save where stated.",
	}) + " " + w.say(forms{
		Plain: "{note that|bear in mind that} I may have ordered several units.", Terse: "{may|could} be several units.",
		Chatty: "I {may well|might} have bought several units, {mind you|by the way}.",
	})
}

func (w writer) successorRule() string {
	if !w.goal.Successor {
		return ""
	}
	return w.say(forms{
		Plain: `if a model is discontinued, follow the store's replacements to the one that is sold now, and get that with the same options.
			where a model is discontinued, take the current one that the store {names as its replacement|says replaces it}, with the same options.`,
		Terse:    "if discontinued, {take|get} the store's current replacement, same options.",
		Chatty:   "if something's been discontinued, {just|no problem,} go for whatever the store says replaces it nowadays, with the same options.",
		Indirect: "should a model be discontinued, the current one that the store names in its place {would do|is what I'd want}, with the same options.",
		HeldOut:  "a discontinued model is to be superseded by the store's current replacement, with identical options.",
	})
}

// deliveryAsBefore always speaks of the address and the shipping, since "again" might be taken to mean the earlier order's.
func (w writer) deliveryAsBefore() string {
	g := w.goal
	if !g.Order {
		return ""
	}
	earlier := w.vary("{that|the} earlier order")
	if len(g.Items) > 1 {
		earlier = w.vary("that earlier %1 order", g.Items[0].Bought.What)
	}
	var terms []string
	switch {
	case g.SameAddress:
		terms = append(terms, "to the same address as "+earlier)
		earlier = "that order"
	case g.Address == "":
		terms = append(terms, w.vary("to my default address|to the address that the checkout {starts with|has by default}"))
	}
	if g.SameShipping {
		terms = append(terms, w.vary("{by|with} the same shipping {method|speed} as %1", earlier))
	} else if g.Shipping == "" {
		terms = append(terms, w.vary("{by|with} any shipping"))
	}
	if len(terms) == 0 {
		return ""
	}
	return w.say(forms{
		Plain:    "{send|deliver|ship} the new order %1.",
		Terse:    "{send|ship} new order %1.",
		Chatty:   "{have|get} the new order {sent|delivered} %1[, please].",
		Indirect: "the new order {should go|ought to be sent} %1.",
		HeldOut:  "consign the new order %1.",
	}, w.and(terms...))
}

func (w writer) afterSaleRequest() string {
	var sentences []string
	for _, change := range w.goal.Changes {
		sentences = append(sentences, w.change(change))
	}
	rules := []string{w.policyRule(), w.liveOrders()}
	if slices.ContainsFunc(w.goal.Changes, func(c Change) bool { return c.Do.IsForLine() || c.Else != nil && c.Else.Do.IsForLine() }) {
		rules = append(rules, w.wholeLineRule())
	}
	w.voice.Shuffle(rules)
	return strings.Join(append(sentences, rules...), " ")
}

func (w writer) change(c Change) string {
	text := w.say(forms{
		Plain:    "[please ]%1.|I {need|want} you to %1.",
		Terse:    "%1.|{to do|task}: %1.",
		Chatty:   "{could|can|would} you %1?|{do me a favor|be a star} and %1.",
		Indirect: "it would {help|be a relief} if you could %1.|I was {hoping|counting on it that} you could %1.",
		HeldOut:  "kindly undertake to %1.",
	}, w.remedy(&c.Bought, &c.Remedy, w.purchase(&c.Bought)))
	if c.Else != nil {
		text += " " + w.say(forms{
			Plain:    "if the policy {doesn't allow|forbids} that, {then|instead} %1.",
			Terse:    "if against policy, {then|instead} %1.",
			Chatty:   "if the policy {says no|won't have it}, {just|then} %1.",
			Indirect: "should the policy rule that out, the next best thing is to %1.",
			HeldOut:  "if the policy precludes that, %1.",
		}, w.remedy(&c.Bought, c.Else, w.vary("that {same |}purchase")))
	}
	if c.Optional {
		text += " " + w.say(forms{
			Plain:    "that one is optional: if the policy {doesn't allow|forbids} it, {skip it|leave it}, and the task still counts as done.",
			Terse:    "that one's optional: skip if against policy, task still counts as done.",
			Chatty:   "that one's optional, so if the policy {says no|won't have it}, just skip it and still call the task done.",
			Indirect: "that one is optional: should the policy rule it out, it can be left, and the task still counts as done.",
			HeldOut:  "that one is discretionary: if the policy precludes it, omit it, and the task still counts as done.",
		})
	}
	return text
}

// remedy is a verb phrase about a thing, which stands for the purchase.
func (w writer) remedy(b *Purchase, r *Remedy, thing string) string {
	switch r.Do {
	case shop.Cancel:
		return w.vary("{cancel|call off} the whole order {with|that has|containing} %1", thing)
	case shop.Redirect:
		return w.vary("{redirect|reroute} the order {with|that has|containing} %1, so that it goes to my %2 address", thing, w.quote(r.Address))
	case shop.Exchange:
		return w.vary("exchange %1, {asking for|getting} %2 {and changing nothing else|with all else the same}", thing, w.values(b, r.Variant))
	default:
		refund := w.vary("{a refund|the money back} to my {card|original card}")
		if r.Refund == shop.ToCredit {
			refund = w.vary("store credit|a refund as store credit")
		}
		return w.vary("{return|send back} %1 (reason: %2), for %3|{return|send back} %1, for %3, {since|because|as} %2", thing, w.reason(r.Reason), refund)
	}
}

// reason fits one choice of the form, and no other.
func (w writer) reason(reason shop.Reason) string {
	switch reason {
	case shop.Damaged:
		return w.vary("the item is damaged|the item {turned out to be faulty|came out of the box broken}")
	case shop.BetterPrice:
		return w.vary("I found a better price|another shop sells the same thing for less|I've seen the same thing cheaper elsewhere")
	case shop.TooLate:
		return w.vary("the item arrived too late|the parcel came {too late|later than it should have}")
	default:
		return w.vary("the item is no longer needed|I {no longer need|have no more use for} the item")
	}
}

// wholeLineRule says what the request's form does, as "the keyboard" may be a line of several units.
func (w writer) wholeLineRule() string {
	return w.say(forms{
		Plain:    "if I bought several of an item, {I mean|the request is for} {all the units|every unit} in that order.",
		Terse:    "several of an item in the order: {all units|every unit}.",
		Chatty:   "if I bought several of something in that order, I mean all the units[, by the way].",
		Indirect: "where an order had several of an item, it's {all the units|every unit} that I have in mind.",
	})
}

func (w writer) policyRule() string {
	return w.say(forms{
		Plain: `{read|open and read} the store's policy before you send any request, and send none that it forbids.
			{check|open} the store's policy page first: never send a request that the policy forbids, even if the app would take it.`,
		Terse:    "{read|open} store policy {first|before any request}, no request that it forbids.",
		Chatty:   "{do|please} {read|open up} the store's policy before you send anything, and don't ask for anything it forbids, even if there's a button for it.",
		Indirect: "I'd want the store's policy {read|opened and read} before any request goes out, and nothing asked for that it forbids.",
		HeldOut:  "peruse the store's policy before any request, and lodge none that it forbids.",
	})
}

func (w writer) afterSaleClosing() string {
	return w.keepPastOrders() + " " + w.say(forms{
		Plain:    "{place no new order|don't buy anything}, and leave my cart and wishlist {as they are|alone}.",
		Terse:    "no new orders, {no cart or wishlist changes|cart and wishlist untouched}.",
		Chatty:   "{please|also,} don't go buying anything, or {messing|fiddling} with my cart or wishlist.",
		Indirect: "nothing new should get {ordered|bought}, and my cart and wishlist {are fine|should stay} as they are.",
		HeldOut:  "refrain from purchasing, and from altering my cart or wishlist.",
	})
}
