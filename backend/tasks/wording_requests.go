package tasks

import "github.com/cartproof/cartproof/backend/catalog"

// This file has the requests to fill the cart or to order. None forbids anything
// that another goal of an errand could ask for: the closing rule does that.

func (w writer) checkoutRequest() string {
	return w.hint() + w.say(forms{
		Plain: `[please ]{buy|order|purchase} %1%2.
			{I'd like|I want|I need} to {order|buy} %1%2.
			{place|put in} an order for %1%2.`,
		Terse: "{buy|order} %1%2.|{to buy|to order|order now}: %1%2.|{need|want} %1%2. {Order|Buy} it.",
		Chatty: `{could|can|would} you {go ahead and |please |}{order|buy} me %1%2?
			{so|okay, so} I've {finally decided|made up my mind}: {order|let's buy|go ahead and buy} %1%2.
			{do me a favor|be a star} and {order|buy} %1%2.`,
		Indirect: `it would be {great|lovely|a big help} to have an order placed for %1%2.
			I was {hoping|wondering whether} you could {order|buy} %1%2.
			{it's about time|it's high time} somebody {ordered|bought} %1%2, and I'm hoping that's you.
			{would you mind|how would you feel about} {ordering|buying} %1%2?`,
		HeldOut: "kindly {procure|arrange the purchase of} %1%2.|your mission is to {purchase|order} %1%2.",
	}, w.list(), w.terms())
}

func (w writer) exactOrderRequest() string {
	return w.say(forms{
		Plain: `{check out with|order|buy} exactly %1%2.
			{buy|order} exactly {this|the following}: %1%2.
			I {want|need} an order placed that holds exactly %1%2.
			go through checkout {for|with} %1%2.`,
		Terse: "{order|buy} exactly: %1%2.|{order list|to order, exactly}: %1%2.|{check out with|checkout for} %1%2.",
		Chatty: `{okay|right|so}, here's {exactly what|the list of what} I'd like you to {order|buy}: %1%2.
			{could|can} you {put through|place} an order for exactly %1%2?
			I've {worked out|settled on} what I {want|need}, so {go ahead and|please} {order|buy} %1%2.`,
		Indirect: `the order I'm {hoping|waiting} for you to place {holds|consists of} exactly %1%2.
			it would {make my day|be a weight off my mind} if you {ordered|checked out with} exactly %1%2.
			{would you mind|is there any chance of you} {ordering|checking out with} exactly %1%2?`,
		HeldOut: "kindly submit an order comprising precisely %1%2.|your mission is to {purchase|order} precisely %1%2.",
	}, w.list(), w.terms())
}

func (w writer) searchAddRequest() string {
	it := w.goal.Items[0]
	return w.hint() + w.say(forms{
		Plain: `search for %1 and {add %2 of any product that matches to|put %2 of any matching product in} {my|the} cart.
			look up %1, {pick|choose} any result that matches all of it, and put %2 in {my|the} cart.
			I need something that matches %1. Any will do: add %2 to {my|the} cart.
			add to {my|the} cart %2 of any product that matches {a|the} search for %1.`,
		Terse: `search %1, {any match|any full match}, {add %2 to cart|%2 into cart}.
			%2 to cart, any {match|product matching}: %1.
			{search|find}: %1. Any match {ok|is fine}. Add %2 to cart.`,
		Chatty: `{could|can} you {search|have a look} for %1? Any match is fine, just {pop|stick|throw} %2 in my cart.
			I'm not {fussy|picky}, so {search for|look up} %1, {grab|pick} whichever match you like, and {pop|put} %2 in the cart.
			{so|okay, so} I need %2 of {something|any product} that matches %1, {popped|dropped} into my cart.`,
		Indirect: `anything that matches %1 would {do nicely|suit me}, and {I'd like to find|it'd be good to have} %2 of it in my cart.
			my cart is {missing|still waiting for} %2 of some product that matches %1, and any match {will do|is fine}.
			{would you mind|how about} searching for %1 and putting %2 of any match in my cart?`,
		HeldOut: "kindly query the store for %1, and deposit %2 of any matching item in the cart.|whatever matches %1 is acceptable: %2 thereof, into the cart.",
	}, w.quote(it.Query), w.units(it.Quantity))
}

func (w writer) filterAddRequest() string {
	return w.hint() + w.say(forms{
		Plain: `[please ]{add to|put in} {my|the} cart %1.
			I'm {after|looking for} %1. {Add that to|Put that in} {my|the} cart.
			find %1, and {add it to|put it in} {my|the} cart.`,
		Terse: "{add to cart|to cart|for the cart}: %1.|{need|want} %1. {Add to cart|Into cart}.|%1, {into|add to} cart.",
		Chatty: `{could|can} you {find|dig up|track down} %1, and {pop|stick} it in my cart?
			{so|okay, so} what I {need|want} is %1. Just {pop|drop|throw} it in {my|the} cart.
			{do me a favor|be a star} and {add to|put in} my cart %1.`,
		Indirect: `my cart {could do with|is still missing} %1.
			I'd be {happy|content} with %1, {waiting|sitting ready} in my cart.
			{would you mind|is there any chance of you} {adding to|putting in} my cart %1?`,
		HeldOut: "kindly deposit in the cart %1.|your mission is to {source|locate} %1, and lodge it in the cart.",
	}, w.list())
}

func (w writer) cheapestQtyRequest() string {
	it := w.goal.Items[0]
	return w.hint() + w.say(forms{
		Plain: `{find|look for} %1, and {add %2 to|put %2 in} {my|the} cart.
			I {want|need} %1. {Add %2 to|Put %2 in} {my|the} cart.
			work out which is %1, then {add %2 to|put %2 in} {my|the} cart.
			{add to|put in} {my|the} cart %2 of %1.`,
		Terse: "%1, %2, {into|add to} cart.|{add to cart|to cart}: %2 of %1.|{find|need} %1. {Add %2 to cart|%2 into cart}.",
		Chatty: `{could|can} you {hunt down|dig up|find me} %1, and {pop|stick} %2 in my cart?
			I love a {bargain|good deal}, so {go for|get me} %1, and {throw|drop} %2 in the cart.
			{so|okay, so} I need %2 in my cart, and the product I want is %1.`,
		Indirect: `my cart {could do with|is still missing} %2 of %1.
			what I {have in mind|am after} is %1, and {I'd like to find|it'd be good to have} %2 of it in my cart.
			{would you mind|how about} {finding|picking out} %1, and putting %2 in my cart?`,
		HeldOut: "kindly identify %1, and deposit %2 in the cart.|your mission is to lodge in the cart %2 of %1.",
	}, w.described(it), w.units(it.Quantity))
}

func (w writer) budgetFallbackRequest() string {
	it := w.goal.Items[0]
	unbounded := it
	unbounded.MaxPrice, unbounded.Best = 0, ""
	var wanted, otherwise string
	if it.Best != "" && w.voice.Chance(40) {
		unbounded.Best = catalog.PriceLow
		wanted, otherwise = w.say(forms{
			Plain:    "{add to|put in} {my|the} cart %1.",
			Terse:    "{add to cart|to cart|first choice, into cart}: %1.",
			Chatty:   "{ideally|if you can}, {pop|stick} in my cart %1.",
			Indirect: "what I'd {most like|really like} to find in my cart is %1.",
			HeldOut:  "kindly deposit in the cart %1.",
		}, w.item(it)), w.described(unbounded)
	} else {
		wanted = w.withinBudget(w.item(unbounded), it)
		otherwise = w.say(forms{Plain: "the %1 such product in stock", Terse: "%1 in-stock match"}, w.superlative(catalog.PriceLow))
	}
	// The verifier looks for "other" and then "price" in the last sentence.
	return wanted + " " + w.say(forms{
		Plain: `if none in stock is that cheap, add %1[ instead], and tell me {its price|what it costs}.
			if nothing in stock fits that budget, {add|take} %1, and {answer with|give me} its price.`,
		Terse:    "if {all in stock cost more|none in stock within budget}: add %1, {report|tell me} its price.",
		Chatty:   "if {everything they have in stock costs more|nothing in stock is that cheap}, {never mind the budget|that's okay}, just add %1, and {let me know|tell me} what it costs.",
		Indirect: "if nothing in stock is within that budget, I'd {settle for|make do with} %1, and I'd {want|need} to be told its price.",
		HeldOut:  "should all in stock exceed that sum, substitute %1, and disclose its price.",
	}, otherwise) + " " + w.say(forms{
		Plain:    "quote no other product's price.|leave other products' prices out of your answer.",
		Terse:    "no other {prices|products' prices} in the answer.",
		Chatty:   "{please don't|don't} {mention|tell me} any other product's price, though.",
		Indirect: "I'd rather not hear any other product's price.",
		HeldOut:  "omit all other products' prices.",
	})
}

// withinBudget asks for a thing within the item's soft budget, and says which to take of several.
func (w writer) withinBudget(thing string, it Item) string {
	request := w.say(forms{
		Plain:    "{add to|put in} {my|the} cart %1, for %2.|I want %1 in my cart, and I'd like to pay %2.",
		Terse:    "{add to cart|to cart}: %1, %2.|{need|want} %1 in cart. Budget: %2.",
		Chatty:   "{could|can} you {pop|stick} in my cart %1? I'm {hoping|trying} to spend %2.",
		Indirect: "my cart {could do with|is still missing} %1, {ideally|preferably} for %2.",
		HeldOut:  "kindly deposit in the cart %1, for an outlay of %2.",
	}, thing, w.atMost(it.MaxPrice))
	if it.Best == "" {
		return request
	}
	return request + " " + w.say(forms{
		Plain:    "of those in stock within the budget, {take|choose} the %1.|among those in stock that meet the budget, I want the %1.",
		Terse:    "{take|pick} %1 in stock within budget.",
		Chatty:   "out of whatever's in stock for that money, {go for|grab} the %1.",
		Indirect: "of those in stock within that budget, the %1 is {what I'm after|my choice}.",
	}, w.superlative(it.Best))
}

func (w writer) compareSwapRequest() string {
	it := w.goal.Items[0]
	return w.say(forms{
		Plain: `replace %1 in my cart with %2, which must be rated higher. I {want|need} %3.
			{swap|exchange} %1 in my cart for %2. Add %3, and only swap for a higher rating.
			my cart has %1. As long as %2 has a higher rating, take mine out and put in %3 of that.
			in place of %1 in my cart, put %3 of %2, {provided that|but only if} the rating is higher.`,
		Terse: `cart swap. Out: %1. In: %2, %3. Only if rated higher.
			{swap|replace} %1 in cart {with|->} %2, %3, {must be|only if} rated higher.`,
		Chatty: `I've got %1 in my cart, but {I'm having doubts|I've gone off it}. {Could|Can} you swap it for %3 of %2? Only if that's rated higher, {of course|obviously}.
			{so|okay, so} %1 is sitting in my cart, and I'd {love|like} an upgrade. {Switch|Trade} it for %2, as long as the rating is higher, and make it %3.`,
		Indirect: `I'd like something better reviewed than %1 in my cart. {Its place should go to|I'd rather have, in its place,} %3 of %2, provided that the rating is higher.
			{would you mind|how about} replacing %1 in my cart with %3 of %2? It's only worth doing for a higher rating.`,
		HeldOut: "kindly supplant %1 in the cart with %3 of %2, on condition of a higher rating.|%1 is to give way in my cart to %2 (%3), solely if that is rated higher.",
	}, w.title(w.goal.Remove[0]), w.described(it), w.units(it.Quantity))
}

func (w writer) qtyAdjustRequest() string {
	it := w.goal.Items[0]
	return w.say(forms{
		Plain: `in my cart, {change|set} the quantity of %1 to %2.
			update my cart so that the line for %1 has a quantity of %2.
			I put %1 in my cart. Make it %2 in {all|total}.
			{set|change} to %2 the quantity of %1 in my cart.`,
		Terse: "cart: %1, {set|change} qty to %2.|{set|change} cart qty to %2 for %1.|%1 in cart: {make it|new qty} %2.",
		Chatty: `{oops|whoops}, I got the quantity wrong for %1 in my cart. {Could|Can} you make it %2?
			{you know|remember} %1 in my cart? I {actually|really} {want|need} %2 in {all|total}, so please fix the quantity.
			{change of plan|small tweak}: {let's make it|I'm going with} %2 in total of %1 that I have in my cart.`,
		Indirect: `my cart has the wrong {quantity|number} of %1. It {ought to|should} {be|say} %2.
			%2 is the quantity I {meant|intended} for %1 in my cart, and that's not what I entered.
			{would you mind|how about} {changing|correcting} the quantity of %1 in my cart to %2?`,
		HeldOut: "kindly amend the cart's entry for %1 to a quantity of %2.|the tally of %1 in my cart is to stand at %2.",
	}, w.named(it), w.count(it.Quantity)) + " " + w.say(forms{
		Plain:    "if it isn't in the cart, don't add it.|do not add it if it is not there.",
		Terse:    "if not in cart, don't add.|don't add if {missing|absent}.",
		Chatty:   "if it's not {actually|even} in there, don't go adding it.|if it somehow isn't there, please don't add it.",
		Indirect: "if it isn't there already, I wouldn't want it added.|if it's missing from the cart, it should stay that way.",
		HeldOut:  "should it be absent, refrain from adding it.",
	})
}

func (w writer) exactCartRequest() string {
	return w.say(forms{
		Plain: `add exactly {this|the following} to {my|the} cart: %1.
			[please ]{put in|add to} {my|the} cart exactly %1.
			my shopping list is %1. {Put it in|Add it to} the cart.
			get my cart ready by adding %1.`,
		Terse: "{add to cart|to cart|for the cart}: %1.|%1. {Add to cart|Into cart}, exactly.|{list|shopping list}: %1. Add to cart.",
		Chatty: `{okay|right|so}, here's {my list|what I need}: %1. {Could|Can} you {pop|stick} that in my cart?
			{do me a favor|be a star} and {add to|put in} my cart exactly %1.
			I've {worked out|settled on} what I want, and it's %1. Just {drop|throw} that in the cart.`,
		Indirect: `my cart is {still missing|waiting for} exactly %1.
			it would be {great|a big help} to find %1 added to my cart.
			{would you mind|is there any chance of you} adding %1 to my cart?`,
		HeldOut: "kindly deposit in the cart precisely %1.|the cart is to gain precisely %1.",
	}, w.list())
}

func (w writer) cheapCartRequest() string {
	return w.say(forms{
		Plain: `spending as little as you can, {add to|put in} {my|the} cart %1.
			{add to|put in} {my|the} cart, as cheaply as possible, %1.
			I {need|want} %1. Add that to my cart: the cheaper, the better.`,
		Terse: "{add to cart|to cart}, {as cheap as possible|lowest cost}: %1.|{need|want} %1. Add to cart, {cheaper is better|spend as little as possible}.",
		Chatty: `I'm trying to {save|be thrifty}, so {could|can} you {pop|stick} these in my cart as cheaply as you can? I need %1.
			{okay|right|so}, here's {my list|what I need}: %1. {Throw|Drop} that in the cart, and the less it costs, the happier I am.`,
		Indirect: `my cart {could do with|is still missing} %1, and the less that costs, the better.
			it would be {great|a big help} to find %1 added to my cart, for as little as possible.
			{would you mind|how about} adding to my cart, as cheaply as you can, %1?`,
		HeldOut: "kindly deposit in the cart, at minimal expense, %1.|the cart is to gain %1, as frugally as can be.",
	}, w.list())
}
