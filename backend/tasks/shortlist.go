package tasks

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// shortlist is what the query of a goal's one item finds, in the order of the results,
// where each match must be looked into.
type shortlist struct{ inStock, soldOut []*catalog.Product }

func (s *solver) shortlist() (list shortlist, err error) {
	it := s.Goal.Items[0]
	found, err := s.search(0, it)
	if err != nil {
		return list, err
	}
	for _, p := range found {
		if s.inStock(p) {
			list.inStock = append(list.inStock, p)
		} else {
			list.soldOut = append(list.soldOut, p)
		}
	}
	if len(list.inStock) > shop.PageSize {
		return list, reject("items[0].query", "%q finds %d products in stock, and an agent can look into %d at most; add a brand or a feature",
			it.Query, len(list.inStock), shop.PageSize)
	}
	return list, nil
}

// eachSight returns the sights of the products in one place.
func eachSight(products []*catalog.Product, place string) (proof Proof) {
	for _, p := range products {
		proof = append(proof, sightOf(p, place))
	}
	return proof
}

// drawShortlist makes the goal's item a query of the split whose matches suit, and leaves
// n of those in stock. It returns them in any order.
func (d *draft) drawShortlist(n int, suits func(*catalog.Product) bool) []*catalog.Product {
	for ; ; d.anchor = pick(d.dice, d.catalog.Products...) {
		it := Item{Query: queryFor(d.anchor, true, true)}
		if !d.split.owns(it.Query) || !suits(d.anchor) {
			continue
		}
		// A query finds one series or two. More sold out than in stock would look odd.
		matches := candidates(d.catalog, it)
		if len(matches) < n || n < 4 && len(matches) == 8 {
			continue
		}
		d.Goal.Items, matches = []Item{it}, shuffledBy(d.dice, matches...)
		for _, p := range matches[:n] {
			d.stock(p)
		}
		for _, p := range matches[n:] {
			d.unstock(p)
		}
		return matches[:n]
	}
}

// editListing changes what the task says of a product.
func (d *draft) editListing(p *catalog.Product, edit func(*shop.Listing)) {
	if d.Setup.Listings == nil {
		d.Setup.Listings = map[string]shop.Listing{}
	}
	listing := d.Setup.Listings[p.SKU]
	edit(&listing)
	d.Setup.Listings[p.SKU] = listing
}
