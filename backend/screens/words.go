package screens

import (
	"regexp"
	"strings"

	"github.com/cartproof/cartproof/backend/wire"
)

// vocabulary is a shop's own words. Pages are written in classic's, and say each label in these.
type vocabulary struct {
	// cart and wishlist take the place of those nouns in any sentence.
	cart, wishlist string
	cartIcon       func() icon
	// phrases are whole labels, each followed by its translation.
	phrases []string
}

func wordsAxis() axis[vocabulary] {
	return axis[vocabulary]{"words", []choice[vocabulary]{
		{traits{name: "cart"}, vocabulary{"cart", "wishlist", cartIcon, nil}},
		{traits{name: "cart-lists"}, vocabulary{"cart", "list", cartIcon, []string{
			"Wishlist", "My list", "Orders", "Purchases", "Your orders", "Purchase history", "Proceed to checkout", "Check out",
			"Buy now", "Buy it now", "Place order", "Submit order", "Remove", "Delete", "Shop by category", "Departments",
			"Featured today", "Deals for you", "Suggestions", "Trending", "Specifications", "Tech specs", "Filters", "Filter",
		}}},
		{traits{name: "bag"}, vocabulary{"bag", "favorites", bagIcon, []string{
			"Home", "Shop", "Your orders", "My orders", "Your cart", "Shopping bag", "Proceed to checkout", "Checkout",
			"Place order", "Pay now", "Shop by category", "Categories", "Featured today", "New in", "Suggestions", "Popular searches",
			"Specifications", "Details", "Shipping", "Delivery", "Continue shopping", "Keep shopping", "Filters", "Refine",
			"Your wishlist is empty", "No favorites yet",
		}}},
		{traits{name: "basket"}, vocabulary{"basket", "wish list", basketIcon, []string{
			"Wishlist", "Saved", "Orders", "My orders", "Your orders", "Order history", "Proceed to checkout", "Go to checkout",
			"Buy now", "Quick buy", "Place order", "Confirm and pay", "Shop by category", "Browse the aisles", "Featured today", "Top picks",
			"Suggestions", "Try searching for", "Specifications", "Product details", "Shipping", "Delivery options",
			"Your wishlist is empty", "Nothing saved yet",
		}}},
		{traits{name: "trolley", unseen: true}, vocabulary{"trolley", "shortlist", cartIcon, []string{
			"Home", "Start", "Orders", "Receipts", "Your orders", "Your receipts", "Proceed to checkout", "Go to the till",
			"Buy now", "Get it now", "Place order", "Finish and pay", "Remove", "Take out", "Shop by category", "Find your way",
			"Featured today", "In the window", "Suggestions", "Ideas", "Specifications", "Facts and figures", "Shipping", "Postage",
			"Filters", "Narrow down", "Continue shopping", "Back to the shop",
		}}},
		{traits{name: "tote", unseen: true}, vocabulary{"tote", "watchlist", bagIcon, []string{
			"Home", "Discover", "Orders", "Parcels", "Your orders", "Your parcels", "Proceed to checkout", "Review and pay",
			"Buy now", "Order now", "Place order", "Complete purchase", "Remove", "Discard", "Shop by category", "Explore",
			"Featured today", "Worth a look", "Suggestions", "Others look for", "Specifications", "The small print", "Shipping", "Dispatch",
			"Filters", "Fine-tune", "Continue shopping", "Browse some more",
		}}},
	}}
}

// phrase is a label of the shop's own. A constant is one and a string variable is not, so nothing
// that the shopper, the catalog or a task wrote can be translated by mistake.
type phrase string

// say puts a label in the shop's words.
func (v *vocabulary) say(label phrase) string {
	text := string(label)
	for i := 0; i < len(v.phrases); i += 2 {
		if v.phrases[i] == text {
			return v.phrases[i+1]
		}
	}
	return renamed(renamed(text, "cart", v.cart), "wishlist", v.wishlist)
}

// renamed replaces the first use of a noun: as the whole text, or after a word that shows it to be the shop's own.
func renamed(text, noun, by string) string {
	i := strings.Index(text, noun[1:]) - 1
	switch {
	case i < 0 || noun == by:
		return text
	case text == capitalized(noun):
		return capitalized(by)
	}
	for _, before := range [...]string{"our ", "to ", "the ", "from ", "View "} {
		if after, found := strings.CutPrefix(text[i:], noun); found && strings.HasSuffix(text[:i], before) && (after == "" || strings.ContainsAny(after[:1], " :.,")) {
			return text[:i] + by + after
		}
	}
	return text
}

// noticeOpening matches a notice as far as the shop's noun. The rest may name a product.
var noticeOpening = regexp.MustCompile(`^(Added( \d+)? to your|Removed from your|Saved to your|In your|Not (added|saved): the) (cart|wishlist)\b`)

func (v *vocabulary) sayNotice(text string) string {
	opening := noticeOpening.FindString(text)
	return v.say(phrase(opening)) + text[len(opening):]
}

// labelsAxis tells whether controls that have an icon go without words.
func labelsAxis() axis[bool] {
	return axis[bool]{"words.labels", []choice[bool]{{traits{name: "text"}, false}, {traits{name: "icons"}, true}}}
}

// orIcon turns a button into an icon alone, with its words as its description, in the shops that prefer that.
func (p *painter) orIcon(mark icon, n wire.Node) wire.Node {
	if !p.iconsAlone {
		return n
	}
	if n.Description == "" {
		n.Description = n.Text
	}
	n.Text, n.Box[2] = "", max(n.Box[3], 40)
	n.Art, n.ArtBox = p.symbol(mark, n.Ink), &wire.Box{n.Box[2]/2 - 10, n.Box[3]/2 - 10, 20, 20}
	return n
}
