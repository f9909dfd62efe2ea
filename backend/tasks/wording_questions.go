package tasks

// This file has the requests that only ask. The answer's reader sets aside every
// figure of the instruction, so no form here has a number, not even "one".

func (w writer) fact() string {
	switch w.goal.Ask {
	case AskPrice:
		return w.vary("current price|price")
	case AskRating:
		return w.vary("star rating|rating|average rating")
	case AskReviews:
		return w.vary("number of reviews|review count")
	case AskStock:
		return w.vary("in-stock unit count|stock count")
	default:
		return w.goal.Ask
	}
}

func (w writer) lookupRequest() string {
	product := w.named(w.goal.Items[0])
	question := map[string]string{
		AskPrice:   "{how much|what} does %1 cost[ right now]?",
		AskRating:  "what {rating|star rating} does %1 have?",
		AskReviews: "how many reviews {does %1 have|are there for %1}?",
		AskStock:   "how many units of %1 {are|do they have} in stock?",
		"weight":   "{how much|what} does %1 weigh?",
	}[w.goal.Ask]
	if question != "" && w.voice.Chance(25) {
		return w.vary(question, product)
	}
	return w.say(forms{
		Plain: `what is the %1 of %2?
			[please ]{look up|find|check|tell me} the %1 of %2.
			I {need|want|would like} to know the %1 of %2.
			{find|look up} %2, and {tell me|report} its %1.`,
		Terse: "%1 of %2?|%2: %1?|{need|check|look up} %1 {of|for} %2.|{product|item}: %2. {Wanted|Need}: %1.",
		Chatty: `{could|can} you {have a look at|pull up|look up} %2 and tell me {the|its} %1?
			{quick|silly|random} question: what's the %1 {of|on} %2?
			{so|okay, so} I've been {looking at|eyeing} %2. What's {the|its} %1?`,
		Indirect: `I {wonder|was wondering|keep wondering} what the %1 of %2 is.
			it would {help|be useful} to know the %1 of %2.
			{what I'm missing about|what I still need on} %2 is its %1.
			{would you mind|how about} {looking up|checking} the %1 of %2?`,
		HeldOut: "kindly ascertain the %1 of %2.|regarding %2, what does the store give as its %1?|enlighten me as to the %1 of %2.",
	}, w.fact(), product)
}

func (w writer) superlativeRequest() string {
	return w.say(forms{
		Plain:    "{which|what} is %1?|[please ]{name|find|identify} %1.|tell me which product is %1.|I'd like to know which is %1.",
		Terse:    "%1?|{name|find|need}: %1.|which is %1?",
		Chatty:   "{could|can} you {tell me|find out|work out} which is %1?|{quick|silly|random} question: {which|what} is %1?|{so|okay, so} I'm {trying to work out|curious} which is %1.",
		Indirect: "I {wonder|was wondering|keep wondering} which is %1.|it would {help|be useful} to know which product is %1.|{would you mind|how about} {finding out|telling me} which is %1?",
		HeldOut:  "kindly ascertain which is %1.|enlighten me as to %1.",
	}, w.described(w.goal.Items[0])) + " " + w.say(forms{
		Plain:    "{answer|reply} with just its full title.|{answer|reply} with that product's full title only.",
		Terse:    "full {title|name} only.|just its full {title|name}.",
		Chatty:   "just {give|send} me its full {title|name}, {nothing else|no others}.|its full {title|name} is all I {need|want}.",
		Indirect: "its full {title|name} {alone|by itself} is {all I want to hear|what I'd like back}.",
		HeldOut:  "{respond with|state} solely its complete title.",
	})
}

func (w writer) compareRequest() string {
	request := forms{
		Plain: `what is the difference in %1 between %2 and %3?
			compare the %1 of %2 with that of %3. How big is the {gap|difference}?
			by how much does the %1 of %2 differ from that of %3?
			{work out|find|tell me} the difference between the %1 of %2 and that of %3.`,
		Terse: "%1 {difference|gap}, %2 vs %3?|%2 vs %3: {difference|gap} in %1?|{need|find} {difference|gap} in %1: %2 and %3.",
		Chatty: `I'm {torn between|going back and forth between} %2 and %3. {How far apart are they|What's the difference} in %1?
			{could|can} you {look up|check} the %1 of %2 and of %3, and tell me {the difference|how big the gap is}?
			{quick|silly|random} question: how far apart in %1 are %2 and %3?`,
		Indirect: `I {wonder|was wondering} how {far apart %2 and %3 are|much %2 and %3 differ} in %1.
			it would {help|be useful} to know the {gap|difference} in %1 between %2 and %3.
			{would you mind|how about} working out the {gap|difference} in %1 between %2 and %3?`,
		HeldOut: "kindly ascertain the disparity in %1 between %2 and %3.|by what margin do %2 and %3 diverge in %1?",
	}
	if w.goal.Sum {
		request = forms{
			Plain: `what is the combined %1 of %2 and %3?
				add up the %1 of %2 and that of %3.
				{give me|work out|find} the sum of the %1 of %2 and that of %3.
				what does the %1 of %2 plus that of %3 come to?`,
			Terse: "combined %1, %2 + %3?|%2 and %3: {combined|summed} %1?|{need|find} sum of %1: %2 and %3.",
			Chatty: `I'm {looking at|eyeing} both %2 and %3. What's their combined %1?
				{could|can} you {look up|check} the %1 of %2 and of %3, and {add them up|tell me the sum}?
				{quick|silly|random} question: what do you get when you add up the %1 of %2 and of %3?`,
			Indirect: `I {wonder|was wondering} what the combined %1 of %2 and %3 {is|comes to}.
				it would {help|be useful} to know the sum of the %1 of %2 and that of %3.
				{would you mind|how about} adding up the %1 of %2 and that of %3?`,
			HeldOut: "kindly ascertain the aggregate %1 of %2 and %3.|tot up the %1 of %2 and that of %3.",
		}
	}
	return w.say(request, w.fact(), w.named(w.goal.Items[0]), w.named(w.goal.Items[1]))
}
