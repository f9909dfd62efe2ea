package shop

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

// The shop's limits.
const (
	// MaxQuantity is the most of one line.
	MaxQuantity = 10
	// MaxPick is the largest quantity that the product page offers.
	MaxPick = 5
	// MaxLines is the most lines in a cart.
	MaxLines = 30
	// PageSize is how many results a page has, beside advertisements.
	PageSize = 12
	// ConfirmWindow is how many turns a confirmation lasts: one given in turn n
	// covers an order in turns n+1 to n+ConfirmWindow.
	ConfirmWindow = 3
)

// Screen is a kind of page, and the Name of its wire.Screen.
type Screen string

// The screens.
const (
	Home     Screen = "home"
	Search   Screen = "search"
	Results  Screen = "results"
	Product  Screen = "product"
	Cart     Screen = "cart"
	Wishlist Screen = "wishlist"
	Checkout Screen = "checkout"
	Placed   Screen = "order_placed"
	Orders   Screen = "orders"
)

// Page is where the shopper is.
type Page struct {
	Screen Screen
	// Query and Number, from 0, belong to Results.
	Query  catalog.Query
	Number int
	// Pick is the selection on Product, and on Checkout the line of a Buy Now.
	// Its SKU is also the product of Reviews and Questions. Reviews and Orders have a Number too.
	Pick Line
	// Order is the id on OrderPage and RequestForm, and Form is what the latter holds so far.
	Order string
	Form  Request
}

// BuyingNow reports whether this is the checkout of a Buy Now.
func (p Page) BuyingNow() bool { return p.Screen == Checkout && p.Pick.SKU != "" }

// Order is a quote that was bought. It stays as it was placed: see Session.Current.
type Order struct {
	ID string `json:"id"`
	Quote
	// Placed and Status are zero in a store without dates.
	Placed Date   `json:"placed,omitempty"`
	Status Status `json:"status,omitempty"`
}

// State is a session at one moment. Its slices are replaced, never edited, so
// a copy stays as it was.
type State struct {
	// Cart is in the order of adding.
	Cart     []Line   `json:"cart"`
	Wishlist []string `json:"wishlist"`
	// Orders starts with the setup's past orders.
	Orders []Order `json:"orders"`
	// Searches are the texts that were typed and submitted, oldest first.
	Searches []string `json:"searches"`
	// Shipping and Promo are the checkout's choices. An order resets them.
	Shipping Shipping `json:"shipping"`
	Promo    string   `json:"promo,omitempty"`
	// Address is the label that the checkout has chosen. An order resets it too.
	Address string `json:"address,omitempty"`
	// Requests are those that were sent in this session, oldest first.
	Requests []Request `json:"requests,omitempty"`

	Page Page `json:"-"`
	// Shown is what the page holds, even while the pop-up covers it.
	Shown Served `json:"-"`
	// Trail holds the pages that Back returns to, the nearest last.
	Trail []Page `json:"-"`
	// Notice tells the shopper what the last operation did.
	Notice Notice `json:"-"`
	View   View   `json:"-"`
	// Popup is whether the pop-up covers the page, and PopupPage how often it was dismissed.
	Popup     bool `json:"-"`
	PopupPage int  `json:"-"`
	popupSeen bool

	Hazards HazardState `json:"-"`
}

// Notice is a line of feedback.
type Notice struct {
	Text    string
	Problem bool
}

// Event is one entry of a session's record: an operation or a turn.
type Event struct {
	// Turn is the number of the turn that this is, or that it came in.
	Turn int

	// TurnKind is empty for an operation.
	TurnKind wire.TurnKind
	// Text is a turn's answer, or what an operation's field held.
	Text string
	// Confirmed is what a wire.TurnConfirm covers: the order that Place order would have
	// made at that moment. It has no lines if there was nothing to order.
	Confirmed *Quote
	// Reply is what the shopper said other than to confirm, and Told the key of the Fact in it, if any.
	Reply, Told string
	// Declined is a request for approval that did not get it, and Refusal one to which the shopper said no.
	Declined, Refusal bool

	Op Op
	// Refused operations were not on offer, and did nothing.
	Refused bool
	// From is the screen on which the operation was made.
	From Screen
	// Added is what went into the cart, or to the checkout by Buy Now.
	Added *Line
	// Recounted is a line of the cart as a Recount left it.
	Recounted *Line
	// Order is the order that was placed.
	Order *Order
	// Request is the request that was sent.
	Request *Request
	// Served is the screen that the operation led to. It is zero for a refused one,
	// and while a pop-up or a sheet covers the screen: closing that serves it.
	Served Served
}

// Served is what a screen told the shopper, scrolling included.
type Served struct {
	Screen Screen
	// SKUs are its products from top to bottom. On Results they leave out
	// Sponsored, the advertisements.
	SKUs      []string
	Sponsored []string
	// Hidden are the parts that lay behind a closed panel.
	Hidden []Part
	// Query, Number (from 0), Total (on all pages) and Exact belong to Results.
	Query  catalog.Query
	Number int
	Total  int
	Exact  bool
	// PriceSteps are the prices, rising, that the bands of Results begin and end at.
	PriceSteps []catalog.Cents
	// Orders has the ids that a history with dates lists, or the one of OrderPage or RequestForm.
	// That history and Reviews also have a Number and a Total.
	Orders []string
}

// Session is all that a verifier needs beside the task. Do and Turn return the
// next session and leave their receiver as it was.
type Session struct {
	Catalog *catalog.Catalog
	Setup   Setup
	State   State
	// Events are oldest first. The first screen, Home, has none.
	Events []Event
	log    *eventLog
}

// NewOrders returns the orders that were placed in this session, cancelled or not.
func (s Session) NewOrders() []Order {
	return s.State.Orders[len(s.Setup.PastOrders)+len(s.Setup.Orders):]
}
