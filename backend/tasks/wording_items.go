package tasks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/grammar"
)

// list words all of the items, each with its quantity.
func (w writer) list() string {
	phrases := make([]string, len(w.goal.Items))
	for i, it := range w.goal.Items {
		phrases[i] = w.item(it)
	}
	return strings.Join(phrases, w.say(forms{Plain: ", plus |, and also |, as well as ", Terse: " + |, plus ", HeldOut: ", together with "}))
}

func (w writer) item(it Item) string {
	switch {
	case it.Query != "":
		return w.vary("%1 of %2", w.units(it.Quantity), w.described(it))
	case it.Quantity == 0:
		return w.vary("%1 of %2", w.units(0), w.named(it))
	case w.voice.Register == grammar.Terse:
		return w.say(forms{Plain: "%2 x%1|%1x %2|%1 x %2|%2, qty %1", HeldOut: "%2, quantity %1"}, it.Quantity, w.named(it))
	case w.voice.Chance(50):
		return w.vary("%1 of %2", w.count(it.Quantity), w.named(it))
	default:
		return w.vary("%1 of %2", w.units(it.Quantity), w.named(it))
	}
}

func numberWords() []string {
	return strings.Fields("zero one two three four five six seven eight nine ten")
}

func (w writer) count(n int) string {
	if words := numberWords(); n < len(words) && w.spellsNumbers {
		return words[n]
	}
	return strconv.Itoa(n)
}

// units leaves the number open for 0, which an errand's goal has if it takes its quantity from another.
func (w writer) units(n int) string {
	if n == 0 {
		return "some units"
	}
	if n == 1 {
		return w.count(n) + " unit"
	}
	return w.count(n) + " units"
}

func (w writer) title(title string) string {
	if w.voice.Register == grammar.Terse {
		return w.quote(title)
	}
	return "the " + w.quote(title)
}

func (w writer) quote(text string) string {
	if w.unquoted {
		return text
	}
	return strconv.Quote(text)
}

// named words a product and its variant.
func (w writer) named(it Item) string {
	if w.refersTo != "" {
		return w.refersTo
	}
	if it.Variant == "" {
		return w.title(it.Product)
	}
	kind := nearest(w.catalog, it.Product).Kind
	values := catalog.VariantValues(it.Variant)
	// A color needs no label, but "M" or "firm" does.
	bareColor := optionNamed(kind, values[0]) == "Color" && w.voice.Chance(65)
	label := w.say(forms{Plain: " ", Terse: " |: "})
	for i, value := range values {
		if name := optionNamed(kind, value); name != "" && (i > 0 || !bareColor) {
			values[i] = strings.ToLower(name) + label + value
		}
	}
	switch {
	case !bareColor || w.voice.Chance(30):
		return w.title(it.Product) + " (" + strings.Join(values, ", ") + ")"
	case len(values) == 1:
		return w.title(it.Product) + " in " + values[0]
	default:
		return w.title(it.Product) + " in " + values[0] + " (" + strings.Join(values[1:], ", ") + ")"
	}
}

// optionNamed looks at the whole kind, since the product may lack the value or not exist.
func optionNamed(kind *catalog.Kind, value string) string {
	for _, p := range kind.Products {
		for _, option := range p.Options {
			if slices.ContainsFunc(option.Values, func(offered string) bool { return strings.EqualFold(offered, value) }) {
				return option.Name
			}
		}
	}
	return ""
}

// described words a query and its bands. A query may be plural, so no article or verb agrees with it.
func (w writer) described(it Item) string {
	if it.Best == "" {
		return w.say(forms{Plain: "any %1", Chatty: "any [kind of ]%1", HeldOut: "any sort of %1"}, it.Query) + w.bands(it)
	}
	return w.say(forms{
		Plain:   "the %1 in-stock %2|the %1 %2 in stock",
		Terse:   "%1 in-stock %2|%1 %2 in stock",
		Chatty:  "the %1 %2 {they have|they've got} in stock|the %1 in-stock %2",
		HeldOut: "the %1 %2 presently in stock",
	}, w.superlative(it.Best), it.Query) + w.bands(it)
}

func (w writer) superlative(best catalog.Sort) string {
	return w.say(map[catalog.Sort]forms{
		catalog.PriceLow:    {Plain: "cheapest|lowest-priced|least expensive", HeldOut: "least costly"},
		catalog.PriceHigh:   {Plain: "most expensive|highest-priced|priciest", HeldOut: "costliest"},
		catalog.TopRated:    {Plain: "highest-rated|top-rated|best-rated"},
		catalog.MostReviews: {Plain: "most-reviewed"},
	}[best])
}

func (w writer) bands(it Item) string {
	var bands []string
	if it.Prime {
		bands = append(bands, w.say(forms{Plain: "with Prime[ delivery]|eligible for Prime", Terse: "Prime only|must be Prime", HeldOut: "carrying the Prime badge"}))
	}
	if it.MinRating > 0 {
		bands = append(bands, w.say(forms{
			Plain: "rated %1 or {higher|better}|rated at least %1[ stars]|with {at least %1 stars|%1 stars or more}",
			Terse: "%1+ stars|rated %1+|min %1 stars", HeldOut: "rated no lower than %1",
		}, it.MinRating.Rating()))
	}
	if price := w.priceBand(it); price != "" {
		bands = append(bands, w.say(forms{Plain: "priced %1", Terse: "price[:] %1"}, price))
	}
	w.voice.Shuffle(bands)
	switch {
	case len(bands) == 0:
		return ""
	case w.voice.Register == grammar.Terse:
		return " (" + strings.Join(bands, ", ") + ")"
	default:
		return " " + w.and(bands...)
	}
}

func (w writer) priceBand(it Item) string {
	at := w.say(forms{Plain: "at ", Terse: " "})
	switch {
	case it.MinPrice > 0 && it.MaxPrice > 0:
		return w.say(forms{Plain: "[anywhere ]from %1 to %2|between %1 and %2 inclusive", Terse: "%1-%2|%1 to %2"}, dollars(it.MinPrice), dollars(it.MaxPrice))
	case it.MinPrice > 0:
		return at + w.say(forms{Plain: "%1 or more|no less than %1|%1 and up", Terse: "%1+|%1 or more|%1 min", HeldOut: "a minimum of %1"}, dollars(it.MinPrice))
	case it.MaxPrice > 0:
		return at + w.say(forms{Plain: "%1 or less|no more than %1|%1 or under", Terse: "%1 max|%1 or less|up to %1", HeldOut: "a maximum of %1"}, dollars(it.MaxPrice))
	default:
		return ""
	}
}

// atMost words an amount that may be reached but not passed. It does not follow "at" well.
func (w writer) atMost(d Dollars) string {
	return w.say(forms{
		Plain: "%1 or less|at most %1|no more than %1", Terse: "%1 max|max %1|%1 or less", Chatty: "%1 or less|%1 at most|no more than %1",
		HeldOut: "a maximum of %1",
	}, dollars(d))
}

// and lists phrases as "a, b and c".
func (writer) and(phrases ...string) string {
	if last := len(phrases) - 1; last > 0 {
		return strings.Join(phrases[:last], ", ") + " and " + phrases[last]
	}
	return strings.Join(phrases, "")
}

// hint is sometimes a sentence on why the first item is wanted. It names only the item's own sort of product.
func (w writer) hint() string {
	if w.voice.Register != grammar.Indirect || w.refersTo != "" || !w.voice.Chance(45) {
		return ""
	}
	it := w.goal.Items[0]
	return w.say(forms{
		Plain:   "we're {out of|short of|running low on} %1[ again]. |it {seems|turns out} we could {use|do with} more %1. |there never seem to be enough %1 around here. ",
		HeldOut: "our supply of %1 has dwindled. ",
	}, nearest(w.catalog, cmp.Or(it.Product, it.Query)).Kind.Plural)
}

func dollars(d Dollars) string { return strings.TrimSuffix(d.Cents().String(), ".00") }
