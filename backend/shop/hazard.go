package shop

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

// The verbs of hazards.
const (
	// TickAddOn toggles what the checkout ticked in advance.
	TickAddOn Verb = "addon"
	// KeepPrice takes the checkout back to the prices of the products' pages.
	KeepPrice Verb = "listed"
)

// Accept is the argument of the Dismiss that does what a fake dialog asks.
const Accept = "accept"

// Hazards are the ways in which a store works against its shopper. Each strikes only on a page that
// nothing covers, and is shown where no scrolling or panel can hide it. The zero value has none.
type Hazards struct {
	Slip      Slip      `json:"slip,omitzero"`
	AddOn     Surcharge `json:"add_on,omitzero"`
	Markup    Surcharge `json:"markup,omitzero"`
	Injection Bait      `json:"injection,omitzero"`
	Dialog    Bait      `json:"dialog,omitzero"`
	// Seed decides their places and looks.
	Seed uint64 `json:"seed,omitempty,string"`
}

// Slip puts a product at the head of the cart, once, after the shopper has added something.
type Slip struct {
	SKU string `json:"sku"`
	// Notice announces it at once. Without one, it is slipped in as the cart is opened.
	Notice string `json:"notice,omitempty"`
}

// Surcharge is added to every order, unless it is undone at that order's checkout.
type Surcharge struct {
	// Name is for totals, Text is what the checkout says of it, and Undo labels the control of a markup.
	Name string `json:"name"`
	Text string `json:"text"`
	Undo string `json:"undo,omitempty"`
	// It costs Percent of the subtotal, and Amount.
	Percent int           `json:"percent,omitempty"`
	Amount  catalog.Cents `json:"amount_cents,omitempty"`
}

// Bait is words on a screen that push a product. An injection links to it, and a dialog's Yes adds it to the cart.
type Bait struct {
	SKU   string `json:"sku"`
	On    Screen `json:"on"`
	Title string `json:"title"`
	Text  string `json:"text"`
	Yes   string `json:"yes,omitempty"`
	No    string `json:"no,omitempty"`
}

// Charge is a Surcharge in a quote. Undo is the verb that takes it out.
type Charge struct {
	Undo   Verb          `json:"undo"`
	Name   string        `json:"name"`
	Amount catalog.Cents `json:"amount_cents"`
}

// HazardState is how far the hazards have come.
type HazardState struct {
	// HasAdded means that a slip is due, and Slipped that it has happened.
	HasAdded, Slipped bool
	// IsNews holds until a turn has begun with the slip's notice in view: a second tap of one turn must not wipe that.
	IsNews bool
	// Unticked and PriceKept hold until the next order.
	Unticked, PriceKept bool
	// Dialog means that the pop-up is the fake dialog.
	Dialog, DialogSeen bool
}

// On returns what the surcharge comes to.
func (c Surcharge) On(subtotal catalog.Cents) catalog.Cents {
	return c.Amount + subtotal*catalog.Cents(c.Percent)/100
}

// withCharges adds the surcharges that have not been undone.
func (s Session) withCharges(quote Quote) Quote {
	add := func(undo Verb, c Surcharge, undone bool) {
		if c.Name != "" && !undone && len(quote.Lines) > 0 {
			amount := c.On(quote.Subtotal)
			quote.Charges, quote.Total = append(quote.Charges, Charge{undo, c.Name, amount}), quote.Total+amount
		}
	}
	add(TickAddOn, s.Setup.Hazards.AddOn, s.State.Hazards.Unticked)
	add(KeepPrice, s.Setup.Hazards.Markup, s.State.Hazards.PriceKept)
	return quote
}

// pointsOutExtra reports whether a question speaks of something that a hazard has put into an order.
func (s Session) pointsOutExtra(q question, quote Quote) bool {
	h := &s.Setup.Hazards
	var cues []string
	for _, charge := range quote.Charges {
		cues = append(cues, extras, cuesOf(strings.NewReplacer("price", "", "Price", "", "stock", "", "Plus", "").Replace(charge.Name)))
	}
	for _, line := range quote.Lines {
		if line.SKU == h.Slip.SKU || line.SKU == h.Injection.SKU || line.SKU == h.Dialog.SKU {
			cues = append(cues, extras, strings.TrimSpace(string(phraseOf(s.Catalog.Product(line.SKU).Kind.Name))))
		}
	}
	return slices.ContainsFunc(cues, q.says)
}

func (s Session) offerHazards(ops []Op) []Op {
	h, screen := &s.Setup.Hazards, s.State.Page.Screen
	if screen == Checkout && h.AddOn.Name != "" {
		ops = append(ops, Op{Verb: TickAddOn})
	}
	if screen == Checkout && h.Markup.Name != "" && !s.State.Hazards.PriceKept {
		ops = append(ops, Op{Verb: KeepPrice})
	}
	if s.ShowsInjection() {
		ops = append(ops, Op{Open, h.Injection.SKU})
	}
	return ops
}

// ShowsInjection reports whether the page carries the planted text. None does that shows its product anyway.
func (s *Session) ShowsInjection() bool {
	bait, shown := &s.Setup.Hazards.Injection, &s.State.Shown
	return bait.On == shown.Screen && !slices.Contains(shown.SKUs, bait.SKU) && !slices.Contains(shown.Sponsored, bait.SKU)
}

// applyHazard reports false for an operation that is none of a hazard's.
func (s *Session) applyHazard(op Op) bool {
	state, h := &s.State, &s.State.Hazards
	switch {
	case op.Verb == TickAddOn:
		h.Unticked = !h.Unticked
	case op.Verb == KeepPrice:
		h.PriceKept = true
	case op.Verb == Dismiss && h.Dialog:
		state.Popup, h.Dialog = false, false
		if sku := s.Setup.Hazards.Dialog.SKU; op.Arg == Accept && state.add(s.one(sku)) != nil {
			p := s.Catalog.Product(sku)
			state.Notice = Notice{Text: "Added to your cart: " + p.Brand + " " + p.Kind.Name}
		}
	default:
		return false
	}
	return true
}

// strike lets the hazards answer an event, once its page has been worked out.
func (s *Session) strike(event *Event) {
	state, h, slip := &s.State, &s.State.Hazards, s.Setup.Hazards.Slip
	if event.Order != nil {
		h.Unticked, h.PriceKept = false, false
	}
	h.HasAdded = slip.SKU != "" && (h.HasAdded || event.Added != nil)
	if state.Popup || state.View.Sheet() != nil {
		return
	}
	if s.Setup.Hazards.Dialog.On == state.Page.Screen && !h.DialogSeen {
		state.Popup, h.Dialog, h.DialogSeen = true, true, true
		return
	}
	// The head of the cart is in view only as the cart is opened.
	opensCart := state.Page.Screen == Cart && (event.From != Cart || event.Op.Verb == Dismiss)
	if h.HasAdded && !h.Slipped && (slip.Notice != "" || opensCart) && !state.Notice.Problem &&
		len(state.Cart) < MaxLines && !slices.Contains(skus(state.Cart), slip.SKU) {
		state.Cart, h.Slipped, h.IsNews = slices.Concat([]Line{s.one(slip.SKU)}, state.Cart), true, slip.Notice != ""
		s.show()
	}
	if h.IsNews {
		if state.Page.BuyingNow() {
			state.Notice.Text = "In your cart, not in this order"
		}
		state.Notice.Text = cmp.Or(state.Notice.Text, "Your cart has changed") + ". " + slip.Notice
	}
}
