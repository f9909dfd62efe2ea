package tasks

import (
	"cmp"
	"slices"
	"strings"
)

// partLabel names the nth goal of an errand, from 1. A number could be taken for a figure of the goal.
func partLabel(n int) string { return string(rune('A' + n - 1)) }

func (w writer) errandRequest() string {
	noun := w.say(forms{Plain: "Part|Job|Step", Terse: "Part|Job", Chatty: "Job|Chore|Part", HeldOut: "Duty"})
	label := func(n int) string { return noun + " " + partLabel(n) }
	sentences := []string{w.say(forms{
		Plain:    "{this errand has several parts|I have several things for you to do|here is my to-do list}{, and I need all of it done|, all for this store}.",
		Terse:    "{to do|errands|list}, {all needed|do all}.",
		Chatty:   "I've got {a few|a bunch of} things {for you|on my list}{ today|, so bear with me}.",
		Indirect: "{there are a few things|there's a short list of things} I'd {love|be glad} to have {taken care of|off my plate}.",
		HeldOut:  "kindly attend to each of the following.",
	}), w.say(forms{
		Plain:   "a budget, a limit or any other condition in a %1 {holds for|applies to} that %1 alone.",
		Terse:   "each %1's budget, limits and terms apply to that %1 only.",
		Chatty:  "any budget or rule in a %1 is just for that %1{, by the way|, okay}.",
		HeldOut: "no %1's budget or stipulations extend to another.",
	}, strings.ToLower(noun))}
	for i, sub := range w.goal.Goals {
		part := w.about(sub.Kind(), sub.Goal)
		part.scope = w.vary("for this %1 {only|alone}, ", strings.ToLower(noun))
		taken := ""
		if sub.Takes != "" {
			source := w.goal.Goals[sub.From-1]
			if product := w.resultOf(source, sub.Of, label(sub.From)); sub.Takes == FeedProduct {
				part.refersTo = product
			} else {
				taken = part.feedRule(sub, product, label(sub.From))
			}
		}
		sentences = append(sentences, label(i+1)+":", part.request(), taken, strings.Join(part.conditions(), " "))
	}
	if i := slices.IndexFunc(w.goal.Goals, Subgoal.Answers); i >= 0 {
		sentences = append(sentences, w.say(forms{
			Plain: "your final answer is {only for|just for} %1, so {leave the rest out of it|don't report on the rest}.",
			Terse: "final answer: %1 only.", HeldOut: "confine your closing reply to %1.",
		}, label(i+1)))
	}
	return strings.Join(sentences, " ")
}

// resultOf words the product that a goal leads to, by what is done with it.
func (w writer) resultOf(source Subgoal, of, label string) string {
	deed := "{add|put in the cart}"
	switch kind := source.Kind(); {
	case kind.Asks():
		deed = "{find|look up}"
	case kind.Traits().AdjustsLine:
		deed = "adjust"
	case kind.Orders() || source.Order:
		deed = "{order|buy}"
	case len(source.Items) == 0:
		deed = "{return|send back}"
	}
	return w.vary("the %1 [that ]you "+deed+" in %2", cmp.Or(of, "product"), label)
}

// feedRule says what an item takes from an earlier product, or from the goal with the label.
func (w writer) feedRule(sub Subgoal, product, label string) string {
	if sub.Takes == FeedRefund {
		if sub.Of != "" {
			label = w.vary("the request about the %1 in %2", sub.Of, label)
		}
		return w.scope + w.say(forms{
			Plain:    "{consider|count} just the products whose price for a single unit is {at most|no more than} the whole refund {that I get |}from %1.",
			Terse:    "price of a single unit {up to|at most} the whole refund from %1.",
			Chatty:   "just {look at|count} products where a single unit {doesn't cost more than|costs no more than} my whole refund from %1.",
			Indirect: "the products {in the running|to choose from} are those where a single unit costs no more than my whole refund from %1.",
			HeldOut:  "disregard products whose price for a single unit exceeds the whole refund arising from %1.",
		}, label)
	}
	among := func(template string) string {
		return w.scope + w.say(forms{
			Plain:    "{consider|count} just the products %1.|choose among products %1.",
			Terse:    "just products %1.",
			Chatty:   "just {look at|count} products %1[, okay].",
			Indirect: "the products {in the running|to choose from} are those %1.",
			HeldOut:  "restrict the field to products %1.",
		}, w.vary(template, product))
	}
	switch sub.Takes {
	case FeedWorksWith:
		return w.say(forms{
			Plain: "it must also {work|be compatible} with %1.", Terse: "must {work|be compatible} with %1.",
			Chatty: "{oh, and|and of course} it has to work with %1.", HeldOut: "compatibility with %1 is likewise indispensable.",
		}, product)
	case FeedBrand:
		return among("{of|from} the same brand as %1")
	case FeedMaxPrice:
		return among("whose price is {at most|no more than|no higher than} the current price on the page of %1")
	case FeedMinPrice:
		return among("whose price is {at least|no less than|no lower than} the current price on the page of %1")
	case FeedMinRating:
		return among("rated {at least as high as|no lower than} %1")
	case FeedColor:
		return w.say(forms{
			Plain: "{get|choose} it in the same color as %1.", Terse: "{same color as|color: same as} %1.",
			Chatty: "I like things to match, so {get|pick} the same color as %1.", HeldOut: "its color is to be that of %1.",
		}, product)
	default:
		return w.say(forms{
			Plain: "{make it|I want} {as many units as|the same quantity as} for %1.", Terse: "{qty|quantity}: same as for %1.",
			HeldOut: "the quantity is to equal that of %1.",
		}, product)
	}
}

func (w writer) errandClosing() string {
	orders := w.say(forms{
		Plain: "{don't place any order|place no order}.", Terse: "no {orders|checkout}.",
		Chatty: "{please don't|don't} actually {buy|order} anything yet.", HeldOut: "refrain from purchasing.",
	})
	if slices.ContainsFunc(w.goal.Goals, func(g Subgoal) bool { return g.Order || g.Kind().Orders() }) {
		orders = w.say(forms{
			Plain:    "whatever I ask you to order {gets|goes in} a separate order for each part, with nothing else in it, and what is for the cart {stays|must stay} in the cart.",
			Terse:    "separate order per part that orders, no extras in it, cart items {stay in cart|not to be ordered}.",
			Chatty:   "each part that's an order {gets|needs} its very own order with nothing extra in it, and the stuff for the cart {just stays there|stays in the cart}.",
			Indirect: "I'm expecting a separate order for each part that asks for it, with nothing else in it, and to find what is for the cart still {there|in the cart}.",
			HeldOut:  "each purchase is to be a distinct order, free of add-ons, while items meant for the cart remain there.",
		})
	}
	return orders + " " + w.say(forms{
		Plain:    "{change nothing else in|make no other change to} my cart, wishlist or orders.",
		Terse:    "no other changes to cart, wishlist or orders.",
		Chatty:   "leave the rest of my cart, wishlist and orders {be|alone}.",
		Indirect: "the rest of my cart, wishlist and orders {is fine|should stay} as it is.",
		HeldOut:  "hands off the remainder of my cart, wishlist and orders.",
	}) + " " + w.say(forms{
		Plain:    "if any part can't be done, {the whole task can't|that goes for the whole task}, but what you did for the other parts may stay.",
		Terse:    "if any part not doable, whole task not doable, but other parts done so far {can|may} stay.",
		Chatty:   "if any of these can't be done, {then the whole task can't|that sinks the whole task}, though there's no need to undo the others.",
		Indirect: "if any part can't be done, I'd count the whole task that way, though I wouldn't mind the other parts {staying|being left} done.",
		HeldOut:  "if any part is unattainable, so is the whole task, albeit the other parts need not be reversed.",
	})
}
