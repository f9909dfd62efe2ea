package shop

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
)

// Paging is how an interface gets to more results. The zero value turns to the page before or after.
// None skips a page that has not been served, so the last page stands for all as evidence.
type Paging string

// The other ways of paging.
const (
	// Growing adds the next page to those that are shown.
	Growing Paging = "growing"
	// Linked also leads straight to the last few pages.
	Linked Paging = "linked"
)

const (
	// LinkedPages is how many earlier pages Linked leads to.
	LinkedPages = 3
	// CarouselAfter is the fewest results among which a carousel stands. Fewer have no advertisements.
	CarouselAfter = 6
	carouselSize  = 4
	// maxPriceSteps is how many prices bands begin and end at.
	maxPriceSteps = 5
)

func (s *Session) offerResultPages(ops []Op) []Op {
	shown := &s.State.Shown
	earlier := 1
	switch s.Setup.UI.Rules.Paging {
	case Growing:
		earlier = 0
	case Linked:
		earlier = LinkedPages
	}
	for n := max(0, shown.Number-earlier); n <= shown.Number+1 && n < shown.Pages(); n++ {
		if n != shown.Number {
			ops = append(ops, Numbered(TurnPage, n))
		}
	}
	return ops
}

// carousel picks products of the kind that are in stock and not on the page.
func (s *Session) carousel(kind *catalog.Kind, shown Served) (skus []string) {
	first := s.draw("carousel "+kind.Name, len(kind.Products)) + shown.Number*carouselSize
	for i := 0; i < len(kind.Products) && len(skus) < carouselSize && len(shown.SKUs) >= CarouselAfter; i++ {
		if sku := kind.Products[(first+i)%len(kind.Products)].SKU; s.Setup.Stock.InStock(sku) && !slices.Contains(shown.SKUs, sku) {
			skus = append(skus, sku)
		}
	}
	return skus
}

func (s *Session) offerPrices(ops []Op) []Op {
	if !s.Setup.UI.Rules.PriceBands {
		return append(ops, Op{Verb: FilterMin}, Op{Verb: FilterMax})
	}
	for _, step := range s.State.Shown.PriceSteps {
		ops = append(ops, Numbered(FilterMin, int(step)), Numbered(FilterMax, int(step)))
	}
	return ops
}

// priceSteps returns round prices that divide a search's products, before any filter, into similar shares.
func (s *Session) priceSteps(query catalog.Query, found []*catalog.Product) (steps []catalog.Cents) {
	if query.Filter != (catalog.Filter{}) {
		found = s.Catalog.Search(catalog.Query{Text: query.Text}).Products
	}
	if len(found) == 0 {
		return []catalog.Cents{2500, 5000, 10000}
	}
	prices := make([]catalog.Cents, len(found))
	for i, product := range found {
		prices[i] = product.Price
	}
	slices.Sort(prices)
	for i := 1; i <= maxPriceSteps; i++ {
		price, unit := prices[i*len(prices)/(maxPriceSteps+1)], catalog.Cents(500)
		for _, coarser := range [...]catalog.Cents{1000, 2500, 5000, 10000} {
			if price >= 8*coarser {
				unit = coarser
			}
		}
		steps = append(steps, (price+unit-1)/unit*unit)
	}
	return slices.Compact(steps)
}

// bound returns the price that a FilterMin or FilterMax asks for.
func bound(current catalog.Cents, op Op, text string) (amount catalog.Cents, understood bool) {
	if op.Arg != "" {
		return toggle(current, catalog.Cents(number(op.Arg))), true
	}
	return parseDollars(text)
}

// Enclosing returns the narrowest filter that the page's bands can set, and that admits all that f does.
// Without bands, that is f.
func (s *Served) Enclosing(f catalog.Filter) catalog.Filter {
	if s.PriceSteps == nil {
		return f
	}
	wider := f
	wider.MinPrice, wider.MaxPrice = 0, 0
	for _, step := range s.PriceSteps {
		if step <= f.MinPrice {
			wider.MinPrice = step
		}
		if f.MaxPrice != 0 && step >= f.MaxPrice && wider.MaxPrice == 0 {
			wider.MaxPrice = step
		}
	}
	return wider
}
