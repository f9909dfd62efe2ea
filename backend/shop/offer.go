package shop

import (
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
)

// Sorts lists the orders that the results page offers beside relevance.
func Sorts() []catalog.Sort {
	return []catalog.Sort{catalog.PriceLow, catalog.PriceHigh, catalog.TopRated, catalog.MostReviews}
}

// RatingFloors lists the ratings that the results page can filter by.
func RatingFloors() []catalog.Rating { return []catalog.Rating{40, 45} }

// available lists the operations that the page has, wherever an interface puts their controls.
func (s Session) available() []Op {
	ops := append(make([]Op, 0, 48), GoTo(Home), GoTo(Wishlist), GoTo(Orders), GoTo(Cart))
	screen := s.State.Page.Screen
	if screen != Home {
		ops = append(ops, Op{Verb: Back})
	}
	if screen != Search {
		ops = append(ops, GoTo(Search))
	}
	ops = s.offerHazards(s.offerExtras(ops))
	switch screen {
	case Home:
		return s.offerListed(offerEach(ops, Browse, s.Catalog.Categories))
	case Search:
		return offerEach(offerEach(append(ops, Op{Verb: Submit}), Suggest, s.Suggestions()), Recall, s.RecentSearches())
	case Results:
		return s.offerListed(s.offerRefinements(ops))
	case Product:
		return s.offerProduct(ops)
	case Wishlist:
		return s.offerListed(offerEach(ops, Wish, s.State.Wishlist))
	case Cart:
		return s.offerCart(ops)
	case Checkout:
		return s.offerCheckout(ops)
	case Orders:
		if s.Setup.Today != 0 {
			return ops
		}
		return offerEach(ops, Open, s.State.Shown.SKUs)
	default:
		return ops
	}
}

// GoTo is the operation that opens one of the main screens.
func GoTo(screen Screen) Op { return Op{Go, string(screen)} }

// Numbered makes an operation whose argument is a number.
func Numbered(verb Verb, n int) Op { return Op{verb, strconv.Itoa(n)} }

func offerEach[Arg ~string](ops []Op, verb Verb, args []Arg) []Op {
	for _, arg := range args {
		ops = append(ops, Op{verb, string(arg)})
	}
	return ops
}

func (s Session) offerListed(ops []Op) []Op {
	for _, sku := range slices.Concat(s.State.Shown.SKUs, s.State.Shown.Sponsored) {
		ops = append(ops, Op{Open, sku})
		if s.Setup.Stock.InStock(sku) {
			ops = append(ops, Op{QuickAdd, sku})
		}
	}
	return ops
}

func (s Session) offerRefinements(ops []Op) []Op {
	ops = s.offerPrices(append(offerEach(ops, SortBy, Sorts()), Op{Verb: FilterPrime}))
	for _, floor := range RatingFloors() {
		ops = append(ops, Numbered(FilterRating, int(floor)))
	}
	if s.State.Query().Filter != (catalog.Filter{}) {
		ops = append(ops, Op{Verb: ClearFilters})
	}
	return s.offerResultPages(ops)
}

func (s Session) offerProduct(ops []Op) []Op {
	pick := s.State.Page.Pick
	ops = append(ops, Op{Wish, pick.SKU})
	for i, option := range s.Catalog.Product(pick.SKU).Options {
		for _, value := range option.Values {
			ops = append(ops, pick.Choose(i, value))
		}
	}
	if !s.Setup.Stock.InStock(pick.SKU) {
		return ops
	}
	return append(s.offerQuantities(ops), Op{Verb: Add}, Op{Verb: BuyNow})
}

// Choose is the operation that changes one option of a product page's selection.
func (l Line) Choose(option int, value string) Op {
	values := catalog.VariantValues(l.Variant)
	values[option] = value
	return Op{Select, catalog.Variant(values...)}
}

func (s Session) offerCart(ops []Op) []Op {
	for _, line := range s.State.Cart {
		ops = s.offerLineQuantities(append(ops, Op{Open, line.SKU}, Op{Remove, LineKey(line)}), line)
	}
	if len(s.State.Cart) > 0 {
		ops = append(ops, Op{Verb: StartCheckout})
	}
	return ops
}

func (s Session) offerCheckout(ops []Op) []Op {
	ops = append(offerEach(ops, Ship, Shippings()), Op{Verb: ApplyPromo}, Op{Verb: PlaceOrder})
	if s.State.Promo != "" {
		ops = append(ops, Op{Verb: RemovePromo})
	}
	for _, promo := range s.ListedPromos() {
		ops = append(ops, Op{ApplyPromo, promo.Code})
	}
	return ops
}
