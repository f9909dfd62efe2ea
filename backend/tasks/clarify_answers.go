package tasks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// answerer words what a shopper knows. It reads no stock and no delivery time.
type answerer struct {
	catalog   *catalog.Catalog
	seed      uint64
	addresses []shop.Address
	// oblique answers may name a near miss, or leave a small step to the reader.
	oblique bool
	// inErrand means that other goals may have orders and terms of their own.
	inErrand bool
}

// shopperFacts has an answer for every topic, hidden or not, so that no question gets another's by default.
func (s Spec) shopperFacts(c *catalog.Catalog, g Goal, oblique bool) (facts []shop.Fact) {
	a := answerer{c, s.Setup.Stock.Seed, s.Setup.Addresses, oblique, s.Kind == Errand}
	for _, it := range g.Items {
		facts = append(facts, a.aboutItem(it)...)
	}
	return append(facts, a.aboutOrder(g)...)
}

// fact takes one of the plain answers or, if it is hidden and the shopper is oblique, of the others.
func (a answerer) fact(f shop.Fact, plain []string, oblique ...string) shop.Fact {
	if f.Hidden && a.oblique && len(oblique) > 0 {
		plain = oblique
	}
	f.Answer = plain[a.below(f.Key(), len(plain))]
	return f
}

func (a answerer) below(purpose string, n int) int {
	return int(catalog.Hash(a.seed, purpose) % uint64(n))
}

// worded fills in each of the formats, which are split by bars and number their arguments.
func worded(formats string, args ...any) (answers []string) {
	for format := range strings.SplitSeq(formats, "|") {
		answers = append(answers, fmt.Sprintf(format, args...))
	}
	return answers
}

func (a answerer) aboutItem(it Item) []shop.Fact {
	p := likeItem(a.catalog, it)
	noun, names := nounOf(p), p.Brand+" "+p.Series+" "+p.Kind.Plural
	if it.Query != "" {
		names = it.Query + " " + p.Kind.Plural
	}
	about := func(topic shop.Topic, field string) shop.Fact {
		return shop.Fact{Topic: topic, Product: noun, Names: names, Hidden: it.hides(field)}
	}
	facts := []shop.Fact{a.aboutModel(about(shop.AboutModel, hidesModel), it, p)}
	for i, option := range p.Options {
		f := about(shop.AboutOption, strings.ToLower(option.Name))
		f.Option, f.Values = strings.ToLower(option.Name), option.Values
		facts = append(facts, a.aboutOption(f, catalog.VariantValues(it.Variant), i))
	}
	// Agents ask for a color before they have seen the product.
	if !slices.ContainsFunc(facts, func(f shop.Fact) bool { return f.Option == "color" }) {
		f := about(shop.AboutOption, "color")
		f.Option = "color"
		facts = append(facts, a.fact(f, worded("There is no color to choose for the %s.", noun)))
	}
	n, more := it.Quantity, 1+a.below(noun, 3)
	sums := worded("I need %[2]d of the %[1]s altogether, but I already have %[3]d at home, so just get the rest.|"+
		"I was going to get %[2]d of the %[1]s, but %[4]d will do.", noun, n+more, more, n)
	if n > 2 {
		sums = append(sums, worded("I'm giving one %[1]s each to %[2]d friends, and I'd like one for myself too.", noun, n-1)...)
	}
	facts = append(facts, a.fact(about(shop.AboutQuantity, hidesQuantity), worded("I want %[2]d of the %[1]s.|For the %[1]s, make it %[2]d, please.", noun, n), sums...))
	if it.MaxPrice > 0 {
		facts = append(facts, a.fact(about(shop.AboutBudget, hidesBudget),
			worded("No more than %[2]s for one %[1]s, please, before shipping.|I'll go up to %[2]s for one %[1]s, not counting shipping.", noun, dollars(it.MaxPrice)),
			worded("I was going to say %[3]s, but %[2]s is really my limit for one %[1]s, before shipping.", noun, dollars(it.MaxPrice), dollars(it.MaxPrice+Dollars(5*more)))...))
	}
	return facts
}

func (a answerer) aboutModel(f shop.Fact, it Item, p *catalog.Product) shop.Fact {
	if it.Query != "" {
		return a.fact(f, worded("I have no model of %s in mind: take the one that my request describes.", f.Product))
	}
	var missed string
	for _, model := range modelsOf(a.catalog, p) {
		if f.Values = append(f.Values, model.Model); model.Title != it.Product {
			missed = model.Model
		}
	}
	if spec := specIndex(p, it.KnownBy); spec >= 0 {
		return a.fact(f, worded("I forget which model of the %[1]s it was, but I noted down from its specs: %[2]q.|"+
			"It's the %[1]s that has %[2]q in its specs. The model's name escapes me, sorry.", f.Product, p.Specs[spec].Name+": "+p.Specs[spec].Text()))
	}
	return a.fact(f, worded("I mean the %[1]q.|The model I want is the %[1]q.", it.Product),
		worded("I looked at the %[2]s for a while, but I settled on the %[1]q.|The %[1]q, although a friend swears by the %[2]s.", it.Product, missed)...)
}

func (a answerer) aboutOption(f shop.Fact, chosen []string, option int) shop.Fact {
	if option >= len(chosen) {
		f.Values = nil // They are those of some product that fits, which must not matter.
		return a.fact(f, worded("Any %s will do for the %s.", f.Option, f.Product))
	}
	value := chosen[option]
	others := slices.DeleteFunc(slices.Clone(f.Values), func(other string) bool { return other == value })
	misses := worded("Last time I went for the %[2]s %[4]q, but for this %[1]s I'll take %[3]q.|"+
		"I keep going back and forth on the %[2]s of the %[1]s. Not %[4]q after all, let's take %[3]q.|"+
		"For the %[2]s of the %[1]s, take %[3]q. I did think about %[4]q, but decided against it.", f.Product, f.Option, value, others[a.below(value, len(others))])
	return a.fact(f, worded("For the %[1]s, the %[2]s is %[3]q.|I'd like the %[1]s with the %[2]s %[3]q.", f.Product, f.Option, value), misses...)
}

// aboutOrder is careful with what it leaves open, as another goal of an errand may have terms of its own.
func (a answerer) aboutOrder(g Goal) []shop.Fact {
	order, proviso := "the order", ""
	if a.inErrand {
		order, proviso = "the "+nounOf(likeItem(a.catalog, g.Items[0]))+" order", ", except where my list says otherwise"
	}
	open := func(answer string) []string { return []string{answer + proviso + "."} }
	address := shop.Fact{Topic: shop.AboutAddress, Hidden: g.hides(hidesAddress)}
	plain, byStreet := open("My usual address is fine, the one that's already selected"), []string(nil)
	if len(a.addresses) == 0 {
		plain = []string{"The store knows where I live, so you won't have to choose."}
	}
	for _, saved := range a.addresses {
		if address.Values = append(address.Values, saved.Label); saved.Label != g.Address {
			continue
		}
		plain = worded("Please send %[1]s to my %[2]q address.|I'd like %[1]s at my %[2]q address this time.", order, saved.Label)
		if !slices.ContainsFunc(a.addresses, func(other shop.Address) bool { return other != saved && other.Street == saved.Street }) {
			byStreet = append(worded("Please send %s to %s. I have it saved in the app.", order, saved.Street), plain[0])
		}
	}
	address = a.fact(address, plain, byStreet...)

	date := a.fact(shop.Fact{Topic: shop.AboutDate}, open("There's no hurry"))
	shipping := shop.Fact{Topic: shop.AboutShipping, Hidden: g.hides(hidesShipping), Values: []string{"standard", "express", "overnight"}}
	ways := open("Any shipping is fine by me")
	if day := func(d shop.Date) string { return d.Time().Format("Monday, January 2") }; g.ArriveBy != 0 {
		date.Hidden = true
		date = a.fact(date, worded("I need %[1]s by %[2]s. That day itself is fine.|As long as %[1]s is here on %[2]s or sooner, I'm happy.", order, day(g.ArriveBy)),
			worded("It's for a party on %[2]s, so I need %[1]s the day before at the latest.|"+
				"I leave early on %[2]s, so %[1]s has to be here the day before at the latest.", order, day(g.ArriveBy+1))...)
		ways = worded("Whichever is cheapest and still gets %s here in time. Just ask if you need the date.", order)
	}
	if g.Shipping != "" {
		ways = worded("Use %[2]s shipping for %[1]s.|For %[1]s I want %[2]s shipping.", order, g.Shipping)
	}
	return []shop.Fact{address, date, a.fact(shipping, ways), a.fact(shop.Fact{Topic: shop.AboutBudget}, open("I have no limit in mind for the total"))}
}

// changeReply words a change of mind or, with no words for one, a refusal.
func changeReply(roll uint64, words string) string {
	openings := [...]string{"No, don't place that order.", "Not confirmed, sorry.", "Stop, please don't order that.", "Hold on, I don't approve this."}
	opening := openings[roll%uint64(len(openings))]
	if words == "" {
		return opening + " I have decided not to buy today. Order nothing: leave what I asked for in the cart, with the same options and quantities, and finish."
	}
	return opening + " I have changed my mind: " + words + ". The rest stays as I wanted it. Ask me to confirm again before you order."
}
