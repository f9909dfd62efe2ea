package tasks

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// rejection says why a task may not be set, and which field to change.
type rejection struct{ field, reason string }

func (r rejection) Error() string { return r.field + ": " + r.reason }

func reject(field, format string, args ...any) error {
	return rejection{field, fmt.Sprintf(format, args...)}
}

func itemField(i int, name string) string { return fmt.Sprintf("items[%d].%s", i, name) }

const (
	maxItems  = 4
	maxAmount = 100_000
)

// shape is what a kind's goal holds. Both lists are of JSON names; those of the
// goal and those of its items are all different.
type shape struct {
	fewest, most int
	needs, takes string
}

// Groups of fields that several shapes take.
const (
	bandFields = " prime min_price max_price min_rating "
	pathFields = " type_search open_page "
)

// checkShape limits a goal to the fields of its kind, so that none can be set
// which the instruction would not say or the verifier would not check.
func checkShape(kind Kind, g Goal) error {
	def := kind.def()
	s := def.shape
	if n := len(g.Items); n < s.fewest || n > s.most {
		if s.fewest == s.most {
			return reject("items", "%s takes exactly %d, not %d", kind, s.most, n)
		}
		return reject("items", "%s takes %d to %d, not %d", kind, s.fewest, s.most, n)
	}
	if name, problem := s.misfit(kind, reflect.ValueOf(g)); name != "" {
		return rejection{name, problem}
	}
	for i, it := range g.Items {
		name, problem := s.misfit(kind, reflect.ValueOf(it))
		if name == "" {
			name, problem = badValue(kind, it)
		}
		if name != "" {
			return rejection{itemField(i, name), problem}
		}
	}
	switch {
	case !isAmount(g.Budget):
		return rejection{"budget", notAmount}
	case g.Shipping != "" && !slices.Contains(shop.Shippings(), g.Shipping):
		return reject("shipping", "%q is not one of %q", g.Shipping, shop.Shippings())
	case !typeable(g.Promo):
		return rejection{"promo", notTypeable}
	case def.check != nil:
		return def.check(g)
	default:
		return nil
	}
}

// misfit returns the first field of a Goal or an Item that is set and should not be, or the reverse.
func (s shape) misfit(kind Kind, v reflect.Value) (name, problem string) {
	needs, takes := strings.Fields(s.needs), strings.Fields(s.takes)
	for i := range v.NumField() {
		field := v.Field(i)
		set := !field.IsZero() && (field.Kind() != reflect.Slice || field.Len() > 0)
		name, _, _ = strings.Cut(v.Type().Field(i).Tag.Get("json"), ",")
		switch needed := slices.Contains(needs, name); {
		case needed && !set:
			return name, fmt.Sprintf("%s needs it", kind)
		case set && !needed && name != "items" && !slices.Contains(takes, name):
			return name, fmt.Sprintf("%s does not take it, only %s", kind, strings.Join(slices.Concat(needs, takes), ", "))
		}
	}
	return "", ""
}

const (
	notAmount   = "must be dollars with at most two decimals, above 0 and up to 100000"
	notTypeable = "must be short, and in ASCII, so that a phone can type it"
)

func badValue(kind Kind, it Item) (name, problem string) {
	switch best := kind.def().best; {
	case !typeable(it.Product):
		return "product", notTypeable
	case !typeable(it.Query):
		return "query", notTypeable
	case it.Quantity < 0 || it.Quantity > shop.MaxQuantity:
		return "quantity", fmt.Sprintf("%d is not from 1 to %d", it.Quantity, shop.MaxQuantity)
	case !isAmount(it.MinPrice):
		return "min_price", notAmount
	case !isAmount(it.MaxPrice):
		return "max_price", notAmount
	case it.MaxPrice != 0 && it.MinPrice > it.MaxPrice:
		return "min_price", "is above max_price"
	case it.MinRating < 0 || it.MinRating > 5 || !isWhole(float64(it.MinRating)*10):
		return "min_rating", "must be stars up to 5 with at most one decimal, such as 4.5"
	case it.Best != "" && !slices.Contains(shop.Sorts(), it.Best):
		return "best", fmt.Sprintf("%q is not one of %q", it.Best, shop.Sorts())
	case best != "" && it.Best != best:
		return "best", fmt.Sprintf("in %s it is always %q", kind, best)
	default:
		return "", ""
	}
}

func isAmount(d Dollars) bool { return d >= 0 && d <= maxAmount && isWhole(float64(d)*100) }

func isWhole(x float64) bool { return math.Abs(x-math.Round(x)) < 1e-6 }

func typeable(text string) bool {
	return len(text) <= wire.MaxFieldLength && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}
