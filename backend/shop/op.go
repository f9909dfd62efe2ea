package shop

import "strings"

// Verb is what an operation means.
type Verb string

// The verbs, with the Arg that each takes.
const (
	Back    Verb = "back"
	Dismiss Verb = "dismiss" // the pop-up
	Go      Verb = "go"      // Home, Search, Cart, Wishlist or Orders

	// Submit searches for the typed text. It alone writes the search history.
	Submit  Verb = "search"
	Suggest Verb = "suggest" // the text of a suggestion
	Recall  Verb = "recall"  // the text of an earlier search
	Browse  Verb = "browse"  // a category, from Home

	SortBy       Verb = "sort"   // a catalog.Sort; the current one again returns to relevance
	FilterPrime  Verb = "prime"  // toggles
	FilterRating Verb = "rating" // tenths; the current one again clears it
	FilterMin    Verb = "min"    // dollars, as typed text; or the cents of a band, which toggles
	FilterMax    Verb = "max"    // as FilterMin
	ClearFilters Verb = "clear"
	TurnPage     Verb = "page" // its number, from 0

	Open     Verb = "open"  // a SKU
	QuickAdd Verb = "quick" // a SKU: one of its default variant, from a list
	Select   Verb = "pick"  // the whole variant that results
	Quantity Verb = "qty"   // 1 to MaxPick; with none, the typed text
	Add      Verb = "add"   // the product page's selection
	BuyNow   Verb = "buy"   // checks out that selection, and leaves the cart alone
	Wish     Verb = "wish"  // a SKU; toggles

	Increase Verb = "more"   // a LineKey
	Decrease Verb = "less"   // a LineKey
	Recount  Verb = "count"  // see RecountTo
	Remove   Verb = "remove" // a LineKey

	StartCheckout Verb = "checkout"
	Ship          Verb = "ship"  // a Shipping
	ApplyPromo    Verb = "promo" // a listed code; with none, the typed text
	RemovePromo   Verb = "unpromo"
	PlaceOrder    Verb = "order"
)

// Op is one operation.
type Op struct {
	Verb Verb
	Arg  string
}

// String returns the operation as screens and requests carry it.
func (o Op) String() string {
	if o.Arg == "" {
		return string(o.Verb)
	}
	return string(o.Verb) + ":" + o.Arg
}

// takesText reports whether the operation comes from a field.
func (o Op) takesText() bool {
	return o.Verb == Submit || o.Arg == "" && (o.Verb == FilterMin || o.Verb == FilterMax || o.Verb == ApplyPromo)
}

// ParseOp undoes String.
func ParseOp(text string) Op {
	verb, arg, _ := strings.Cut(text, ":")
	return Op{Verb(verb), arg}
}

// LineKey names a line of the cart by what it holds, so that a second tap on
// Remove cannot reach another line by its name.
func LineKey(line Line) string { return line.SKU + ":" + line.Variant }
