package tasks

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
)

// The least by which a winner must lead.
const (
	priceMargin   catalog.Cents  = 50
	ratingMargin  catalog.Rating = 2
	reviewsMargin                = 5 // percent
)

// criteria returns the item with the bands and the sort order that choose its product.
func (s Spec) criteria(c *catalog.Catalog, it Item) Item {
	if change := s.Kind.def().criteria; change != nil {
		change(c, s, &it)
	}
	it.Quantity = 0
	return it
}

// candidates lists the products that fit an item, in stock or not, best first.
func candidates(c *catalog.Catalog, it Item) []*catalog.Product {
	return c.Search(catalog.Query{Text: it.Query, Filter: it.Filter(), Sort: it.Best}).Products
}

// search returns what the query of item i finds, which must be of one kind.
func (s *solver) search(i int, it Item) ([]*catalog.Product, error) {
	found := s.catalog.Search(catalog.Query{Text: it.Query})
	if !found.Exact {
		return nil, reject(itemField(i, "query"), "no product has every word of %q; see 'cartproof tasks products'", it.Query)
	}
	kind := found.Products[0].Kind
	if other := first(found.Products, func(p *catalog.Product) bool { return p.Kind != kind }); other != nil {
		return nil, reject(itemField(i, "query"), "%q finds both %s and %s; name one kind of product", it.Query, kind.Plural, other.Kind.Plural)
	}
	return found.Products, nil
}

func (s *solver) findDescribed(i int, it Item) error {
	found, err := s.search(i, it)
	if err != nil {
		return err
	}
	criteria := s.criteria(s.catalog, it)
	fitting := candidates(s.catalog, criteria)
	offers := slices.DeleteFunc(slices.Clone(fitting), func(p *catalog.Product) bool { return !s.inStock(p) })
	if len(offers) == 0 {
		proofs := []Proof{{{Survey: &criteria}}}
		if len(fitting) > 0 {
			proofs = append(proofs, Proof{{SKUs: skus(fitting...)}})
		}
		s.block("nothing in stock fits the request for "+it.Query, proofs...)
		return nil
	}
	target := &s.Solution.Targets[i]
	target.SKU = offers[0].SKU
	target.Any = it.Best == "" && it.Filter().Admits(offers[0])
	if !target.Any {
		return s.checkLead(i, criteria, offers)
	}
	for _, list := range [][]*catalog.Product{found, found[0].Kind.Products} {
		if miss := first(list, func(p *catalog.Product) bool { return s.inStock(p) && !s.Admits(i, p) }); miss != nil {
			target.RunnerUp = miss.SKU
			break
		}
	}
	return nil
}

// checkLead requires the first of the offers to beat its nearest rival by a margin.
func (s *solver) checkLead(i int, criteria Item, offers []*catalog.Product) error {
	winner := offers[0]
	var rival *catalog.Product
	if len(offers) > 1 {
		rival = offers[1]
		s.Solution.Targets[i].RunnerUp = rival.SKU
	} else if s.Kind.Traits().Swaps {
		rival = s.catalog.Product(s.Solution.Drop[0].SKU)
	}
	if rival != nil && !leads(criteria.Best, winner, rival) {
		return reject(itemField(i, "query"), "%q is too close to %q to be a clear winner; narrow the item, or list %s in setup.stock.out",
			winner.Title, rival.Title, rival.SKU)
	}
	return nil
}

func leads(order catalog.Sort, winner, rival *catalog.Product) bool {
	switch order {
	case catalog.TopRated:
		return winner.Rating-rival.Rating >= ratingMargin
	case catalog.MostReviews:
		return winner.Reviews*100 >= rival.Reviews*(100+reviewsMargin)
	default:
		return max(winner.Price-rival.Price, rival.Price-winner.Price) >= priceMargin
	}
}
