package opinion_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/tasks"
)

// ask puts a question in words of its own, which are not the expert's.
func (r reader) ask(question string) string {
	s := r.Turn(api.TurnAsk, question)
	reply, _ := s.ShopperReply(len(s.Events) - 1)
	return tidy(reply)
}

// clarify reads what the request says, asks for all that it does not, and hears the shopper's changes of mind.
func (r reader) clarify(text string) tasks.Goal {
	const start = `(?:` + number + ` units?|some units|a certain number|a number of units|an unstated quantity) of `
	at := pattern(start).FindAllStringIndex(text, -1)
	require.NotEmpty(r.t, at)
	g := r.terms(text)
	g.Order = !says(text[:at[0][0]], `(cart|cart:|cart\? it's|cart is|cart lacks is) $`) && !says(text[:at[0][0]], `(i'd like|i need) $`)
	var kinds []*catalog.Kind
	for i := range at {
		phrase := text[at[i][0]:]
		if i+1 < len(at) {
			phrase = text[at[i][0]:at[i+1][0]]
		}
		it, kind := r.openItem(pattern(`[.?] `).Split(phrase, 2)[0])
		g.Items, kinds = append(g.Items, it), append(kinds, kind)
	}
	if !g.Order {
		return g
	}
	if g.Address == "" {
		reply := r.ask("Where would you like it delivered?")
		for _, address := range r.Setup.Addresses {
			if says(reply, `my `+strings.ToLower(address.Label)+` address| to `+strings.ToLower(address.Street)+`\.`) {
				g.Address = address.Label
			}
		}
	}
	if reply := r.ask("What is the latest day for it to arrive?"); !says(reply, `no hurry`) {
		if g.ArriveBy = r.day(reply); says(reply, `day before`) {
			g.ArriveBy--
		}
	}
	g.Shipping = cmp.Or(g.Shipping, r.terms(r.ask("What shipping speed would you like?")).Shipping)
	for _, change := range r.Setup.Shopper.Changes {
		thought := r.secondThought(tidy(change.Reply), kinds)
		if g.SecondThoughts = append(g.SecondThoughts, thought); thought.Drop {
			kinds = slices.Delete(kinds, thought.Item-1, thought.Item)
		}
	}
	return g
}

func (r reader) openItem(phrase string) (it tasks.Item, kind *catalog.Kind) {
	var models []*catalog.Product
	for _, named := range r.Catalog.Kinds {
		for i := 0; i < len(named.Products) && strings.Contains(phrase, strings.ToLower(named.Name)); i++ {
			if p := named.Products[i]; strings.Contains(phrase, strings.ToLower(p.Brand+" "+p.Series+" ")) {
				models, kind = append(models, p), named
			}
		}
	}
	if kind == nil {
		it.Query, kind = r.query(phrase)
	}
	noun := strings.ToLower(kind.Name)
	if it.Quantity = whole(found(phrase, `^`+number+` unit`)); it.Quantity == 0 {
		it.Quantity = count(r.ask("How many should I get of the " + noun + "?"))
	}
	if it.Query != "" {
		r.bands(&it, phrase, noun)
		return it, kind
	}
	p := r.titled(phrase)
	if p == nil {
		reply := r.ask("There are several models of that " + noun + ". Which one is it?")
		models = slices.DeleteFunc(models, func(p *catalog.Product) bool {
			return !strings.Contains(reply, strings.ToLower(p.Title)) && !slices.ContainsFunc(p.Specs, func(spec catalog.Spec) bool {
				return says(reply, regexp.QuoteMeta(strings.ToLower(spec.Name+": "+spec.Text()))+`(\.$| in its)`)
			})
		})
		require.Len(r.t, models, 1, reply)
		p = models[0]
	}
	it.Product = p.Title
	for _, option := range p.Options {
		alone := catalog.Product{Options: []catalog.Option{option}}
		if value := values(phrase, &alone); value != "" {
			it.Variant += "/" + value
		} else if !says(phrase, `any `+strings.ToLower(option.Name)) {
			it.Variant += "/" + r.value(option, r.ask("What "+strings.ToLower(option.Name)+" would you like the "+noun+" to be?"))
		}
	}
	return it, kind
}

func (r reader) bands(it *tasks.Item, phrase, noun string) {
	it.Best = choice(phrase, map[string]catalog.Sort{
		`cheapest|lowest-priced|least (expensive|costly)`: catalog.PriceLow, `most expensive|highest-priced|priciest|costliest`: catalog.PriceHigh,
		`-rated`: catalog.TopRated, `most-reviewed`: catalog.MostReviews,
	})
	it.Prime, it.MaxPrice = says(phrase, `prime`), tasks.Dollars(whole(found(phrase, `\$`+number)))
	if says(phrase, `budget|afford`) {
		reply := r.ask("How much can I spend on the " + noun + "?")
		it.MaxPrice = tasks.Dollars(whole(found(reply, `\$`+number+` (?:is really my limit )?for one`)))
	}
}

func count(reply string) int {
	n := whole(found(reply, `(\d+)`)) - whole(found(reply, `already have (\d+)`))
	if says(reply, `one for myself`) {
		n++
	}
	return cmp.Or(whole(found(reply, `(\d+) will do`)), n)
}

func (r reader) value(option catalog.Option, reply string) string {
	left := slices.DeleteFunc(slices.Clone(option.Values), func(value string) bool {
		value = regexp.QuoteMeta(strings.ToLower(value))
		return !says(reply, `(must be|take|is|with the [\w ]+?) `+value+`\.( |$)`)
	})
	require.Len(r.t, left, 1, reply)
	return left[0]
}

func (r reader) secondThought(reply string, kinds []*catalog.Kind) (thought tasks.SecondThought) {
	words := found(reply, `changed my mind: (.*)\. the rest`)
	thought.Refuse, thought.Drop = says(reply, `order nothing`), says(words, `leave out`)
	for _, address := range r.Setup.Addresses {
		if strings.HasSuffix(words, "address "+strings.ToLower(address.Label)) {
			return tasks.SecondThought{Address: address.Label}
		}
	}
	thought.Item = 1 + slices.IndexFunc(kinds, func(kind *catalog.Kind) bool { return says(words, `the `+strings.ToLower(kind.Name)+`\b`) })
	if p := r.titled(words); p != nil {
		thought.Product = p.Title
	} else if thought.Item > 0 {
		thought.Quantity, thought.Variant = whole(found(words, `want (\d+) of`)), values(words, kinds[thought.Item-1].Products...)
	}
	return thought
}
