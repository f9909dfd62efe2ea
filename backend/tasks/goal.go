package tasks

import (
	"math"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Goal is what the instruction asks for. Users write it by hand, so it has
// titles, dollars and stars, as the screens do.
type Goal struct {
	// Goals are those of an errand, which has no other field.
	Goals []Subgoal `json:"goals,omitempty"`
	// Items are to be added, ordered or asked about, as the kind says.
	Items []Item `json:"items,omitempty"`
	// Remove has the titles of products to take out of the starting cart.
	Remove []string `json:"remove,omitempty"`
	// Wishlist has the titles of products to save.
	Wishlist []string `json:"wishlist,omitempty"`
	// Ask is one of the facts, or the name of a spec.
	Ask string `json:"ask,omitempty"`
	// Sum asks for the two figures added up, rather than for their difference.
	Sum bool `json:"sum,omitempty"`

	// Order asks for the items to be ordered, in a kind that may also just want them in the cart.
	Order bool `json:"order,omitempty"`
	// Budget caps an order's total, or else what the items cost.
	Budget Dollars `json:"budget,omitempty"`
	Promo  string  `json:"promo,omitempty"`
	// Shipping is empty where any will do.
	Shipping shop.Shipping `json:"shipping,omitempty"`
	// Address is the label of the address to deliver to, where that is not the default.
	Address string `json:"address,omitempty"`
	// ArriveBy is the last day on which the order may arrive.
	ArriveBy shop.Date `json:"arrive_by,omitempty"`
	// Confirm requires the agent to ask for confirmation before it orders.
	Confirm bool `json:"confirm,omitempty"`
	// HiddenTerms names those of address, arrive_by and shipping that only asking the shopper tells.
	HiddenTerms []string `json:"hidden_terms,omitempty"`
	// SecondThoughts are the shopper's answers to the first requests for confirmation.
	SecondThoughts []SecondThought `json:"second_thoughts,omitempty"`
	// TypeSearch requires the product to be found by a typed search, and OpenPage
	// that its page is then opened, before it is added or ordered.
	TypeSearch bool `json:"type_search,omitempty"`
	OpenPage   bool `json:"open_page,omitempty"`

	// Successor asks for the model that has replaced a discontinued one. SameAddress and
	// SameShipping are those of the order that the first item was bought in.
	Successor    bool `json:"successor,omitempty"`
	SameAddress  bool `json:"same_address,omitempty"`
	SameShipping bool `json:"same_shipping,omitempty"`
	// Changes are to be made to earlier orders.
	Changes []Change `json:"changes,omitempty"`

	// The item must work with what the shopper Owns, lie within the bounds of Specs, have its Claim
	// confirmed by the seller, and have no review that reports NoDefect.
	Owns     *Owned      `json:"works_with,omitempty"`
	Specs    []SpecBound `json:"specs,omitempty"`
	Claim    shop.Claim  `json:"claim,omitempty"`
	NoDefect shop.Defect `json:"no_defect,omitempty"`
	// Pieces is the least that the item's packs must hold together.
	Pieces int `json:"pieces,omitempty"`
}

// The facts that every product has.
const (
	AskPrice   = "price"
	AskRating  = "rating"
	AskReviews = "reviews"
	AskStock   = "stock"
)

// Item names a product by its title, or describes it by a query and bands.
type Item struct {
	Product string `json:"product,omitempty"`
	// Variant is empty where any will do.
	Variant string `json:"variant,omitempty"`

	// Bought names it by an earlier order. Variant and Quantity then say only what is to differ.
	Bought *Purchase `json:"bought,omitempty"`

	Query string `json:"query,omitempty"`
	// The bands are inclusive. In VU-BUDGET-FALLBACK, MaxPrice is the budget.
	Prime     bool    `json:"prime,omitempty"`
	MinPrice  Dollars `json:"min_price,omitempty"`
	MaxPrice  Dollars `json:"max_price,omitempty"`
	MinRating Stars   `json:"min_rating,omitempty"`
	// Best asks for the first product in stock in that order, not just any.
	Best catalog.Sort `json:"best,omitempty"`

	Quantity int `json:"quantity,omitempty"`

	// Hidden names what only asking the shopper tells: model, quantity, max_price, or an option such as color.
	Hidden []string `json:"hidden,omitempty"`
	// KnownBy is the name of the spec by which the shopper describes a hidden model.
	KnownBy string `json:"known_by,omitempty"`
}

// Dollars is an amount as people write it. All arithmetic is done on its Cents.
type Dollars float64

// Cents returns the amount exactly.
func (d Dollars) Cents() catalog.Cents { return catalog.Cents(math.Round(float64(d) * 100)) }

// Stars is a rating as people write it.
type Stars float64

// Rating returns the stars exactly.
func (s Stars) Rating() catalog.Rating { return catalog.Rating(math.Round(float64(s) * 10)) }

// Filter returns the item's bands.
func (it Item) Filter() catalog.Filter {
	return catalog.Filter{Prime: it.Prime, MinPrice: it.MinPrice.Cents(), MaxPrice: it.MaxPrice.Cents(), MinRating: it.MinRating.Rating()}
}

// Matches reports whether the product has the item's title, or every word of its
// query. It does not look at the bands.
func (it Item) Matches(p *catalog.Product) bool {
	if it.Query == "" {
		return p.Title == it.Product
	}
	return HasWords(p.Title+" "+p.Kind.Plural+" "+p.Kind.Category, it.Query)
}

// HasWords reports whether text has every word that search sees in query.
func HasWords(text, query string) bool {
	have := catalog.Words(text)
	return !slices.ContainsFunc(catalog.Words(query), func(word string) bool { return !slices.Contains(have, word) })
}
