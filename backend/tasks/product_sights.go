package tasks

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

// aboutProduct is the sight of one match of a goal's query. Its Arg has places, set off by spaces, of which any will do.
const aboutProduct SightKind = "product"

// The places that tell of a product.
const (
	// inOffers is any screen with its price, its pack and whether it is in stock.
	inOffers    = "offer"
	onPage      = "page"
	inSpecs     = "specs"
	inQuestions = "questions"
	// inReviews is followed by the number of a page, from 0.
	inReviews = "reviews:"
	// inArrivals is its page, or the days of a checkout that it alone decides.
	inArrivals = "arrival"
)

func sightOf(p *catalog.Product, places ...string) Sight {
	return Sight{Of: aboutProduct, SKUs: skus(p), Arg: strings.Join(places, " ")}
}

func reviewPage(n int) string { return inReviews + strconv.Itoa(n) }

func productSight() sightDef {
	return sightDef{
		shows: func(sight Sight, session *shop.Session, e *shop.Event) bool {
			if !shows(&e.Served, sight.SKUs[0]) || e.Served.Screen == shop.Checkout && !decidesArrival(session, sight.SKUs[0], e.Served.SKUs) {
				return false
			}
			for place := range strings.SplitSeq(sight.Arg, " ") {
				if isPlace(&e.Served, place) {
					return true
				}
			}
			return false
		},
		see: (*planner).lookInto,
	}
}

// decidesArrival reports whether a product is the only one of its kind in an order, and no other is slower.
func decidesArrival(s *shop.Session, sku string, order []string) bool {
	return !slices.ContainsFunc(order, func(other string) bool {
		return other != sku && (s.Catalog.Product(other).Kind == s.Catalog.Product(sku).Kind || s.Setup.Listings[other].LeadDays > s.Setup.Listings[sku].LeadDays)
	})
}

// isPlace reports whether a screen that has the product is that place.
func isPlace(s *shop.Served, place string) bool {
	switch place {
	case inOffers:
		return showsOffers(s.Screen)
	case onPage:
		return s.Screen == shop.Product
	case inSpecs:
		return s.Screen == shop.Product && s.Shows(shop.Specs)
	case inQuestions:
		return s.Screen == shop.Questions
	case inArrivals:
		return s.Screen == shop.Product || s.Screen == shop.Checkout && s.Shows(shop.Deliveries)
	default:
		return s.Screen == shop.Reviews && place == reviewPage(s.Number)
	}
}

// lookInto goes to a sight's first place, and reads on for as long as it is there.
func (p *planner) lookInto(sight Sight, served bool) {
	place, _, _ := strings.Cut(sight.Arg, " ")
	shown, sku := &p.session.State.Shown, sight.SKUs[0]
	isThere := shows(shown, sku) && (isPlace(shown, place) || place == inSpecs && shown.Screen == shop.Product)
	if served && (place == inOffers || !isThere || !p.mayReadOn(sku)) {
		return
	}
	switch find := p.find(0, sku); place {
	case inOffers:
		p.want(expert.ReadResults{Find: find})
	case inQuestions:
		p.want(expert.ReadQuestions{Find: find})
	case onPage, inSpecs, inArrivals:
		// A panel that has been closed again stays closed.
		if place == inSpecs && (!served || shown.Shows(shop.Specs)) {
			p.want(expert.ReadProduct{Find: find, Part: shop.Specs})
		}
		p.want(expert.ReadDetails{Find: find})
	default:
		page, _ := strconv.Atoi(strings.TrimPrefix(place, inReviews)) // reviewPage wrote it.
		p.want(expert.ReadReviews{Find: find, Page: page})
	}
}

// mayReadOn reports whether no later aim can want a control further up on the current screen, which has the product.
func (p *planner) mayReadOn(sku string) bool {
	switch p.session.State.Page.Screen {
	case shop.Reviews, shop.Questions:
		return true
	case shop.Product:
		isToTidy := slices.Contains(p.session.State.Wishlist, sku) != slices.Contains(p.Setup.Wishlist, sku)
		// The codes are read at the checkout, after the product has been taken.
		isToTake := p.Solution.Impossible == "" && sku == p.Solution.Targets[0].SKU &&
			!slices.ContainsFunc(p.Solution.Needs, func(need Need) bool { return !need.Met(p.session) && need.Proofs[0][0].Of != listedCodes })
		return !isToTidy && !isToTake
	default:
		return false
	}
}
