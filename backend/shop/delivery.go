package shop

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxAddresses is how many addresses a shopper may have saved.
const MaxAddresses = 4

// Address is a saved address. Operations, orders and requests name it by its Label.
type Address struct {
	// Label is the shopper's own name for it, such as "Home".
	Label  string `json:"label"`
	Name   string `json:"name"`
	Street string `json:"street"`
	City   string `json:"city"`
}

// String returns "Ada Brook, 12 Elm Street, Dayton".
func (a Address) String() string { return a.Name + ", " + a.Street + ", " + a.City }

// Address finds a saved address by its label.
func (s Setup) Address(label string) (Address, bool) {
	i := slices.IndexFunc(s.Addresses, func(a Address) bool { return a.Label == label })
	if i < 0 {
		return Address{}, false
	}
	return s.Addresses[i], true
}

// DefaultAddress is the label that a checkout starts with, or "" in a store without addresses.
func (s Setup) DefaultAddress() string {
	if len(s.Addresses) == 0 {
		return ""
	}
	return s.Addresses[0].Label
}

// Days returns how long the way takes once the order has left the store. Every day counts.
func (s Shipping) Days() int {
	switch s {
	case Overnight:
		return 1
	case Express:
		return 2
	default:
		return 5
	}
}

// Arrival returns when lines that are ordered today arrive: together, so with the
// slowest of them. It is zero in a store without dates.
func (s Setup) Arrival(lines []Line, shipping Shipping) Date {
	if s.Today == 0 {
		return 0
	}
	return s.Today + Date(s.LeadDays(lines)+shipping.Days())
}

// LeadDays returns the days until the slowest of the lines leaves the store.
func (s Setup) LeadDays(lines []Line) (lead int) {
	for _, line := range lines {
		lead = max(lead, s.Listings[line.SKU].LeadDays)
	}
	return lead
}

func (s Session) offerAddresses(ops []Op) []Op {
	for _, address := range s.Setup.Addresses {
		ops = append(ops, Op{DeliverTo, address.Label})
	}
	return ops
}

func (s Setup) validateAddresses() error {
	if len(s.Addresses) > MaxAddresses {
		return fmt.Errorf("%d are more than %d", len(s.Addresses), MaxAddresses)
	}
	for i, a := range s.Addresses {
		err := errors.Join(validateText("label", a.Label, 16), validateText("name", a.Name, 24),
			validateText("street", a.Street, 28), validateText("city", a.City, 20))
		if err != nil {
			return fmt.Errorf("number %d: %w", i+1, err)
		}
		if slices.ContainsFunc(s.Addresses[:i], func(b Address) bool { return strings.EqualFold(a.Label, b.Label) }) {
			return fmt.Errorf("the label %q is used twice", a.Label)
		}
	}
	return nil
}

// validateText admits what a screen can show whole, and every front end stores alike.
func validateText(field, text string, most int) error {
	if text == "" || text != tidy(text) || utf8.RuneCountInString(text) > most {
		return fmt.Errorf("%s must be one line of 1 to %d characters, with single spaces and none at its ends, not %q", field, most, text)
	}
	return nil
}
