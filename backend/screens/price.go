package screens

import (
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

// priceAxis adds the controls of the price to a sheet.
func priceAxis() axis[func(*painter, *stack)] {
	return axis[func(*painter, *stack)]{"filters.price", []choice[func(*painter, *stack)]{priceFields(), priceBands()}}
}

func wholeDollars(amount catalog.Cents) string { return strings.TrimSuffix(amount.String(), ".00") }

// priceRange is empty for a filter without bounds.
func priceRange(f catalog.Filter) string {
	switch {
	case f.MinPrice > 0 && f.MaxPrice > 0:
		return wholeDollars(f.MinPrice) + " to " + wholeDollars(f.MaxPrice)
	case f.MinPrice > 0:
		return wholeDollars(f.MinPrice) + " & up"
	case f.MaxPrice > 0:
		return "Up to " + wholeDollars(f.MaxPrice)
	default:
		return ""
	}
}
