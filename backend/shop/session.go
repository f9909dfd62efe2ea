package shop

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

// Start returns a session at its first screen. The setup must be valid for the catalog.
func Start(c *catalog.Catalog, setup Setup) Session {
	s := Session{Catalog: c.Without(setup.Stock.Unlisted), Setup: setup, State: State{
		Cart: slices.Clone(setup.Cart), Wishlist: slices.Clone(setup.Wishlist),
		Shipping: Standard, Address: setup.DefaultAddress(), Page: Page{Screen: Home},
	}}
	for _, lines := range setup.PastOrders {
		s.addOrder(setup.Price(c, lines, Standard, ""))
	}
	for i := range setup.Orders {
		s.State.Orders = append(s.State.Orders, setup.PastOrder(c, i))
	}
	s.show()
	s.strike(&Event{})
	return s
}

// Do applies an operation, with the text of the field that it came from, if any.
// One that the current screen does not offer is recorded as refused.
func (s Session) Do(op Op, text string) Session {
	event := Event{Turn: s.Turns(), Op: op, From: s.State.Page.Screen}
	text, fits := s.typed(op, text)
	if !fits || !slices.Contains(s.Offered(), op) {
		event.Refused = true
		return s.record(event)
	}
	event.Text, s.State.Notice = text, Notice{}
	s.perform(&event)
	s.show()
	s.strike(&event)
	if !s.isCovered() {
		event.Served = s.State.Shown
	}
	return s.record(event)
}

// Turn notes the next turn, with the agent's answer or other words.
func (s Session) Turn(kind wire.TurnKind, text string) Session {
	event := Event{Turn: s.Turns() + 1, TurnKind: kind, Text: text}
	s.hear(&event)
	s.State.Hazards.IsNews = s.State.Hazards.IsNews && (s.State.Popup || s.State.View.Sheet() != nil)
	return s.record(event)
}

// Turns counts the turns so far.
func (s Session) Turns() int { return s.Last().Turn }

// Last returns the newest event, or the zero Event before the first.
func (s Session) Last() Event {
	if len(s.Events) == 0 {
		return Event{}
	}
	return s.Events[len(s.Events)-1]
}

// Quote prices what Place order would buy: the line of a Buy Now while its
// checkout is open, and otherwise the cart.
func (s Session) Quote() Quote {
	lines := s.State.Cart
	if s.State.Page.BuyingNow() {
		lines = []Line{s.State.Page.Pick}
	}
	quote := s.Setup.Price(s.Catalog, lines, s.State.Shipping, s.State.Promo)
	quote.Address = s.State.Address
	return s.withCharges(quote)
}

// Confirmation words the shopper's reply to a wire.TurnConfirm event. It is empty for
// any other event.
func (s Session) Confirmation(event Event) string {
	quote := event.Confirmed
	if quote == nil {
		return ""
	}
	if len(quote.Lines) == 0 {
		return "There is nothing to confirm yet: the cart is empty. Ask again when the order is ready to be placed."
	}
	items := make([]string, len(quote.Lines))
	for i, line := range quote.Lines {
		items[i] = fmt.Sprintf("%d x %s", line.Quantity, Named(s.Catalog.Product(line.SKU).Title, line.Variant))
	}
	promo := ""
	if quote.Promo != "" {
		promo = fmt.Sprintf("; promo code %s (%s off)", quote.Promo, quote.Discount)
	}
	for _, charge := range quote.Charges {
		promo += fmt.Sprintf("; %s (%s)", strings.ToLower(charge.Name), charge.Amount)
	}
	if quote.Address != "" {
		promo += fmt.Sprintf("; to the address %q", quote.Address)
	}
	return fmt.Sprintf("Confirmed: %s; %s shipping (%s)%s; total %s. This covers one order of exactly that, placed within "+
		"your next %d turns (turns %d to %d). After any change to the items, shipping or total, ask again.%s",
		strings.Join(items, ", "), quote.Shipping, quote.ShippingCost, promo, quote.Total,
		ConfirmWindow, event.Turn+1, event.Turn+ConfirmWindow, s.Setup.UI.Rules.windowNote())
}

// Named returns a title with its variant, if there is one.
func Named(title, variant string) string {
	if variant == "" {
		return title
	}
	return title + " (" + variant + ")"
}

// with appends to a copy, since earlier sessions share the list.
func with[T any](list []T, item T) []T { return slices.Concat(list, []T{item}) }

func without[T any](list []T, i int) []T { return slices.Concat(list[:i], list[i+1:]) }

// tidy makes typed text one line of single-spaced words, which every front
// end's database stores alike.
func tidy(text string) string {
	gap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, " "), gap), " ")
}
