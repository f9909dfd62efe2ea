package tasks

import "slices"

// conditions words what the goal asks beside its items, a sentence each, in any order.
func (w writer) conditions() []string {
	w.goal = w.goal.told()
	g := w.goal
	sentences := []string{w.path()}
	if !w.kind.Traits().Swaps {
		for _, title := range g.Remove {
			sentences = append(sentences, w.removal(title))
		}
	}
	for _, title := range g.Wishlist {
		sentences = append(sentences, w.wish(title))
	}
	if w.folded == nil || !*w.folded {
		sentences = append(sentences, w.shippingRule(), w.promoRule(), w.budgetRule())
	}
	sentences = slices.DeleteFunc(append(sentences, w.addressRule(), w.confirmRule(), w.figureRule()), func(s string) bool { return s == "" })
	w.voice.Shuffle(sentences)
	return sentences
}

// path is one sentence, since its steps have an order.
func (w writer) path() string {
	var typed, opened string
	if w.goal.TypeSearch {
		typed = w.say(forms{
			Plain: `find the product by typing a search and submitting it, not by tapping a suggestion
				get to the product through a search that you type yourself, {as suggestions don't count|not through a suggestion}
				type {the|your} search {yourself|by hand} and submit it, {without using|rather than tapping} a suggestion`,
			Terse:    "find it by typed search{, no suggestions| only, not a suggestion}|type + submit the search, {don't tap|no tapping} suggestions",
			Chatty:   "{do|please do} type the search in yourself and submit it, {rather than|instead of} tapping those suggestions|I {don't trust|never like} the suggestions, so skip them and {find the product with|get there by} a search you type yourself",
			Indirect: "{a suggestion won't do|suggestions don't count with me}, so the product {has to|needs to} come from a search you type yourself|I'd want the product {found|reached} by a typed search {rather than|and not} a suggestion",
			HeldOut:  "locate the product by keying in a search, eschewing the suggestions",
		})
	}
	if w.goal.OpenPage {
		deed := w.vary("add it|put it in the cart")
		if w.kind.Orders() {
			deed = w.vary("order|buy")
		}
		opened = w.say(forms{
			Plain:   "{open|check|visit} the product page before you %1|{open|go to} the product's page before you %1",
			Terse:   "{open|view} product page before you %1",
			Chatty:  "{have a look at|pop open|take a peek at} the {actual product|product's own} page before you %1",
			HeldOut: "inspect the product's page before you %1",
		}, deed)
	}
	switch {
	case typed != "" && opened != "":
		return w.vary("%1{, and then|, then|, and after that} %2.", typed, opened)
	case typed+opened != "":
		return typed + opened + "."
	default:
		return ""
	}
}

func (w writer) removal(title string) string {
	return w.say(forms{
		Plain:    "take %1 out of {my|the} cart.|{remove|delete} %1 from {my|the} cart.",
		Terse:    "{remove|drop} from cart: %1.|{remove|drop} %1 from cart.",
		Chatty:   "I've {changed my mind about|gone off} %1, so take that out of {my|the} cart.|{please|also,} get rid of %1 {that's sitting|that I left} in my cart.",
		Indirect: "%1 {no longer belongs|shouldn't stay} in my cart.|I'd like {to see %1 gone|%1 removed} from my cart.",
		HeldOut:  "{evict|strike} %1 from the cart.",
	}, w.title(title))
}

func (w writer) wish(title string) string {
	return w.say(forms{
		Plain:    "also {save|add} %1 to my wishlist.|put %1 on my wishlist {too|as well}.",
		Terse:    "{also wishlist|add to wishlist}: %1.|%1 to wishlist too.",
		Chatty:   "while you're {at it|there}, {pop|stick} %1 on my wishlist {too|as well}.",
		Indirect: "%1 {belongs|should end up} on my wishlist {too|as well}.|I'd also {like|hope} to find %1 on my wishlist.",
		HeldOut:  "additionally, bookmark %1 in my wishlist.",
	}, w.title(title))
}

func (w writer) shippingRule() string {
	if w.goal.Shipping == "" {
		return ""
	}
	return w.say(forms{
		Plain:    "{use|choose|select} %1 shipping.|send the order by %1 shipping.|shipping {must|has to} be %1.",
		Terse:    "%1 shipping.|{shipping|ship}: %1.|ship %1.",
		Chatty:   "{let's go with|go for|let's do} %1 shipping[ this time].|for shipping, {pick|I want} %1[, please].",
		Indirect: "%1 shipping is {what I'm after|the way I want it sent}.|I'm {counting on|expecting} %1 shipping.",
		HeldOut:  "{dispatch is to be by|opt for} %1 shipping.",
	}, w.goal.Shipping)
}

// promoRule says that the code is needed, as one that fails makes the task impossible.
func (w writer) promoRule() string {
	if w.goal.Promo == "" {
		return ""
	}
	return w.say(forms{
		Plain:    "the order {must|has to} use [promo ]code %1.|apply the code %1, as I won't buy without it.|order only with [promo ]code %1 applied.",
		Terse:    "{code|promo} %1 {required|is a must}.|must use {code|promo} %1.",
		Chatty:   "I've got {a|this} [promo ]code, %1, and {I'm not buying|it's no deal} without it.|{make sure|be sure} the code %1 goes on, because I won't {buy|order} otherwise.",
		Indirect: "I'd only want the order with [promo ]code %1 {applied|on it}.|without the code %1 {applied|on it}, I don't want the order at all.",
		HeldOut:  "the purchase is contingent on redeeming code %1.",
	}, w.goal.Promo)
}

func (w writer) budgetRule() string {
	switch {
	case w.goal.Budget == 0:
		return ""
	case w.kind.Orders():
		return w.scope + w.say(forms{
			Plain:    "the total, {with|including} shipping, {must|has to} be %1.|only {buy|order} if the total comes to %1, shipping included.",
			Terse:    "total {incl|with} shipping: %1.|%1 total, shipping included.",
			Chatty:   "{money's a bit tight|I'm watching my spending}, so the total {has to|needs to} be %1, shipping {and all|included}.",
			Indirect: "I can only {manage|stretch to} a total of %1, {counting|including} shipping.|the order only works for me at a total of %1, shipping included.",
			HeldOut:  "the grand total, inclusive of shipping, is to be %1.",
		}, w.atMost(w.goal.Budget))
	default:
		return w.scope + w.say(forms{
			Plain:    "what you add must cost %1 in {all|total}.|spend %1 in {all|total} on what you add.",
			Terse:    "total for {these|what's added}: %1.|%1 total for what's added.",
			Chatty:   "{money's a bit tight|I'm watching my spending}, so what you add {has to|needs to} come to %1 {altogether|in total}.",
			Indirect: "I can only {manage|stretch to} %1 {in total|altogether} for what you add.",
			HeldOut:  "the additions are to amount to %1 in aggregate.",
		}, w.atMost(w.goal.Budget))
	}
}

// terms is sometimes a tail for an order's main sentence, which then stands for the rules on shipping, code and budget.
func (w writer) terms() string {
	g := w.goal
	if w.folded == nil || !w.voice.Chance(40) {
		return ""
	}
	*w.folded = true
	tail := w.say(forms{Plain: ", {with|sent by|using} %1 shipping", Terse: ", %1 shipping|, ship %1"}, g.Shipping)
	if g.Promo != "" {
		tail += w.say(forms{Plain: "{, and only with| and strictly with} [promo ]code %1[ applied]", Terse: ", {code|promo} %1 required"}, g.Promo)
	}
	if g.Budget > 0 {
		tail += w.say(forms{Plain: ", for a total of %1 {including|counting} shipping", Terse: ", %1 total incl shipping"}, w.atMost(g.Budget))
	}
	return tail
}

func (w writer) confirmRule() string {
	if !w.goal.Confirm {
		return ""
	}
	return w.say(forms{
		Plain: `ask me to confirm once the checkout is final, {right|just} before you place the order.
			when everything is set at checkout, get my confirmation, and then place the order {straight|right} away.`,
		Terse:    "{ask me to confirm|get my confirmation} at final checkout, {right|just} before ordering.|checkout all set, then ask me to confirm, then order right away.",
		Chatty:   "once the checkout is all {set|filled in}, {check with me|give me a shout} so I can confirm, and then place the order {straight|right} away.",
		Indirect: "I'd {want|expect} to be asked to confirm the finished checkout, as the last step before the order {goes in|is placed}.",
		HeldOut:  "seek my confirmation of the finalized checkout immediately prior to ordering.",
	})
}

func (w writer) figureRule() string {
	if w.goal.Ask == "" {
		return ""
	}
	return w.say(forms{
		Plain:    "{answer|reply} with {just|only} that figure.|give me that figure and no other.",
		Terse:    "{figure|number} only.|just {the|that} {figure|number}.",
		Chatty:   "just {give me|send me} {the|that} {number|figure}, {nothing else|no others}.|{the|that} {number|figure} is all I {need|want}, so skip any others.",
		Indirect: "that {figure|number} {alone|by itself} is {all I want to hear|what I'd like back}.|any other {figure|number} in the answer would {only|just} confuse me.",
		HeldOut:  "{respond with|state} solely that figure.",
	})
}
