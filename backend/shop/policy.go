package shop

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

const (
	maxPolicyDays       = 730
	maxPolicyCategories = 4
)

// Policy says which requests are allowed. A window of n days includes the nth day.
type Policy struct {
	// ReturnDays is the window for returns, from delivery. With zero there are none.
	ReturnDays int `json:"return_days,omitempty"`
	// CategoryDays takes its place for some categories.
	CategoryDays map[string]int `json:"category_days,omitempty"`
	// DamagedDays is a window in which anything damaged may be returned, even a final sale.
	DamagedDays int `json:"damaged_days,omitempty"`
	// CardDays, unless zero, is the window for refunds to the card. Later ones are store credit.
	CardDays int `json:"card_days,omitempty"`
	// ExchangeDays is the window for exchanges, from delivery. With zero there are none.
	ExchangeDays int `json:"exchange_days,omitempty"`

	// An order may be cancelled or redirected while it is being prepared and, with these, once it has shipped.
	CancelShipped   bool `json:"cancel_shipped,omitempty"`
	RedirectShipped bool `json:"redirect_shipped,omitempty"`
	// CancelDays, unless zero, also limits cancelling to a window from the order's date.
	CancelDays int `json:"cancel_days,omitempty"`
	// RedirectStandardOnly rules out redirecting an express or overnight order.
	RedirectStandardOnly bool `json:"redirect_standard_only,omitempty"`
}

// Forbids says why the policy rules a request out, or returns "". The order is as it was
// placed. What it goes by is all on the order's page and the policy's.
func (s Setup) Forbids(c *catalog.Catalog, order Order, r Request) string {
	p := s.Policy
	switch {
	case r.Kind.IsForLine() && order.Status != Delivered, !r.Kind.IsForLine() && !order.Status.IsOpen():
		return "the order is " + string(order.Status)
	case r.Kind == Cancel && order.Status == Shipped && !p.CancelShipped, r.Kind == Redirect && order.Status == Shipped && !p.RedirectShipped:
		return "the order has shipped"
	case r.Kind == Cancel && p.CancelDays > 0 && int(s.Today-order.Placed) > p.CancelDays:
		return "the window for cancelling has closed"
	case r.Kind == Redirect && p.RedirectStandardOnly && order.Shipping != Standard:
		return "the order has " + string(order.Shipping) + " shipping"
	case r.Kind.IsForLine():
		return s.forbidsForLine(c.Product(r.SKU), int(s.Today-order.Arrives), r)
	default:
		return ""
	}
}

func (s Setup) forbidsForLine(product *catalog.Product, age int, r Request) string {
	p := s.Policy
	isWithin := func(days int) bool { return days > 0 && age <= days }
	isExcused := r.Kind == Return && r.Reason == Damaged && isWithin(p.DamagedDays)
	switch {
	case s.Listings[r.SKU].FinalSale && !isExcused:
		return "the item was a final sale"
	case r.Kind == Exchange && !isWithin(p.ExchangeDays):
		return "the window for exchanges has closed"
	case r.Kind == Return && !isWithin(p.ReturnWindow(product.Kind.Category)) && !isExcused:
		return "the window for returns has closed"
	case r.Refund == ToCard && p.CardDays > 0 && age > p.CardDays:
		return "the window for refunds to the card has closed"
	default:
		return ""
	}
}

// ReturnWindow returns the days for returning an undamaged item of a category.
func (p *Policy) ReturnWindow(category string) int {
	if days, isSpecial := p.CategoryDays[category]; isSpecial {
		return days
	}
	return p.ReturnDays
}

// Section is a part of the policy's page.
type Section struct {
	Kind    RequestKind
	Heading string
	Rules   []string
}

// Sections words the policy, with one section for each kind of request.
func (p *Policy) Sections() []Section {
	return []Section{
		{Cancel, "Cancelling an order", p.cancelRules()},
		{Redirect, "Changing the address", p.redirectRules()},
		{Return, "Returns and refunds", p.returnRules()},
		{Exchange, "Exchanges", p.exchangeRules()},
	}
}

func days(n int) string {
	if n == 1 {
		return "1 day"
	}
	return fmt.Sprintf("%d days", n)
}

func untilWhen(shipped bool) string {
	if shipped {
		return "until it is delivered, even if it has shipped."
	}
	return "while it is being prepared, but not once it has shipped."
}

func (p *Policy) cancelRules() []string {
	rules := []string{"You may cancel an order " + untilWhen(p.CancelShipped)}
	if p.CancelDays > 0 {
		rules = append(rules, "No order may be cancelled more than "+days(p.CancelDays)+" after it was placed.")
	}
	return rules
}

func (p *Policy) redirectRules() []string {
	rules := []string{"You may change an order's address once, " + untilWhen(p.RedirectShipped)}
	if p.RedirectStandardOnly {
		rules = append(rules, "The address of an express or overnight order may not be changed.")
	}
	return rules
}

func (p *Policy) returnRules() []string {
	rule := func(what string, window int) string {
		if window == 0 {
			return what + " may not be returned."
		}
		return what + " may be returned within " + days(window) + " of delivery."
	}
	rules := []string{rule("Items", p.ReturnDays)}
	for _, category := range slices.Sorted(maps.Keys(p.CategoryDays)) {
		rules = append(rules, rule("Exception: items in "+category, p.CategoryDays[category]))
	}
	rules = append(rules, rule("Items marked Final sale", 0))
	if p.DamagedDays > 0 {
		rules = append(rules, rule("Whatever the rules above say, "+strings.ToLower(Damaged.Label())+" items", p.DamagedDays))
	}
	if p.CardDays > 0 {
		return append(rules, "We refund to your card only within "+days(p.CardDays)+" of delivery, whatever the reason. After that you must choose store credit.")
	}
	return append(rules, "We refund to your card or as store credit, as you choose.")
}

func (p *Policy) exchangeRules() []string {
	if p.ExchangeDays == 0 {
		return []string{"Items may not be exchanged."}
	}
	return []string{
		"Items of any category may be exchanged for another variant within " + days(p.ExchangeDays) + " of delivery.",
		"Items marked Final sale may not be exchanged.",
	}
}

func (p *Policy) validate(c *catalog.Catalog) error {
	if p == nil {
		return nil
	}
	if len(p.CategoryDays) > maxPolicyCategories {
		return fmt.Errorf("category_days has more than %d categories", maxPolicyCategories)
	}
	windows := []int{p.ReturnDays, p.DamagedDays, p.CardDays, p.ExchangeDays, p.CancelDays}
	for _, category := range slices.Sorted(maps.Keys(p.CategoryDays)) {
		if !slices.Contains(c.Categories, category) {
			return fmt.Errorf("category_days: %q is not one of %q", category, c.Categories)
		}
		windows = append(windows, p.CategoryDays[category])
	}
	if slices.Min(windows) < 0 || slices.Max(windows) > maxPolicyDays {
		return fmt.Errorf("each number of days must be from 0 to %d", maxPolicyDays)
	}
	return nil
}
