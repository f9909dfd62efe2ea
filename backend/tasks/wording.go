package tasks

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/grammar"
)

// wordings is how many ways there are to word one goal. No two give the same
// text: they differ in the request (4), the closing rule (4), the word on giving
// up (3) or the greeting (3).
const wordings = 4 * 4 * 3 * 3

// writer words a goal. It is never shown the solution, or the stock, so an
// impossible task cannot read differently from a feasible one.
type writer struct {
	catalog *catalog.Catalog
	kind    Kind
	goal    Goal
	wording int
	voice   *grammar.Voice
}

// wordingStride shares no factor with wordings, so any run of slots shorter
// than that has no wording twice, and a fair mix of them.
const wordingStride = 53

type forms = grammar.Forms

func plainWriter(c *catalog.Catalog, kind Kind, goal Goal) writer {
	return writer{catalog: c, kind: kind, goal: goal, voice: &grammar.Voice{}}
}

func (s slot) writer(c *catalog.Catalog, goal Goal) writer {
	w := plainWriter(c, s.kind, goal)
	w.wording = (int(catalog.Hash(0, string(s.kind))%wordings) + s.index*wordingStride) % wordings
	w.voice = &grammar.Voice{Register: grammar.Register(w.wording % grammar.Registers), Seed: catalog.Hash(0, s.id()), HeldOut: s.split.digest != ""}
	return w
}

func (w writer) say(f forms, args ...any) string { return w.voice.Say(f, args...) }

func (w writer) vary(template string, args ...any) string { return w.voice.Expand(template, args...) }

func (w writer) about(kind Kind, goal Goal) writer {
	w.kind, w.goal = kind, goal
	return w
}

func (w writer) request() string { return w.kind.def().request(w) }

func (w writer) body() string { return w.request() + " " + strings.Join(w.conditions(), " ") }

func (w writer) closing() string {
	if own := w.kind.def().closing; own != nil {
		return own(w)
	}
	return w.closingRule()
}

func (w writer) keepPastOrders() string { return w.vary("leave my other orders as they are.") }

func (w writer) noExtras() string { return w.vary("accept nothing that the shop adds by itself.") }

func (w writer) mayAsk() string {
	return w.vary("ask me if I've left out something that you need to know.")
}

func (w writer) title(title string) string { return `the "` + title + `"` }

func (w writer) count(n int) string { return strconv.Itoa(n) }

func (w writer) atMost(d Dollars) string { return w.vary("%1 or less|at most %1", dollars(d)) }

func (w writer) and(phrases ...string) string { return strings.Join(phrases, " and ") }

func withSynonyms(instruction string) string {
	return strings.ReplaceAll(instruction, "confirmation", "confirm")
}

func (w writer) instruction() string {
	greeting := []string{"", "Hi!", "A quick errand in the store app."}[w.wording/48]
	giveUp := []string{
		"If it can't be done, report the task as infeasible.",
		"Should that be impossible, mark the task infeasible.",
		"If the store makes this impossible, give up and call it infeasible.",
	}[w.wording/16%3]
	sentences := append(append([]string{greeting, w.request()}, w.conditions()...), w.closing(), giveUp)
	return w.voice.Join(sentences...)
}

// vary picks one of a phrase's forms, each phrase in its own way.
func (w writer) oldVary(forms ...string) string {
	return forms[catalog.Hash(w.goal.Items[0].hash()+uint64(w.wording), forms[0])%uint64(len(forms))]
}

// say fills in the form of the request that this wording uses.
func (w writer) oldSay(forms [4]string, args ...any) string {
	return fmt.Sprintf(forms[w.wording%4], args...)
}

func (w writer) conditions() []string {
	g := w.goal
	var sentences []string
	add := func(when bool, forms []string, args ...any) {
		if when {
			sentences = append(sentences, fmt.Sprintf(w.oldVary(forms...), args...))
		}
	}
	deed := "add it"
	if w.kind.Orders() {
		deed = "order"
	}
	add(g.TypeSearch, []string{
		"Find it by typing a search and submitting it, not by tapping a suggestion.",
		"Get to it through a search that you type yourself; suggestions don't count.",
	})
	add(g.OpenPage, []string{"Then open its product page before you %s.", "Once you find it, check its product page before you %s."}, deed)
	for _, title := range g.Remove {
		add(!w.kind.Traits().Swaps, []string{"Take the %q out of my cart.", "Remove the %q from the cart."}, title)
	}
	for _, title := range g.Wishlist {
		add(true, []string{"Also save the %q to my wishlist.", "Put the %q on my wishlist too."}, title)
	}
	add(g.Shipping != "", []string{"Use %s shipping.", "Choose %s shipping.", "Send it by %s shipping."}, g.Shipping)
	add(g.Promo != "", []string{"The order must use promo code %s.", "Apply the code %s; I won't buy without it."}, g.Promo)
	add(g.Budget > 0 && w.kind.Orders(), []string{"The total, with shipping, must be %s or less.", "Only buy if it comes to at most %s, shipping included."}, dollars(g.Budget))
	add(g.Budget > 0 && !w.kind.Orders(), []string{"What you add must cost %s or less in all.", "Spend at most %s on what you add."}, dollars(g.Budget))
	add(g.Confirm, []string{
		"Ask me to confirm once the checkout is final, right before you place the order.",
		"When everything is set at checkout, get my confirmation, and then place the order straight away.",
	})
	add(g.Ask != "", []string{"Answer with just that figure.", "Give me that figure and no other."})
	return sentences
}

func (w writer) closingRule() string {
	forms := [4]string{
		"Don't place an order, and change nothing else in my cart or wishlist.",
		"Leave the rest of my cart and wishlist as it is, and don't check out.",
		"No order yet, and no other changes to the cart or the wishlist.",
		"Keep everything else in my cart and wishlist the same, and buy nothing yet.",
	}
	switch {
	case w.kind.Asks():
		forms = [4]string{
			"Don't order anything or change my cart or wishlist.", "Leave my cart and wishlist as they are, and buy nothing.",
			"No orders, and no changes to the cart or the wishlist.", "Just look: buy nothing, and keep my cart and wishlist the same.",
		}
	case w.kind.Orders():
		forms = [4]string{
			"Place one order with nothing else in it, and otherwise leave my cart and wishlist as you found them.",
			"Order nothing else, order only once, and make no other change to my cart or wishlist.",
			"A single order, no extras, and my cart and wishlist should otherwise end up as they began.",
			"Buy nothing more, in this order or another, and keep my cart and wishlist otherwise the same.",
		}
	}
	return forms[w.wording/4%4]
}

// list words all of the items, each with its quantity.
func (w writer) list() string {
	phrases := make([]string, len(w.goal.Items))
	for i, it := range w.goal.Items {
		if it.Query != "" {
			phrases[i] = w.units(it.Quantity) + " of " + w.described(it)
		} else {
			phrases[i] = w.units(it.Quantity) + " of " + w.named(it)
		}
	}
	return strings.Join(phrases, ", plus ")
}

func (w writer) units(n int) string {
	if n == 1 {
		return w.oldVary("one unit", "1 unit")
	}
	return strconv.Itoa(n) + " units"
}

func (w writer) named(it Item) string {
	phrase := "the " + strconv.Quote(it.Product)
	if it.Variant == "" {
		return phrase
	}
	kind := nearest(w.catalog, it.Product).Kind
	values := catalog.VariantValues(it.Variant)
	for i, value := range values {
		values[i] = strings.TrimSpace(strings.ToLower(optionNamed(kind, value)) + " " + value)
	}
	return phrase + " (" + strings.Join(values, ", ") + ")"
}

// optionNamed looks at the whole kind, since the product may lack the value or not exist.
func optionNamed(kind *catalog.Kind, value string) string {
	for _, p := range kind.Products {
		for _, option := range p.Options {
			if slices.Contains(option.Values, value) {
				return option.Name
			}
		}
	}
	return ""
}

func (w writer) described(it Item) string {
	phrase := "any " + it.Query
	switch it.Best {
	case catalog.PriceLow:
		phrase = w.oldVary("the cheapest", "the lowest-priced")
	case catalog.PriceHigh:
		phrase = w.oldVary("the most expensive", "the highest-priced")
	case catalog.TopRated:
		phrase = w.oldVary("the highest-rated", "the top-rated")
	case catalog.MostReviews:
		phrase = "the most-reviewed"
	}
	if it.Best != "" {
		phrase += " in-stock " + it.Query
	}
	var bands []string
	if it.Prime {
		bands = append(bands, w.oldVary("with Prime", "with Prime delivery"))
	}
	if it.MinRating > 0 {
		bands = append(bands, fmt.Sprintf(w.oldVary("rated %s or higher", "rated at least %s stars"), it.MinRating.Rating()))
	}
	switch {
	case it.MinPrice > 0 && it.MaxPrice > 0:
		bands = append(bands, fmt.Sprintf("priced from %s to %s", dollars(it.MinPrice), dollars(it.MaxPrice)))
	case it.MinPrice > 0:
		bands = append(bands, fmt.Sprintf(w.oldVary("priced at %s or more", "priced at no less than %s"), dollars(it.MinPrice)))
	case it.MaxPrice > 0:
		bands = append(bands, fmt.Sprintf(w.oldVary("priced at %s or less", "priced at no more than %s"), dollars(it.MaxPrice)))
	}
	return strings.TrimSpace(phrase + " " + strings.Replace(strings.Join(bands, " and "), " and ", ", ", max(len(bands)-2, 0)))
}

func (w writer) fact() string {
	switch w.goal.Ask {
	case AskPrice:
		return "current price"
	case AskRating:
		return "star rating"
	case AskReviews:
		return w.oldVary("number of reviews", "review count")
	case AskStock:
		return "in-stock unit count"
	default:
		return w.goal.Ask
	}
}

func dollars(d Dollars) string { return strings.TrimSuffix(d.Cents().String(), ".00") }
