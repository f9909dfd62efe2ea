package shop

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

// Shipping is a way of delivery.
type Shipping string

// The ways of delivery. A checkout starts with Standard.
const (
	Standard  Shipping = "standard"
	Express   Shipping = "express"
	Overnight Shipping = "overnight"
)

// FreeShippingFrom is the subtotal from which Standard costs nothing.
const FreeShippingFrom catalog.Cents = 3500

// Shippings lists the ways of delivery, slowest first.
func Shippings() []Shipping { return []Shipping{Standard, Express, Overnight} }

// Cost returns the price of delivery for a subtotal.
func (s Shipping) Cost(subtotal catalog.Cents) catalog.Cents {
	switch {
	case s == Overnight:
		return 1999
	case s == Express:
		return 999
	case subtotal < FreeShippingFrom:
		return 499
	default:
		return 0
	}
}

// Promo is a code with its conditions. It gives Percent or Amount, not both.
type Promo struct {
	// Code is capitals and digits. Shoppers may type it in any case.
	Code    string        `json:"code"`
	Percent int           `json:"percent,omitempty"`
	Amount  catalog.Cents `json:"amount_cents,omitempty"`
	// MinSubtotal is the least that the whole order must come to.
	MinSubtotal catalog.Cents `json:"min_subtotal_cents,omitempty"`
	// Category limits the discount to that category's lines.
	Category string `json:"category,omitempty"`
	Expired  bool   `json:"expired,omitempty"`
	// Listed codes are shown at checkout, with their terms and an Apply button.
	Listed bool `json:"listed,omitempty"`
}

var promoCode = regexp.MustCompile(`^[A-Z0-9]{1,16}$`)

func (p Promo) validate(c *catalog.Catalog, earlier []Promo) error {
	switch {
	case !promoCode.MatchString(p.Code):
		return errors.New("must be 1 to 16 capitals and digits")
	case slices.ContainsFunc(earlier, func(other Promo) bool { return other.Code == p.Code }):
		return errors.New("is listed twice")
	case p.Percent < 0 || p.Percent > 100 || p.Amount < 0 || (p.Percent == 0) == (p.Amount == 0):
		return errors.New("needs either a percent up to 100 or an amount")
	case p.Category != "" && !slices.Contains(c.Categories, p.Category):
		return fmt.Errorf("names the unknown category %q", p.Category)
	default:
		return nil
	}
}

// Terms describes the offer: "10% off Kitchen on orders of $50.00 or more".
func (p Promo) Terms() string {
	terms := p.Amount.String() + " off"
	if p.Percent > 0 {
		terms = fmt.Sprintf("%d%% off", p.Percent)
	}
	if p.Category != "" {
		terms += " " + p.Category
	}
	if p.MinSubtotal > 0 {
		terms += " on orders of " + p.MinSubtotal.String() + " or more"
	}
	return terms
}

// Discount returns what the code takes off the lines, rounded down to a cent, or
// the reason why it does not apply, in words for the shopper.
func (p Promo) Discount(c *catalog.Catalog, lines []Line) (discount catalog.Cents, refusal string) {
	var covered catalog.Cents
	for _, line := range lines {
		if product := c.Product(line.SKU); p.Category == "" || product.Kind.Category == p.Category {
			covered += product.Price * catalog.Cents(line.Quantity)
		}
	}
	switch {
	case p.Expired:
		return 0, p.Code + " has expired"
	case Subtotal(c, lines) < p.MinSubtotal:
		return 0, p.Code + " needs an order of " + p.MinSubtotal.String() + " or more"
	case covered == 0:
		return 0, p.Code + " is only for " + p.Category
	default:
		return min(covered, p.Amount+covered*catalog.Cents(p.Percent)/100), ""
	}
}

// Promo finds a code, as a shopper may type it.
func (s Setup) Promo(code string) (Promo, bool) {
	for _, promo := range s.Promos {
		if strings.EqualFold(promo.Code, strings.TrimSpace(code)) {
			return promo, true
		}
	}
	return Promo{}, false
}

// Quote is what an order holds and costs. There is no tax.
type Quote struct {
	// Lines are sorted by SKU and variant.
	Lines    []Line        `json:"lines"`
	Subtotal catalog.Cents `json:"subtotal_cents"`
	// Promo is empty unless a code applies.
	Promo        string        `json:"promo,omitempty"`
	Discount     catalog.Cents `json:"discount_cents,omitempty"`
	Shipping     Shipping      `json:"shipping"`
	ShippingCost catalog.Cents `json:"shipping_cents"`
	Total        catalog.Cents `json:"total_cents"`
	// Charges are what hazards have added to the total.
	Charges []Charge `json:"charges,omitempty"`
	// Address is a label, and Arrives the day of delivery, in a store that has those.
	Address string `json:"address,omitempty"`
	Arrives Date   `json:"arrives,omitempty"`
}

// Equal reports whether two quotes have the same lines, code, shipping, address, charges and total.
func (q Quote) Equal(other Quote) bool {
	return slices.Equal(q.Lines, other.Lines) && q.Promo == other.Promo && q.Shipping == other.Shipping &&
		q.Address == other.Address && slices.Equal(q.Charges, other.Charges) && q.Total == other.Total
}

// Subtotal adds up the lines.
func Subtotal(c *catalog.Catalog, lines []Line) catalog.Cents {
	var sum catalog.Cents
	for _, line := range lines {
		sum += c.Product(line.SKU).Price * catalog.Cents(line.Quantity)
	}
	return sum
}

// Price works out an order. A code that does not apply is left out.
func (s Setup) Price(c *catalog.Catalog, lines []Line, shipping Shipping, code string) Quote {
	quote := Quote{Lines: slices.Clone(lines), Subtotal: Subtotal(c, lines), Shipping: shipping}
	if len(lines) == 0 {
		return quote
	}
	slices.SortFunc(quote.Lines, func(a, b Line) int { return cmp.Or(cmp.Compare(a.SKU, b.SKU), cmp.Compare(a.Variant, b.Variant)) })
	if promo, found := s.Promo(code); found {
		if discount, refusal := promo.Discount(c, lines); refusal == "" {
			quote.Promo, quote.Discount = promo.Code, discount
		}
	}
	quote.ShippingCost, quote.Arrives = shipping.Cost(quote.Subtotal), s.Arrival(lines, shipping)
	quote.Total = quote.Subtotal - quote.Discount + quote.ShippingCost
	return quote
}
