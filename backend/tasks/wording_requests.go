package tasks

func (w writer) budgetFallbackRequest() string {
	it := w.goal.Items[0]
	budget, choice := it.MaxPrice, ""
	if it.Best != "" {
		choice = " " + w.oldVary("If several in stock are within the budget, take the highest-rated of those.", "Among those in stock that meet the budget, I want the highest-rated.")
	}
	it.MaxPrice, it.Best = 0, ""
	return w.oldSay([4]string{
		"Add to my cart one unit of %s, for %s or less. If none in stock is that cheap, add the cheapest such product in stock and tell me its price.",
		"I want one unit of %s, and my budget is %s. Add one within budget to my cart or, failing that, the cheapest such product in stock, and then say what it costs.",
		"Put one unit of %s in my cart, at no more than %s. If all in stock cost more, take the cheapest of them and give its price in your answer.",
		"Find %s, costing at most %s, and add one unit to the cart. If nothing in stock fits that budget, add the cheapest such product in stock instead and answer with its price.",
	}, w.described(it), dollars(budget)) + choice + " " + w.oldVary("Quote no other product's price.", "Leave other products' prices out of your answer.")
}

func (w writer) cheapCartRequest() string {
	return w.oldSay([4]string{
		"Spending as little as you can, add to my cart %s.", "Put in my cart, as cheaply as possible, %s.",
		"I need %s. Add that to my cart; the cheaper, the better.", "Fill my cart at the lowest cost with %s.",
	}, w.list())
}

func (w writer) cheapestQtyRequest() string {
	it := w.goal.Items[0]
	return w.oldSay([4]string{
		"Find %s and add %s to my cart.", "Look for %s, and put %s in my cart.",
		"I want %s. Add %s to the cart.", "Work out which is %s, then put %s in the cart.",
	}, w.described(it), w.units(it.Quantity))
}

func (w writer) checkoutRequest() string {
	return w.oldSay([4]string{"Buy %s.", "Order %s.", "I'd like to order %s.", "Place an order for %s."}, w.list())
}

func (w writer) compareRequest() string {
	it := w.goal.Items[0]
	forms := [4]string{
		"What is the difference in %s between %s and %s?", "Compare the %s of %s with that of %s. How big is the gap?",
		"By how much does the %s of %s differ from that of %s?", "Work out the difference between the %s of %s and that of %s.",
	}
	if w.goal.Sum {
		forms = [4]string{
			"What is the combined %s of %s and %s?", "Add up the %s of %s and that of %s.",
			"Give me the sum of the %s of %s and that of %s.", "What does the %s of %s plus that of %s come to?",
		}
	}
	return w.oldSay(forms, w.fact(), w.named(it), w.named(w.goal.Items[1]))
}

func (w writer) compareSwapRequest() string {
	it := w.goal.Items[0]
	return w.oldSay([4]string{
		"Replace the %q in my cart with %s, which must be rated higher. I want %s.",
		"I'd like something better reviewed than the %q in my cart. Swap it for %s, provided that its rating is higher, and make that %s.",
		"Swap the %q in my cart for %s. Add %s, and only swap for a higher rating.",
		"My cart has the %q. As long as %s is rated higher, take mine out and put in %s of that.",
	}, w.goal.Remove[0], w.described(it), w.units(it.Quantity))
}

func (w writer) exactCartRequest() string {
	return w.oldSay([4]string{"Add exactly this to my cart: %s.", "Fill my cart with %s.", "My shopping list is %s. Put it in the cart.", "Get my cart ready by adding %s."}, w.list())
}

func (w writer) exactOrderRequest() string {
	return w.oldSay([4]string{"Check out with exactly %s.", "Buy exactly this: %s.", "I want one order that holds %s.", "Go through checkout for %s."}, w.list())
}

func (w writer) filterAddRequest() string {
	return w.oldSay([4]string{"Add to my cart %s.", "Put in my cart %s.", "I'm after %s. Add that to my cart.", "Find and add to the cart %s."}, w.list())
}

func (w writer) lookupRequest() string {
	it := w.goal.Items[0]
	return w.oldSay([4]string{"What is the %s of %s?", "Look up the %s of %s.", "Tell me the %s of %s.", "I need to know the %s of %s."},
		w.fact(), w.named(it))
}

func (w writer) qtyAdjustRequest() string {
	it := w.goal.Items[0]
	return w.oldSay([4]string{
		"In my cart, change the quantity of %s to %d.", "Update my cart so that the line for %s has a quantity of %d.",
		"I put %s in my cart. Make it %d in all.", "Set the cart's quantity of %s to %d.",
	}, w.named(it), it.Quantity) + " " + w.oldVary("If it isn't in the cart, don't add it.", "Do not add it if it is not there.")
}

func (w writer) searchAddRequest() string {
	it := w.goal.Items[0]
	return w.oldSay([4]string{
		"Search for %q and add %s of any product that matches to my cart.",
		"Look up %q, pick any result that matches all of it, and put %s in my cart.",
		"I need something that matches %q. Any will do: add %s to my cart.",
		"Run a search for %q, then put %s of a matching product in the cart.",
	}, it.Query, w.units(it.Quantity))
}

func (w writer) superlativeRequest() string {
	it := w.goal.Items[0]
	return w.oldSay([4]string{"Which is %s?", "Name %s.", "Tell me which product is %s.", "I'd like to know %s."}, w.described(it)) + " " + w.oldVary("Answer with just its full title.", "Reply with that product's full title only.")
}
