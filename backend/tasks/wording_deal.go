package tasks

import "strings"

// dealRequest says all that bounds the orders among which the best is found.
func (w writer) dealRequest() string {
	day := w.goal.ArriveBy.Time().Format("Monday, January 2")
	rules := []string{w.singleProductRule(), w.sparesRule(), w.dealTotalRule()}
	w.voice.Shuffle(rules)
	return w.say(forms{
		Plain: `{order|buy} at least %1 pieces of any %2, at the lowest {possible total|total you can} that {arrives|is delivered} on or before %3.
			I need %1 or more pieces of any %2 {no later than|on or before} %3. {Place|Make} the order with the lowest total.`,
		Terse: `{order|buy} any %2, {min %1|at least %1|%1 or more} pieces, {lowest|cheapest} total, {arriving|delivered} {by|no later than} %3.
			any %2, %1 pieces or more, {here|delivered} by %3: {order|buy} at {lowest|cheapest} total.`,
		Chatty: `{time to|I'd like to} {stock up|hunt for a bargain}: {order|buy} me at least %1 pieces of any %2, {for|at} the lowest total that {gets here|shows up} by %3 at the latest.
			I need at least %1 pieces of any %2 here by %3 at the latest, and I {hate|can't stand} overpaying. {Could|Can} you {place|put in} the order with the lowest total?`,
		Indirect: `it would be {good|a relief} to have at least %1 pieces of any %2 ordered, to {arrive|be here} no later than %3, for the lowest total {there is|possible}.
			at least %1 pieces of any %2 {need|ought} to be ordered so as to {arrive|get here} on or before %3, and only the lowest total {will do|would make me happy}.`,
		HeldOut: `{procure|purchase} no fewer than %1 pieces of any %2, for receipt on or before %3, at the {minimal|least} total outlay.`,
	}, w.count(w.goal.Pieces), w.goal.Items[0].Query, day) + " " + strings.Join(rules, " ")
}

func (w writer) singleProductRule() string {
	return w.say(forms{
		Plain:    "all packs {must|have to} be of the same {product|model}.|{don't mix|do not combine} different {products|models}.",
		Terse:    "{same model throughout|all packs same model}, no mixing.",
		Chatty:   "{stick to|go with} a single model, no {mixing and matching|mixed lots}.",
		Indirect: "I'd want every pack to be the {same|very same} model.",
		HeldOut:  "the packs are to be of a uniform model.",
	})
}

func (w writer) sparesRule() string {
	return w.say(forms{
		Plain:    "every piece in a pack counts, and {buy|take} more {pieces or packs|packs} than I need if that lowers the total.",
		Terse:    "count pieces per pack, {overbuy|spare packs ok} if total is lower.",
		Chatty:   "it's the pieces in the packs that count, and if {getting|grabbing} more than I need {works|comes} out cheaper, {go for it|do that}.",
		Indirect: "each piece in a pack counts, and spare pieces or packs are {welcome|what I'd want} if they bring the total down.",
		HeldOut:  "tally the pieces within packs, and take a surplus where it lessens the total.",
	})
}

func (w writer) dealTotalRule() string {
	return w.say(forms{
		Plain:    "the total {includes|counts} shipping, which you choose, and whichever promo code listed at checkout {helps|saves} most, but no other code.",
		Terse:    "total = {items|goods} plus any shipping minus best code listed at checkout, no other codes.",
		Chatty:   "by total I mean what I {actually|really} pay, with whatever shipping you pick and the best of the {codes|promo codes} listed at checkout (only those).",
		Indirect: "what {matters|counts} is the total with shipping of any speed, after the most useful code listed at checkout and no other.",
		HeldOut:  "the outlay is reckoned inclusive of any shipping, net of the optimal code listed at checkout, other codes being barred.",
	})
}
