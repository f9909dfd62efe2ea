package shop

import (
	"regexp"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

// refine changes the sort or a filter, and returns to the first page of results.
func (st *State) refine(op Op, text string) {
	query := st.Page.Query
	filter := &query.Filter
	understood := true
	switch op.Verb {
	case SortBy:
		query.Sort = toggle(query.Sort, catalog.Sort(op.Arg))
	case FilterPrime:
		filter.Prime = !filter.Prime
	case FilterRating:
		filter.MinRating = toggle(filter.MinRating, catalog.Rating(number(op.Arg)))
	case FilterMin:
		filter.MinPrice, understood = bound(filter.MinPrice, op, text)
	case FilterMax:
		filter.MaxPrice, understood = bound(filter.MaxPrice, op, text)
	default:
		*filter = catalog.Filter{}
	}
	if !understood {
		st.complain("Enter a price in dollars, such as 25 or 49.99")
		return
	}
	st.Page.Query, st.Page.Number = query, 0
}

func toggle[T comparable](current, tapped T) (next T) {
	if current != tapped {
		next = tapped
	}
	return next
}

// A comma is taken only between thousands: "49,99" could mean two things.
var dollars = regexp.MustCompile(`(?i)^(?:\$|usd)? ?(\d{1,3},\d{3}|\d{0,6})(?:\.(\d{0,2}))? ?(?:\$|usd|dollars?)?$`)

// parseDollars reads a price as people type it. No digits at all is zero: no bound.
func parseDollars(text string) (amount catalog.Cents, understood bool) {
	parts := dollars.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	for _, digit := range strings.ReplaceAll(parts[1], ",", "") + (parts[2] + "00")[:2] {
		amount = 10*amount + catalog.Cents(digit-'0')
	}
	return amount, true
}
