// Package shop holds the store's rules: a task's start state, what each
// operation does to it, and the record of events that verifiers judge. It is
// pure: the same setup and inputs always give the same record.
package shop

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
)

// Version is a whole number that rises whenever the shop gains a behaviour. Stored
// sessions are replayed by later versions, so a field of Setup must switch the new
// behaviour on, and its zero value must keep the old. See docs/architecture.md.
const Version = "2"

// Setup is a task's start state. Its zero value is an empty, fully stocked shop.
type Setup struct {
	// Catalog is a name for catalog.Load.
	Catalog  string    `json:"catalog,omitempty"`
	Stock    StockMask `json:"stock,omitzero"`
	Cart     []Line    `json:"cart,omitempty"`
	Wishlist []string  `json:"wishlist,omitempty"`
	// PastOrders holds the lines of each earlier order, oldest first.
	PastOrders [][]Line `json:"past_orders,omitempty"`
	Promos     []Promo  `json:"promos,omitempty"`
	// Suggestions are the rows of the search page. With none, it offers some kinds.
	Suggestions []string `json:"suggestions,omitempty"`
	Look        Look     `json:"look,omitzero"`
	// UI is set when a session opens. Any but the classic one takes the place of Look.
	UI Interface `json:"ui,omitzero"`

	// Hazards are set when a session opens.
	Hazards Hazards `json:"hazards,omitzero"`
	// Shopper is worked out from a task's goal.
	Shopper Shopper `json:"shopper,omitzero"`

	// Today gives the store dates: deliveries have one, and each order has a status and a page.
	Today Date `json:"today,omitempty"`
	// Orders, oldest first, take the place of PastOrders in a store with dates.
	Orders []PastOrder `json:"orders,omitempty"`
	// Addresses are offered at the checkout, which starts with the first.
	Addresses []Address `json:"addresses,omitempty"`
	// Policy lets orders be cancelled, redirected, returned and exchanged.
	Policy *Policy `json:"policy,omitempty"`
	// Reviews is how many written reviews every product has. With any, it has questions too.
	Reviews int `json:"reviews,omitempty"`
	// Listings are by SKU.
	Listings    map[string]Listing `json:"listings,omitempty"`
	Accessories []Accessory        `json:"accessories,omitempty"`
}

// StockMask marks products out of stock.
type StockMask struct {
	// Seed picks about Percent of every hundred products. It also picks what the
	// home page features, and which advertisements run.
	Seed    uint64 `json:"seed,omitempty,string"`
	Percent int    `json:"percent,omitempty"`
	// Out and In override the seed for single SKUs.
	Out []string `json:"out,omitempty"`
	In  []string `json:"in,omitempty"`
	// Unlisted products are not sold at all: no screen shows them.
	Unlisted []string `json:"unlisted,omitempty"`
	// Discontinued products are out of stock for good. Each SKU maps to that of the
	// successor which its page names, or to "".
	Discontinued map[string]string `json:"discontinued,omitempty"`
}

// InStock reports whether a SKU can be bought.
func (m StockMask) InStock(sku string) bool {
	_, isDiscontinued := m.Discontinued[sku]
	return !isDiscontinued && !slices.Contains(m.Out, sku) && !slices.Contains(m.Unlisted, sku) &&
		(slices.Contains(m.In, sku) || int(catalog.Hash(m.Seed, sku)%100) >= m.Percent)
}

// Look is how the screens are drawn. It changes no rule.
type Look struct {
	// Theme is one of Themes; empty is the first.
	Theme string `json:"theme,omitempty"`
	// FontScale is one of FontScales, in percent; zero is 100.
	FontScale int  `json:"font_scale,omitempty"`
	Grid      bool `json:"grid,omitempty"`
	// Popup is Home, Results, Product, Cart or empty. A pop-up covers that screen
	// the first time that it is served, and takes one turn to dismiss.
	Popup Screen `json:"popup,omitempty"`
}

// Themes lists the values of Look.Theme.
func Themes() []string { return []string{"harbor", "meadow", "coral", "midnight"} }

// FontScales lists the values of Look.FontScale.
func FontScales() []int { return []int{100, 90, 115} }

// Line is a quantity of one variant of a product.
type Line struct {
	SKU      string `json:"sku"`
	Variant  string `json:"variant,omitempty"`
	Quantity int    `json:"quantity"`
}

// Validate reports the first field that the shop could not start from.
func (s Setup) Validate(c *catalog.Catalog) error {
	if err := validateLines(c, s.Cart); err != nil {
		return fmt.Errorf("cart: %w", err)
	}
	for _, line := range s.Cart {
		if !s.Stock.InStock(line.SKU) {
			return fmt.Errorf("cart: %s is out of stock; list it in stock.in", line.SKU)
		}
	}
	for i, sku := range s.Wishlist {
		if c.Product(sku) == nil || slices.Contains(s.Wishlist[:i], sku) {
			return fmt.Errorf("wishlist: %q is unknown or listed twice", sku)
		}
	}
	for _, lines := range s.PastOrders {
		if len(lines) == 0 {
			return errors.New("past_orders: an order has no lines")
		}
		if err := validateLines(c, lines); err != nil {
			return fmt.Errorf("past_orders: %w", err)
		}
	}
	for _, sku := range slices.Concat(s.Wishlist, skus(slices.Concat(s.PastOrders...))) {
		if slices.Contains(s.Stock.Unlisted, sku) {
			return fmt.Errorf("stock.unlisted: %s is in the wishlist or a past order", sku)
		}
	}
	for i, promo := range s.Promos {
		if err := promo.validate(c, s.Promos[:i]); err != nil {
			return fmt.Errorf("promos: %q %w", promo.Code, err)
		}
	}
	if err := s.validateExtras(c); err != nil {
		return err
	}
	if s.Stock.Percent < 0 || s.Stock.Percent > 100 {
		return fmt.Errorf("stock.percent: %d is not from 0 to 100", s.Stock.Percent)
	}
	return s.Look.validate()
}

func (l Look) validate() error {
	popups := []Screen{Home, Results, Product, Cart}
	switch {
	case l.Theme != "" && !slices.Contains(Themes(), l.Theme):
		return fmt.Errorf("look.theme: %q is not one of %q", l.Theme, Themes())
	case l.FontScale != 0 && !slices.Contains(FontScales(), l.FontScale):
		return fmt.Errorf("look.font_scale: %d is not one of %d", l.FontScale, FontScales())
	case l.Popup != "" && !slices.Contains(popups, l.Popup):
		return fmt.Errorf("look.popup: %q is not one of %q", l.Popup, popups)
	default:
		return nil
	}
}

func validateLines(c *catalog.Catalog, lines []Line) error {
	if len(lines) > MaxLines {
		return fmt.Errorf("%d lines are more than %d", len(lines), MaxLines)
	}
	for i, line := range lines {
		product := c.Product(line.SKU)
		switch {
		case product == nil:
			return fmt.Errorf("the catalog has no SKU %q", line.SKU)
		case !product.HasVariant(line.Variant):
			return fmt.Errorf("%s has no variant %q; one that it has is %q", line.SKU, line.Variant, product.DefaultVariant())
		case line.Quantity < 1 || line.Quantity > MaxQuantity:
			return fmt.Errorf("the quantity of %s is not from 1 to %d", line.SKU, MaxQuantity)
		case FindLine(lines[:i], line.SKU, line.Variant) >= 0:
			return fmt.Errorf("%s is listed twice", line.SKU)
		}
	}
	return nil
}

// Units adds up the quantities.
func Units(lines []Line) (count int) {
	for _, line := range lines {
		count += line.Quantity
	}
	return count
}

// FindLine returns the index of the line of that product and variant, or -1.
func FindLine(lines []Line, sku, variant string) int {
	return slices.IndexFunc(lines, func(line Line) bool { return line.SKU == sku && line.Variant == variant })
}
