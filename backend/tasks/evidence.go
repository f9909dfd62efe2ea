package tasks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Proven reports whether the store has served all of some proof.
func (s Solution) Proven(session shop.Session) bool { return newHistory(session).proves(s.Proofs) }

// Met reports whether the store has served all of some proof.
func (n Need) Met(session shop.Session) bool { return newHistory(session).proves(n.Proofs) }

// Served reports whether the store has shown the sight.
func (sight Sight) Served(session shop.Session) bool { return newHistory(session).served(sight) }

// history is what a session has been shown.
type history struct {
	shop.Session
	// first is the screen before any event. It is worked out only if it is needed.
	first *shop.Served
}

func newHistory(session shop.Session) *history { return &history{Session: session} }

func (h *history) proves(proofs []Proof) bool {
	return slices.ContainsFunc(proofs, func(proof Proof) bool {
		return !slices.ContainsFunc(proof, func(sight Sight) bool { return !h.served(sight) })
	})
}

func (h *history) anyEvent(wanted func(*shop.Event) bool) bool {
	for i := range h.Events {
		if wanted(&h.Events[i]) {
			return true
		}
	}
	return false
}

func (h *history) served(sight Sight) bool {
	switch {
	case sight.Of != "":
		shows := sight.Of.def().shows
		return h.anyEvent(func(e *shop.Event) bool { return shows(sight, &h.Session, e) })
	case sight.Promo != "":
		return h.anyEvent(func(e *shop.Event) bool {
			return e.Op.Verb == shop.ApplyPromo && !e.Refused && strings.EqualFold(cmp.Or(e.Op.Arg, e.Text), sight.Promo)
		})
	case sight.Survey != nil && len(sight.SKUs) > 0:
		winner := h.Catalog.Product(sight.SKUs[0])
		return h.anyEvent(func(e *shop.Event) bool { return h.showsWinning(&e.Served, *sight.Survey, winner) })
	case sight.Survey != nil:
		return h.anyEvent(func(e *shop.Event) bool { return h.showsNoneFits(&e.Served, *sight.Survey) })
	case len(sight.SKUs) == 0:
		return h.anyEvent(func(e *shop.Event) bool { return e.Served.Screen == sight.Screen && e.Served.Shows(sight.Part) })
	default:
		return !slices.ContainsFunc(sight.SKUs, func(sku string) bool { return !h.showed(sku, sight.Screen, sight.Part) })
	}
}

// showed reports whether a product was on that screen or, with none, among any offers.
func (h *history) showed(sku string, on shop.Screen, part shop.Part) bool {
	found := h.anyEvent(func(e *shop.Event) bool {
		return (on == "" && showsOffers(e.Served.Screen) || on != "" && e.Served.Screen == on) && shows(&e.Served, sku) && e.Served.Shows(part)
	})
	if found || on != "" {
		return found
	}
	if h.first == nil {
		h.first = new(shop.Start(h.Catalog, h.Setup).State.Shown)
	}
	return shows(h.first, sku)
}

// showsOffers is true of the screens that give a product's price and say whether it is in stock.
func showsOffers(screen shop.Screen) bool {
	return screen == shop.Home || screen == shop.Results || screen == shop.Product || screen == shop.Cart || screen == shop.Wishlist
}

// showsWinning reports whether results show the winner among its rivals. Looking
// the winner up by its own name shows none of them.
func (h *history) showsWinning(s *shop.Served, item Item, winner *catalog.Product) bool {
	if s.Screen != shop.Results || !slices.Contains(s.SKUs, winner.SKU) {
		return false
	}
	own := catalog.Words(strings.Join([]string{winner.Brand, winner.Series, winner.Model, winner.Feature}, " "))
	asked := catalog.Words(item.Query)
	if slices.ContainsFunc(catalog.Words(s.Query.Text), func(word string) bool {
		return slices.Contains(own, word) && !slices.Contains(asked, word)
	}) {
		return false
	}
	return sortedToPurpose(s.Query.Sort, item) || h.servedWhole(s)
}

func sortedToPurpose(order catalog.Sort, item Item) bool {
	switch order {
	case catalog.PriceLow, catalog.PriceHigh:
		return item.Best == catalog.PriceLow || item.Best == catalog.PriceHigh || item.MinPrice > 0 || item.MaxPrice > 0
	case catalog.TopRated:
		return item.Best == order || item.MinRating > 0
	default:
		// Relevance also puts the most reviewed first.
		return item.Best == catalog.MostReviews
	}
}

// showsNoneFits reports whether results would have shown any product that fits.
func (h *history) showsNoneFits(s *shop.Served, item Item) bool {
	if s.Screen != shop.Results || len(catalog.Words(s.Query.Text)) == 0 || !HasWords(item.Query, s.Query.Text) {
		return false
	}
	if !s.Exact {
		return true
	}
	bands := item.Filter()
	return isWider(s.Query.Filter, bands) && (h.servedWhole(s) ||
		isPast(h.Catalog.Product(s.SKUs[len(s.SKUs)-1]), s.Query.Sort, bands) && h.servedPage(s, 0))
}

func isWider(f, than catalog.Filter) bool {
	return (!f.Prime || than.Prime) && f.MinRating <= than.MinRating && f.MinPrice <= than.MinPrice &&
		(f.MaxPrice == 0 || than.MaxPrice != 0 && f.MaxPrice >= than.MaxPrice)
}

// isPast reports whether nothing after the product, in that order, can lie in the bands.
func isPast(p *catalog.Product, order catalog.Sort, bands catalog.Filter) bool {
	return order == catalog.PriceLow && bands.MaxPrice != 0 && p.Price > bands.MaxPrice ||
		order == catalog.PriceHigh && p.Price < bands.MinPrice ||
		order == catalog.TopRated && p.Rating < bands.MinRating
}

// servedWhole reports whether every page of the results was served. The store
// turns pages one at a time, so the last stands for all.
func (h *history) servedWhole(results *shop.Served) bool {
	return h.servedPage(results, max(0, results.Pages()-1))
}

func (h *history) servedPage(results *shop.Served, number int) bool {
	return h.anyEvent(func(e *shop.Event) bool {
		s := &e.Served
		return s.Screen == shop.Results && s.Query == results.Query && s.Number == number
	})
}
