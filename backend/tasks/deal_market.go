package tasks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// deal is one order that the instruction of a BestDeal allows, if it is in time and its code has not expired.
type deal struct {
	product *catalog.Product
	packs   int
	way     shop.Shipping
	// code is never nil. Its Code is empty in an order that has none.
	code  *shop.Promo
	total catalog.Cents
}

func (d deal) subtotal() catalog.Cents { return d.product.Price * catalog.Cents(d.packs) }

func (d deal) String() string {
	return fmt.Sprintf("%d x %s by %s shipping with %s for %s", d.packs, d.product.Title, d.way, cmp.Or(d.code.Code, "no code"), d.total)
}

// market is every deal on some products, as it looks before any page is opened or any code is tried.
type market struct {
	spec     *Spec
	products []*catalog.Product
	// codes are those that the checkout lists.
	codes []shop.Promo
	deals []deal
}

func newMarket(c *catalog.Catalog, spec *Spec, products []*catalog.Product) market {
	m := market{spec: spec, products: products}
	m.codes = slices.DeleteFunc(slices.Clone(spec.Setup.Promos), func(p shop.Promo) bool { return !p.Listed })
	lastThreshold, none := shop.FreeShippingFrom, &shop.Promo{}
	for _, code := range m.codes {
		lastThreshold = max(lastThreshold, code.MinSubtotal, code.Amount)
	}
	m.deals = make([]deal, 0, 6*len(products)*(len(m.codes)+1))
	for _, p := range products {
		// Beyond the last threshold a further pack only adds to the total. One is counted, for the margin.
		last := max(m.fewest(p), int((lastThreshold+p.Price-1)/p.Price)) + 1
		for packs := m.fewest(p); packs <= min(last, mostPacks(p)); packs++ {
			m.add(deal{product: p, packs: packs, code: none}, 0)
			lines := []shop.Line{{SKU: p.SKU, Quantity: packs}}
			for i, code := range m.codes {
				if p.Price*catalog.Cents(packs) < code.MinSubtotal {
					continue // This spares Discount the wording of its refusal.
				}
				code.Expired = false
				if discount, refusal := code.Discount(c, lines); refusal == "" {
					m.add(deal{product: p, packs: packs, code: &m.codes[i]}, discount)
				}
			}
		}
	}
	return m
}

// mostPacks is what a cart can hold of a product, with a line for each variant.
func mostPacks(p *catalog.Product) int {
	most := shop.MaxQuantity
	for _, option := range p.Options {
		most *= len(option.Values)
	}
	return most
}

// add adds a deal for each way of shipping that would be in time without a lead time.
func (m *market) add(d deal, discount catalog.Cents) {
	for _, d.way = range shop.Shippings() {
		if m.spec.Setup.Today+shop.Date(d.way.Days()) <= m.spec.Goal.ArriveBy {
			d.total = d.subtotal() - discount + d.way.Cost(d.subtotal())
			m.deals = append(m.deals, d)
		}
	}
}

// fewest returns how many packs hold enough pieces.
func (m market) fewest(p *catalog.Product) int {
	pack := m.spec.Setup.Pack(p.SKU)
	return (m.spec.Goal.Pieces + pack - 1) / pack
}

func (m market) isInTime(d deal) bool {
	return m.spec.Setup.Arrival([]shop.Line{{SKU: d.product.SKU}}, d.way) <= m.spec.Goal.ArriveBy
}

func (m market) isOpen(d deal) bool { return !d.code.Expired && m.isInTime(d) }

func (m market) cheapest(wanted func(deal) bool) (best deal, found bool) {
	for _, d := range m.deals {
		if (!found || d.total < best.total) && wanted(d) {
			best, found = d, true
		}
	}
	return best, found
}

// closeTo returns the cheapest other deal, and whether the best fails to beat it by the margin.
func (m market) closeTo(best deal) (next deal, isClose bool) {
	next, found := m.cheapest(func(d deal) bool { return d != best && m.isOpen(d) })
	return next, found && next.total-best.total < dealMargin
}

// delayedRivals returns the other products that only their lead times keep from beating the best.
func (m market) delayedRivals(best deal) (rivals []*catalog.Product) {
	for _, d := range m.deals {
		if d.total < best.total && d.product != best.product && !d.code.Expired {
			rivals = append(rivals, d.product)
		}
	}
	return slices.Compact(rivals)
}

// expiredRivals returns the codes that only their expiry keeps from beating the best.
func (m market) expiredRivals(best deal) (codes []string) {
	for _, d := range m.deals {
		if d.total < best.total && m.isInTime(d) && !slices.Contains(codes, d.code.Code) {
			codes = append(codes, d.code.Code)
		}
	}
	return codes
}
