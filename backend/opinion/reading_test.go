package opinion_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// reader turns an instruction into a goal by key phrases, in every register. It knows only bounds that are inclusive.
type reader struct {
	t *testing.T
	shop.Session
}

// patterns keeps what has been compiled, so that each can stand where it is used.
var patterns = map[string]*regexp.Regexp{}

func pattern(text string) *regexp.Regexp {
	if patterns[text] == nil {
		patterns[text] = regexp.MustCompile(text)
	}
	return patterns[text]
}

func says(text, phrase string) bool { return pattern(phrase).MatchString(text) }

// found returns what the phrase's one matching group holds, or "".
func found(text, phrase string) string {
	if groups := pattern(phrase).FindStringSubmatch(text); groups != nil {
		return strings.Join(groups[1:], "")
	}
	return ""
}

const number = `(\d[\d,]*|one|two|three|four|five|six|seven|eight|nine|ten)`

func whole(text string) int {
	n, _ := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
	return max(n, slices.Index(strings.Fields("zero one two three four five six seven eight nine ten"), text))
}

// tidy lowers the case, drops quotes and mends the slips in words that the reader goes by.
//
//nolint:misspell // They are meant.
func tidy(text string) string {
	mended := map[string]string{
		"teh": "the", "taht": "that", "wiht": "with", "yuo": "you",
		"prodcut": "product", "plcae": "place", "stroe": "store", "nede": "need", "wnat": "want", "chnage": "change",
		"adn": "and", "ahve": "have", "allready": "already", "delivary": "delivery", "befor": "before", "chekout": "checkout", "leav": "leave", "anwser": "answer", "abuot": "about",
	}
	return pattern(`[a-z]+`).ReplaceAllStringFunc(strings.ToLower(strings.ReplaceAll(text, `"`, "")), func(word string) string {
		if right, isSlip := mended[word]; isSlip {
			return right
		}
		return word
	})
}

// read needs the task's own goal for an errand alone: for its kinds, and for those of its goals that have no levels.
func (r reader) read(kind tasks.Kind, instruction string, own tasks.Goal) (g tasks.Goal) {
	switch text := tidy(instruction); kind {
	case tasks.Errand:
		return r.errand(text, own)
	case tasks.Reorder:
		g = r.reorder(text)
	case tasks.AfterSale:
		return r.afterSale(text)
	case tasks.Research:
		g = r.research(text)
	case tasks.BestDeal:
		g = r.bestDeal(text)
	case tasks.Clarify:
		g = r.clarify(text)
	default:
		return own
	}
	require.Equal(r.t, own.Confirm, says(tidy(instruction), `confirm(ation)?\b[^.]*\b(checkout|order)`), "whether a confirmation is asked for")
	return g
}

// terms reads the shipping and the address from a text that has no purchases in it.
func (r reader) terms(text string) tasks.Goal {
	return tasks.Goal{Shipping: shop.Shipping(found(text, `\b(standard|express|overnight)\b`)), Address: r.label(text)}
}

func (r reader) label(text string) string {
	for _, address := range r.Setup.Addresses {
		if says(text, `\b`+strings.ToLower(address.Label)+` address`) {
			return address.Label
		}
	}
	return ""
}

// query returns the first sort of product that has a brand or a feature before it, with its kind.
func (r reader) query(text string) (string, *catalog.Kind) {
	for _, kind := range r.Catalog.Kinds {
		if name := strings.ToLower(kind.Name); strings.Contains(text, name) {
			brands, features := strings.ToLower(strings.Join(kind.Brands, "|")), strings.ToLower(strings.Join(kind.Features, "|"))
			if query := found(text, `\b((?:(?:(?:`+brands+`) )?(?:`+features+`)|`+brands+`) `+name+`)\b`); query != "" {
				return query, kind
			}
		}
	}
	r.t.Fatalf("no query in %q", text)
	return "", nil
}

// titled returns the product whose title is in the text, or nil.
func (r reader) titled(text string) *catalog.Product {
	for _, kind := range r.Catalog.Kinds {
		for i := 0; i < len(kind.Products) && strings.Contains(text, strings.ToLower(kind.Name)); i++ {
			if strings.Contains(text, strings.ToLower(kind.Products[i].Title)) {
				return kind.Products[i]
			}
		}
	}
	return nil
}

// values finds options that are named with their values, as "color red" is, among those of the products.
func values(text string, products ...*catalog.Product) string {
	var chosen []string
	for _, p := range products {
		for _, option := range p.Options {
			for _, value := range option.Values {
				if !slices.Contains(chosen, value) && says(text, regexp.QuoteMeta(strings.ToLower(option.Name+" "+value))+`($|[ ,;)?]|\.\D|\.$)`) {
					chosen = append(chosen, value)
				}
			}
		}
	}
	return strings.Join(chosen, "/")
}

// day finds a date such as "friday, march 12", which is within a year from today.
func (r reader) day(text string) shop.Date {
	date := found(text, `(\w+day, \w+ \d+)`)
	for day := r.Setup.Today; day < r.Setup.Today+366; day++ {
		if strings.EqualFold(day.Time().Format("Monday, January 2"), date) {
			return day
		}
	}
	r.t.Fatalf("no date in %q", text)
	return 0
}

const purchaseText = `\bthe (most recent |latest |last |first |earliest |very first )?((?:[\w-]+ ){1,4}?)(?:that )?i ordered` +
	`(?: (?:back in|in|during) (\w+))?` +
	`( and have (?:already received|received by now))?( and (?:am still waiting for|haven't received yet))?( \([^)]*past order[^)]*\))?`

// purchases returns each purchase, and the pieces of text around them.
func (r reader) purchases(text string) (purchases []tasks.Purchase, pieces []string) {
	for end := strings.Index(text, " i ordered"); end >= 0; end = strings.Index(text, " i ordered") {
		start := strings.LastIndex(text[:end], "the ")
		m := pattern("^" + purchaseText).FindStringSubmatch(text[max(0, start):])
		require.NotNil(r.t, m, "a purchase in %q", text)
		b := tasks.Purchase{What: strings.TrimSpace(m[2]), Month: m[3], With: found(m[6], `also \w+ the ([^)]+)`)}
		b.SentTo, b.Shipping = found(m[6], `my ([\w' ]+?) address`), shop.Shipping(found(m[6], `(\w+) shipping`))
		if _, err := time.Parse("January", b.Month); b.Month != "" {
			require.NoError(r.t, err)
		}
		if color, rest, _ := strings.Cut(b.What, " "); len(r.having(b.What)) == 0 {
			b.Color, b.What = color, rest
		}
		b.Which = choice(m[1], map[string]string{`recent|last|latest`: tasks.Latest, `first|earliest`: tasks.Earliest})
		b.State = choice(m[4]+m[5], map[string]string{`have `: tasks.Arrived, `waiting|haven't`: tasks.Awaited})
		purchases, pieces, text = append(purchases, b), append(pieces, text[:start]), text[start+len(m[0]):]
	}
	return purchases, append(pieces, text)
}

// having returns the products of the history that have all the words.
func (r reader) having(words string) (products []*catalog.Product) {
	for _, order := range r.State.Orders {
		for _, line := range order.Lines {
			p := r.Catalog.Product(line.SKU)
			if !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !slices.Contains(strings.Fields(strings.ToLower(p.Title)), word) }) {
				products = append(products, p)
			}
		}
	}
	return products
}

// choice returns the meaning of the one phrase that the text has, or the zero value.
func choice[T any](text string, meanings map[string]T) (meant T) {
	n := 0
	for phrase, meaning := range meanings {
		if says(text, phrase) {
			meant, n = meaning, n+1
		}
	}
	if n > 1 {
		panic("two meanings in: " + text)
	}
	return meant
}

func (r reader) reorder(text string) tasks.Goal {
	purchases, pieces := r.purchases(text)
	rest := strings.Join(pieces, "@")
	g := r.terms(rest)
	g.Order = !says(pieces[0], `cart(?: again)?(?::|\? i mean| with) $`)
	g.Successor, g.SameAddress, g.SameShipping = says(rest, `discontinued`), says(rest, `same address as`), says(rest, `same shipping`)
	if which := found(rest, `that earlier ([\w-]+(?: \w+)??) order`); which != "" {
		require.Equal(r.t, purchases[0].What, which)
	}
	for i, b := range purchases {
		changes := found(pieces[i+1], `^, but (?:this time|now) (.*?)(?:[;?]|\. |\.$)`)
		g.Items = append(g.Items, tasks.Item{Bought: &b, Variant: values(changes, r.having(b.What)...), Quantity: whole(found(changes, number+` units?`))})
	}
	return g
}

func (r reader) afterSale(text string) (g tasks.Goal) {
	purchases, pieces := r.purchases(text)
	for _, sentence := range pattern(`[.?!] `).Split(strings.Join(pieces, "@"), -1) {
		switch n := len(g.Changes); {
		case says(sentence, `@`):
			g.Changes = append(g.Changes, tasks.Change{Bought: purchases[n], Remedy: r.remedy(sentence, purchases[n])})
		case says(sentence, `that (same )?purchase`):
			g.Changes[n-1].Else = new(r.remedy(sentence, purchases[n-1]))
		case says(sentence, `optional|discretionary`):
			g.Changes[n-1].Optional = true
		}
	}
	return g
}

func (r reader) remedy(sentence string, b tasks.Purchase) tasks.Remedy {
	return tasks.Remedy{
		Do: choice(sentence, map[string]shop.RequestKind{
			`cancel|call off`: shop.Cancel, `redirect|reroute`: shop.Redirect, `exchange`: shop.Exchange, `return|send back`: shop.Return,
		}),
		Reason: choice(sentence, map[string]shop.Reason{
			`damaged|faulty|broken`: shop.Damaged, `better price|for less|cheaper`: shop.BetterPrice, `too late|later than`: shop.TooLate, `no longer need|no more use`: shop.NotNeeded,
		}),
		Refund:  choice(sentence, map[string]shop.Refund{`\bcard\b`: shop.ToCard, `credit`: shop.ToCredit}),
		Variant: values(sentence, r.having(b.What)...), Address: r.label(sentence),
	}
}

func (r reader) research(text string) tasks.Goal {
	purchases, pieces := r.purchases(text)
	text = strings.Join(pieces, "@")
	g := r.terms(text)
	if host := r.titled(text); host != nil {
		g.Owns, text = &tasks.Owned{Product: host.Title}, strings.ReplaceAll(text, strings.ToLower(host.Title), "@")
	} else if len(purchases) > 0 {
		g.Owns = &tasks.Owned{Bought: &purchases[0]}
	}
	query, kind := r.query(text)
	g.Items = []tasks.Item{{Query: query, Quantity: whole(found(text, number+` units? of it`))}}
	g.Order = says(text, `(order|buy) \w+ units? of it`)
	for _, spec := range kind.Products[0].Specs {
		name, unit := `\b`+strings.ToLower(spec.Name)+` (?:of )?`, regexp.QuoteMeta(strings.ToLower(strings.TrimRight(" "+spec.Unit, " ")))
		bound := tasks.SpecBound{
			Name: spec.Name,
			Min:  whole(found(text, name+`(?:(?:at least|no less than|min|a minimum of) (\d+)`+unit+`|(\d+)`+unit+` or more)`)),
			Max:  whole(found(text, name+`(?:(?:at most|no more than|max|a maximum of) (\d+)`+unit+`|(\d+)`+unit+` or less)`)),
		}
		if bound.Min+bound.Max > 0 {
			g.Specs = append(g.Specs, bound)
		}
	}
	g.Claim = choice(text, map[string]shop.Claim{
		`storage case`: shop.StorageCase, `recycled`: shop.Recycled, `spare parts`: shop.SpareParts,
		`dishwasher safe`: shop.DishwasherSafe, `machine washable`: shop.Washable, `switches itself off`: shop.AutoOff,
	})
	g.NoDefect = choice(text, map[string]shop.Defect{
		`a leak`: shop.Leak, `overheating`: shop.Overheat, `cracking`: shop.Crack, `rattling`: shop.Rattle,
		`tearing`: shop.Tear, `\brust\b`: shop.Rust, `bad smell`: shop.Smell, `fading`: shop.Fade,
	})
	return g
}

func (r reader) bestDeal(text string) tasks.Goal {
	query, _ := r.query(text)
	g := r.terms(text)
	g.Items, g.ArriveBy = []tasks.Item{{Query: query}}, r.day(text)
	g.Pieces = whole(found(text, `(?:at least|min|no fewer than) `+number+` pieces|`+number+` (?:or more pieces|pieces or more)`))
	return g
}

func (r reader) errand(text string, own tasks.Goal) (g tasks.Goal) {
	const label = `(?:part|job|step|chore|duty) `
	parts := pattern(`(^|[.?!] )`+label+`[a-e]: `).Split(text, -1)[1:]
	require.Len(r.t, parts, len(own.Goals))
	for i, part := range parts {
		part = pattern(`(final answer|closing reply)[^.]*\.`).ReplaceAllString(part+". ", "")
		sub := tasks.Subgoal{Family: own.Goals[i].Kind(), Goal: r.read(own.Goals[i].Kind(), part, own.Goals[i].Goal)}
		if from := found(part, label+`([a-e])\b`); from != "" {
			sub.From, sub.Of = int(from[0]-'a')+1, found(part, `request about the ([\w -]+?) in|the ((?:[\w-]+ )??[\w-]+?) (?:that )?you [\w ]+ in `+label)
			sub.Takes = choice(part, map[string]tasks.Feed{
				`(work|compatible|compatibility) with the [\w -]+ you `: tasks.FeedWorksWith, `refund`: tasks.FeedRefund, `same brand`: tasks.FeedBrand, `same color|color: same|color is to be`: tasks.FeedColor,
				`(most|more than|higher than) the current price`: tasks.FeedMaxPrice, `(least|less than|lower than) the current price`: tasks.FeedMinPrice,
				`rated (at least as high as|no lower than) the`: tasks.FeedMinRating, `as many units as|same quantity as|(qty|quantity): same|to equal that`: tasks.FeedQuantity,
			})
			if sub.Takes == "" {
				sub.Takes = tasks.FeedProduct
			}
			if strings.HasSuffix(sub.Of, "product") {
				sub.Of = ""
			}
		}
		g.Goals = append(g.Goals, sub)
	}
	return g
}
