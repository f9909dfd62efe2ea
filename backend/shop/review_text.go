package shop

import "strings"

// The words of made-up reviews and questions. They suit any kind of product, and none
// reports a Defect, is about a Claim, or says anything that a task could turn on.

func openings() []string {
	return []string{
		"I have had this for about a year.", "Bought this as a birthday present for my brother.", "A friend talked me into this one.",
		"I compared quite a few before choosing.", "This is my first from this brand.", "Picked it up when we moved house.",
		"Writing this after a good deal of use.", "My partner chose it, and I use it most.", "I rarely write reviews, but here goes.",
		"Ordered it on a whim.", "We got this for the holiday cottage.", "I put off buying one for ages.", "An update, now that I have lived with it.",
	}
}

func praises() []string {
	return []string{
		"It does just what the listing says.", "It feels better made than the price suggests.", "Looks even nicer than in the pictures.",
		"It took no time to get used to.", "The whole family has taken to it.", "Simple, solid and easy to look after.",
		"The little details are well thought out.", "It was well packed and ready to use.", "Visitors keep asking where I got it.",
		"It is just the size that I hoped for.", "Support answered my one question within the hour.",
	}
}

func gripes() []string {
	return []string{
		"The instructions are tiny and hard to follow.", "It is bulkier than I pictured.", "The courier left it at the wrong door.",
		"A bit plain for what it costs.", "There was far too much packaging.", "The logo is bigger than I would like.",
		"The price dropped the week after I bought it.", "Support took four days to reply.", "It took me a while to get used to.",
	}
}

func closings(stars int) []string {
	if stars >= 4 {
		return []string{"Still glad I bought it.", "On the whole I like it.", "I am keeping it.", "Good value overall.", "I would choose this brand again."}
	}
	return []string{"Make of that what you will.", "I had hoped for more.", "It will do for now.", "Not sure I would choose it again.", "Middling, all told."}
}

func firstNames() []string {
	return strings.Fields(`Ada Amir Bea Carlos Dana Elif Femi Greta Hana Ivan Jo Kofi Lena Mateo Nia Omar Priya Quinn Rosa
		Sam Tomas Uma Vik Wen Ximena Yusuf Zoe Noor Lars`)
}

func plainQuestions() []Question {
	return []Question{
		{Text: "Can it be sent as a gift?", Answer: "Yes. The parcel has no prices in it."},
		{Text: "Is there a printed guide?", Answer: "A short one is in the box, in five languages."},
		{Text: "Is this the genuine brand?", Answer: "Yes, it comes to us straight from the maker."},
		{Text: "Do I have to register it?", Answer: "No, registering is up to you."},
		{Text: "Can I have it engraved or printed with a name?", Answer: "Sorry, we do not offer that."},
		{Text: "Is it new or refurbished?", Answer: "Everything that we sell is new."},
		{Text: "Does someone have to sign for the parcel?", Answer: "No, the courier can leave it in a safe place."},
		{Text: "Can I see it in a shop first?", Answer: "We sell online only."},
		{Text: "Do I get an invoice?", Answer: "Yes, by email once the order has shipped."},
	}
}
