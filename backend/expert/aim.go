// Package expert works the store's screens. It is the second of two pure layers: a Plan
// turns a goal and the shop's state into aims, and this package turns the first aim that
// is not met, and the screen, into the next action. Neither remembers anything, so the
// expert can take over in any state. It knows nothing of kinds of task.
package expert

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Plan returns what is left to achieve in a session, in order.
type Plan func(shop.Session) []Aim

// Aim is something to achieve, whatever the controls that do it. It is one of the types below.
type Aim interface{ isAim() }

type (
	// Add puts a product in the cart.
	Add struct {
		Find
		// Variant is empty where any will do.
		Variant string
		Units   int
		// ByPage rules out a list's Add button.
		ByPage bool
		// Restores means that the line was in the cart at the start.
		Restores bool
	}
	// BuyNow opens a checkout of one product alone, and leaves the cart as it is.
	BuyNow struct {
		Find
		Variant string
		Units   int
	}
	// SetQuantity brings a line of the cart to its Quantity. Zero removes it.
	SetQuantity struct{ shop.Line }
	// Save puts a product on the wishlist.
	Save struct {
		Find
		Restores bool
	}
	// Unsave takes a product off the wishlist.
	Unsave struct{ SKU string }

	// ReadResults reads as far as the product or, with no SKU, to the end of the last page.
	ReadResults struct {
		Find
		// KeepInView also scrolls back to a product that has been passed.
		KeepInView bool
	}
	// ReadProduct opens a product's page, and reads a part of it or, with none, its stock.
	ReadProduct struct {
		Find
		Part shop.Part
	}
	// ReadCart reads the cart to its end.
	ReadCart struct{}

	// CheckOut opens the checkout of the whole cart. The aims below it need a checkout to be open.
	CheckOut struct{}
	// EnterPromo tries a code.
	EnterPromo struct{ Code string }
	// Ship chooses the shipping.
	Ship struct{ Way shop.Shipping }
	// UndoCharges takes out whatever the checkout has added to the order.
	UndoCharges struct{}
	// AskFirst asks the shopper for confirmation.
	AskFirst struct{}
	// PlaceOrder orders.
	PlaceOrder struct{}

	// AskShopper puts a question. It is never met: a plan drops it once it has been answered.
	AskShopper struct{ Question string }
	// Claim ends the task.
	Claim struct {
		Answer     string
		Infeasible bool
	}
)

// The aims in the parts of the store that a setup must switch on. One that reads is met only
// while its page is open, so a plan drops it once that has been served and left.
type (
	// ReadReviews reads one page of a product's reviews, from 0, to its end.
	ReadReviews struct {
		Find
		Page int
	}
	// ReadQuestions reads a product's questions and answers to their end.
	ReadQuestions struct{ Find }
	// ReadDetails reads what a product works with and when it would arrive. That scrolls
	// down its page, so no aim that follows may want a control further up.
	ReadDetails struct{ Find }

	// ReadOrders opens a page of the history, from 0.
	ReadOrders struct{ Page int }
	// ReadOrder opens an order's page.
	ReadOrder struct{ ID string }
	// ReadPolicy reads the rules for a kind of request.
	ReadPolicy struct{ Kind shop.RequestKind }
	// SendRequest fills in a form and sends it. An empty Reason or Refund means that any will do.
	SendRequest struct{ shop.Request }

	// ChooseAddress needs a checkout to be open.
	ChooseAddress struct{ Label string }
	// ApplyListed is EnterPromo for a code that the checkout lists.
	ApplyListed struct{ Code string }
)

// Find is the search that leads to a product.
type Find struct {
	Query catalog.Query
	SKU   string
	// Typed means that the product has yet to be found by a search that was typed.
	Typed bool
}

// ByTitle finds a product by its own title.
func ByTitle(p *catalog.Product) Find { return Find{Query: catalog.Query{Text: p.Title}, SKU: p.SKU} }

// Underway reports whether the session is on the search's results, or on the product's page.
func (f Find) Underway(s shop.Session) bool { return f.onResults(s) || f.onProduct(s) }

func (f Find) onProduct(s shop.Session) bool {
	return !f.Typed && s.State.Page.Screen == shop.Product && s.State.Page.Pick.SKU == f.SKU
}

func (f Find) onResults(s shop.Session) bool {
	page := s.State.Page
	return page.Screen == shop.Results && f.IsSearchedBy(page.Query.Text) &&
		(!f.Typed || slices.ContainsFunc(s.State.Searches, func(text string) bool { return strings.EqualFold(text, page.Query.Text) }))
}

// IsSearchedBy reports whether a text finds what the query's own does.
func (f Find) IsSearchedBy(text string) bool {
	if text == f.Query.Text {
		return true
	}
	own, other := catalog.Words(f.Query.Text), catalog.Words(text)
	slices.Sort(own)
	slices.Sort(other)
	return slices.Equal(own, other)
}

func (Add) isAim()           {}
func (BuyNow) isAim()        {}
func (SetQuantity) isAim()   {}
func (Save) isAim()          {}
func (Unsave) isAim()        {}
func (ReadResults) isAim()   {}
func (ReadProduct) isAim()   {}
func (ReadCart) isAim()      {}
func (CheckOut) isAim()      {}
func (EnterPromo) isAim()    {}
func (Ship) isAim()          {}
func (AskFirst) isAim()      {}
func (PlaceOrder) isAim()    {}
func (Claim) isAim()         {}
func (UndoCharges) isAim()   {}
func (AskShopper) isAim()    {}
func (ReadReviews) isAim()   {}
func (ReadQuestions) isAim() {}
func (ReadDetails) isAim()   {}
func (ReadOrders) isAim()    {}
func (ReadOrder) isAim()     {}
func (ReadPolicy) isAim()    {}
func (SendRequest) isAim()   {}
func (ChooseAddress) isAim() {}
func (ApplyListed) isAim()   {}
