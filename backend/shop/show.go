package shop

import (
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
)

// How much each screen lists.
const (
	featuredProducts = 4
	maxSuggestions   = 6
	maxRecent        = 4
	maxAds           = 2
	maxOrdersShown   = 10
)

// show works out what the current page holds, and whether the pop-up covers it.
func (s *Session) show() {
	state := &s.State
	shown := Served{Screen: state.Page.Screen}
	switch shown.Screen {
	case Home:
		shown.SKUs = s.featured()
	case Results:
		shown = s.results()
	case Product:
		shown.SKUs = []string{state.Page.Pick.SKU}
	case Wishlist:
		shown.SKUs = state.Wishlist
	case Cart:
		shown.SKUs = skus(state.Cart)
	case Checkout:
		shown.SKUs = skus(s.Quote().Lines)
	case Placed:
		shown.SKUs = skus(state.Orders[len(state.Orders)-1].Lines)
	case Orders:
		for _, order := range s.RecentOrders() {
			shown.SKUs = append(shown.SKUs, skus(order.Lines)...)
		}
	}
	state.Shown = s.showExtra(shown)
	s.layOut()
	if shown.Screen == s.Setup.Popup().On && !state.popupSeen {
		state.Popup, state.popupSeen = true, true
	}
}

func skus(lines []Line) []string {
	list := make([]string, len(lines))
	for i, line := range lines {
		list[i] = line.SKU
	}
	return list
}

// draw returns a number below n that depends on the task's seed and the purpose alone.
func (s Session) draw(purpose string, n int) int {
	return int(catalog.Hash(s.Setup.Stock.Seed, purpose) % uint64(n))
}

// spread picks n kinds from all over the catalog.
func (s Session) spread(purpose string, n int) []*catalog.Kind {
	all := s.Catalog.Kinds
	first := s.draw(purpose, len(all))
	kinds := make([]*catalog.Kind, n)
	for i := range kinds {
		kinds[i] = all[(first+i*(len(all)/n))%len(all)]
	}
	return kinds
}

func (s Session) featured() []string {
	var list []string
	for _, kind := range s.spread("featured", featuredProducts) {
		list = append(list, kind.Products[s.draw(kind.Name, len(kind.Products))].SKU)
	}
	return slices.DeleteFunc(list, func(sku string) bool { return slices.Contains(s.Setup.Stock.Unlisted, sku) })
}

func (s Session) results() Served {
	page := s.State.Page
	found := s.Catalog.Search(page.Query)
	shown := Served{Screen: Results, Query: page.Query, Number: page.Number, Total: len(found.Products), Exact: found.Exact}
	rules, first := &s.Setup.UI.Rules, page.Number
	if rules.Paging == Growing {
		first = 0
	}
	listed := found.Products[first*PageSize : min(shown.Total, (page.Number+1)*PageSize)]
	for _, p := range listed {
		shown.SKUs = append(shown.SKUs, p.SKU)
	}
	if len(listed) > 0 {
		// A list that grows keeps the advertisements of its first page, so that nothing in it moves.
		shown.Sponsored = s.advertise(listed[0].Kind, Served{Number: first, SKUs: shown.SKUs[:min(len(listed), PageSize)]})
	}
	if rules.PriceBands {
		shown.PriceSteps = s.priceSteps(page.Query, found.Products)
	}
	return shown
}

// advertise picks products of the same kind that are not on the page already.
// Like real advertisements, they ignore the query's other words and its filters.
func (s Session) advertise(kind *catalog.Kind, shown Served) []string {
	if s.Setup.UI.Rules.Carousel {
		return s.carousel(kind, shown)
	}
	slot := kind.Name + strconv.Itoa(shown.Number)
	want := min(s.draw("ads "+slot, maxAds+1), len(shown.SKUs))
	first := s.draw("first ad "+slot, len(kind.Products))
	var ads []string
	for i := 0; i < len(kind.Products) && len(ads) < want; i++ {
		p := kind.Products[(first+i)%len(kind.Products)]
		if p.Sponsored && s.Setup.Stock.InStock(p.SKU) && !slices.Contains(shown.SKUs, p.SKU) {
			ads = append(ads, p.SKU)
		}
	}
	return ads
}

// Pages counts the pages of results, reviews or orders.
func (s Served) Pages() int {
	size := PageSize
	switch s.Screen {
	case Reviews:
		size = ReviewsPerPage
	case Orders:
		size = OrdersPerPage
	}
	return (s.Total + size - 1) / size
}

// Suggestions returns the rows that the search page proposes.
func (s Session) Suggestions() []string {
	if len(s.Setup.Suggestions) > 0 {
		return s.Setup.Suggestions
	}
	var texts []string
	for _, kind := range s.spread("suggestions", maxSuggestions) {
		texts = append(texts, kind.Plural)
	}
	return texts
}

// RecentSearches returns the latest distinct searches, newest first.
func (s Session) RecentSearches() []string {
	var texts []string
	for _, text := range slices.Backward(s.State.Searches) {
		if len(texts) < maxRecent && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// RecentOrders returns the orders that the history shows, newest first.
func (s Session) RecentOrders() []Order {
	orders := slices.Clone(s.State.Orders[max(0, len(s.State.Orders)-maxOrdersShown):])
	slices.Reverse(orders)
	return orders
}

// ListedPromos returns the codes that the checkout advertises, less the one in use.
func (s Session) ListedPromos() []Promo {
	return slices.DeleteFunc(slices.Clone(s.Setup.Promos), func(p Promo) bool { return !p.Listed || p.Code == s.State.Promo })
}

// PopupIsToCome reports whether the shop has a pop-up that has not been shown yet.
func (s Session) PopupIsToCome() bool { return s.Setup.Popup().On != "" && !s.State.popupSeen }
