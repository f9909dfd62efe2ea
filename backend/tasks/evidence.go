package tasks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Proven reports whether the store has served all of some proof.
func (s Solution) Proven(session shop.Session) bool {
	served := servedScreens(session)
	return slices.ContainsFunc(s.Proofs, func(proof Proof) bool {
		return !slices.ContainsFunc(proof, func(sight Sight) bool { return !sight.isAmong(session, served) })
	})
}

// Served reports whether the store has shown the sight.
func (sight Sight) Served(session shop.Session) bool {
	return sight.isAmong(session, servedScreens(session))
}

func servedScreens(session shop.Session) []*shop.Served {
	served := make([]*shop.Served, 1, len(session.Events)+1)
	served[0] = new(shop.Start(session.Catalog, session.Setup).State.Shown)
	for i := range session.Events {
		if screen := &session.Events[i].Served; screen.Screen != "" {
			served = append(served, screen)
		}
	}
	return served
}

func (sight Sight) isAmong(session shop.Session, served []*shop.Served) bool {
	anyScreen := func(wanted func(*shop.Served) bool) bool { return slices.ContainsFunc(served, wanted) }
	switch {
	case sight.Promo != "":
		return slices.ContainsFunc(session.Events, func(e shop.Event) bool {
			return e.Op.Verb == shop.ApplyPromo && !e.Refused && strings.EqualFold(cmp.Or(e.Op.Arg, e.Text), sight.Promo)
		})
	case sight.Survey != nil && len(sight.SKUs) > 0:
		winner := session.Catalog.Product(sight.SKUs[0])
		return anyScreen(func(s *shop.Served) bool { return showsWinning(s, *sight.Survey, winner, served) })
	case sight.Survey != nil:
		return anyScreen(func(s *shop.Served) bool { return showsNoneFits(session.Catalog, s, *sight.Survey, served) })
	case len(sight.SKUs) == 0:
		return anyScreen(func(s *shop.Served) bool { return s.Screen == sight.Screen })
	}
	for _, sku := range sight.SKUs {
		if !anyScreen(func(s *shop.Served) bool {
			return shows(*s, sku) && (s.Screen == sight.Screen || sight.Screen == "" && showsOffers(s.Screen))
		}) {
			return false
		}
	}
	return true
}

// showsOffers leaves out the screens that list an order's lines.
func showsOffers(screen shop.Screen) bool {
	return screen != shop.Checkout && screen != shop.Placed && screen != shop.Orders
}

// showsWinning reports whether results show the winner among its rivals. Looking
// the winner up by its own name shows none of them.
func showsWinning(s *shop.Served, item Item, winner *catalog.Product, served []*shop.Served) bool {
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
	return sortedToPurpose(s.Query.Sort, item) || servedWhole(s, served)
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
func showsNoneFits(c *catalog.Catalog, s *shop.Served, item Item, served []*shop.Served) bool {
	if s.Screen != shop.Results || len(catalog.Words(s.Query.Text)) == 0 || !HasWords(item.Query, s.Query.Text) {
		return false
	}
	if !s.Exact {
		return true
	}
	bands := item.Filter()
	return isWider(s.Query.Filter, bands) && (servedWhole(s, served) ||
		s.Number == 0 && isPast(c.Product(s.SKUs[len(s.SKUs)-1]), s.Query.Sort, bands))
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
func servedWhole(results *shop.Served, served []*shop.Served) bool {
	return slices.ContainsFunc(served, func(s *shop.Served) bool {
		return s.Screen == shop.Results && s.Query == results.Query && s.Number+1 >= s.Pages()
	})
}
