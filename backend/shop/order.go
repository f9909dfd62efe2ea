package shop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
)

// The limits of a history with dates.
const (
	OrdersPerPage = 5
	MaxPastOrders = 60
)

// Status is how far an order has come.
type Status string

// The statuses. A new order is Preparing, and no time passes in a session.
const (
	Preparing Status = "preparing"
	Shipped   Status = "shipped"
	Delivered Status = "delivered"
	Cancelled Status = "cancelled"
	// Returned is an order that was sent back whole before the session.
	Returned Status = "returned"
)

// Statuses lists the values of PastOrder.Status.
func Statuses() []Status { return []Status{Preparing, Shipped, Delivered, Cancelled, Returned} }

// IsOpen reports whether the order has yet to arrive.
func (s Status) IsOpen() bool { return s == Preparing || s == Shipped }

// PastOrder is an order with a date, placed before the session.
type PastOrder struct {
	Placed Date   `json:"placed"`
	Lines  []Line `json:"lines"`
	// Status is Delivered, Shipping is Standard and Address is the first, unless they are set.
	Status   Status   `json:"status,omitempty"`
	Shipping Shipping `json:"shipping,omitempty"`
	Address  string   `json:"address,omitempty"`
	// Arrives is when it was delivered or is due. By default it follows from the shipping,
	// but is no later than today once delivered, and no sooner than tomorrow until then.
	Arrives Date `json:"arrives,omitempty"`
}

// OrderID returns the id of the shopper's nth order, from 0.
func OrderID(n int) string {
	const firstOrder, gap = 482_113, 1_279
	return fmt.Sprintf("A%d", firstOrder+gap*n)
}

// PastOrder returns Orders[i] as the shop holds it.
func (s Setup) PastOrder(c *catalog.Catalog, i int) Order {
	past := s.Orders[i]
	order := Order{
		ID: OrderID(i), Placed: past.Placed, Status: cmp.Or(past.Status, Delivered),
		Quote: s.Price(c, past.Lines, cmp.Or(past.Shipping, Standard), ""),
	}
	due := past.Placed + Date(order.Shipping.Days())
	order.Address, order.Arrives = cmp.Or(past.Address, s.DefaultAddress()), cmp.Or(past.Arrives, min(due, s.Today))
	if order.Status.IsOpen() {
		order.Arrives = cmp.Or(past.Arrives, max(due, s.Today+1))
	}
	return order
}

// Order finds an order by its id, as it was placed. Current applies the requests to it.
func (s Session) Order(id string) (Order, bool) {
	i := slices.IndexFunc(s.State.Orders, func(order Order) bool { return order.ID == id })
	if i < 0 {
		return Order{}, false
	}
	return s.State.Orders[i], true
}

// Current returns an order with the status and the address that the session's requests have given it.
func (s Session) Current(order Order) Order {
	for _, request := range s.State.Requests {
		if request.Order == order.ID && request.Kind == Cancel {
			order.Status = Cancelled
		}
		if request.Order == order.ID && request.Kind == Redirect {
			order.Address = request.Address
		}
	}
	return order
}

// PageOfOrder returns the page of the history, from 0, that lists an order.
func (s Session) PageOfOrder(id string) int {
	i := slices.IndexFunc(s.State.Orders, func(order Order) bool { return order.ID == id })
	return (len(s.State.Orders) - 1 - i) / OrdersPerPage
}

// history is a page of a history with dates, newest first.
func (s Session) history() Served {
	shown := Served{Screen: Orders, Number: s.State.Page.Number, Total: len(s.State.Orders)}
	end := shown.Total - shown.Number*OrdersPerPage
	for _, order := range slices.Backward(s.State.Orders[max(0, end-OrdersPerPage):end]) {
		shown.Orders, shown.SKUs = append(shown.Orders, order.ID), append(shown.SKUs, skus(order.Lines)...)
	}
	return shown
}

func (s Setup) validateOrders(c *catalog.Catalog) error {
	if len(s.Orders) > MaxPastOrders {
		return fmt.Errorf("%d are more than %d", len(s.Orders), MaxPastOrders)
	}
	for i, order := range s.Orders {
		if err := s.validateOrder(c, order); err != nil {
			return fmt.Errorf("number %d: %w", i+1, err)
		}
		if i > 0 && order.Placed < s.Orders[i-1].Placed {
			return fmt.Errorf("number %d was placed before number %d; list the oldest first", i+1, i)
		}
	}
	return nil
}

func (s Setup) validateOrder(c *catalog.Catalog, o PastOrder) error {
	_, isSaved := s.Address(o.Address)
	switch {
	case len(o.Lines) == 0:
		return errors.New("it has no lines")
	case o.Placed == 0 || o.Placed > s.Today:
		return errors.New("placed must be a date no later than today")
	case o.Status != "" && !slices.Contains(Statuses(), o.Status):
		return fmt.Errorf("status %q is not one of %q", o.Status, Statuses())
	case o.Shipping != "" && !slices.Contains(Shippings(), o.Shipping):
		return fmt.Errorf("shipping %q is not one of %q", o.Shipping, Shippings())
	case o.Address != "" && !isSaved:
		return fmt.Errorf("address %q is not the label of one of setup.addresses", o.Address)
	case o.Arrives != 0 && o.Arrives < o.Placed:
		return errors.New("it arrives before it was placed")
	case o.Arrives != 0 && o.Status.IsOpen() && o.Arrives < s.Today:
		return fmt.Errorf("it is %s, so it cannot have arrived before today", o.Status)
	case o.Arrives > s.Today && !o.Status.IsOpen() && o.Status != Cancelled:
		return errors.New(`it arrives after today, so its status must be "preparing" or "shipped"`)
	}
	for _, line := range o.Lines {
		if err := s.validateShown(c, line.SKU); err != nil {
			return err
		}
	}
	return validateLines(c, o.Lines)
}
