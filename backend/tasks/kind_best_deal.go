package tasks

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// BestDeal orders enough pieces of one match, at the lowest total that arrives by a day.
const BestDeal Kind = "VU-BEST-DEAL"

const (
	// dealMargin is the least by which the best order must beat every other.
	dealMargin catalog.Cents = 1_00
	maxPieces                = shop.MaxPack * shop.MaxQuantity
)

func bestDeal() kindDef {
	return kindDef{
		Traits:     Traits{Orders: true},
		levelTurns: [MaxLevel]int{40, 60, 80, 100, 120},
		shape:      shape{1, 1, "query pieces arrive_by", "confirm"},
		drawRest:   (*draft).drawDeal,
		spoil:      (*draft).spoilDeal,
		check:      checkDeal,
		resolve:    (*solver).resolveDeal,
		plan:       (*planner).orderDeal,
		request:    writer.dealRequest,
	}
}

func checkDeal(g Goal) error {
	if g.Pieces < 1 || g.Pieces > maxPieces {
		return reject("pieces", "%d is not from 1 to %d", g.Pieces, maxPieces)
	}
	return nil
}

// dealTerms are the words that an instruction must have for a goal's pieces and day.
func (g *Goal) dealTerms() []string {
	if g.Pieces == 0 {
		return nil
	}
	return []string{strconv.Itoa(g.Pieces), g.ArriveBy.Time().Format("January 2")}
}

func (s *solver) resolveDeal() error {
	list, err := s.shortlist()
	switch {
	case err != nil:
		return err
	case s.Setup.Today == 0:
		return reject("setup.today", "%s needs it, such as \"2027-03-08\"", BestDeal)
	case s.Goal.ArriveBy <= s.Setup.Today:
		return reject("arrive_by", "it must be after setup.today")
	}
	m := newMarket(s.catalog, &s.Spec, list.inStock)
	for _, p := range list.inStock {
		if m.fewest(p) > shop.MaxQuantity {
			return reject("pieces", "that is more than %d packs of %q; ask for fewer, or give it a larger pack in setup.listings", shop.MaxQuantity, p.Title)
		}
	}
	best, found := m.cheapest(m.isOpen)
	if !found {
		s.blockLate(list)
		return nil
	}
	if err := s.checkClear(m, best); err != nil {
		return err
	}
	g := &s.Goal
	g.Items[0].Quantity, g.Shipping, g.Promo, s.Solution.Via.Promo = best.packs, best.way, best.code.Code, best.code.Code
	s.Solution.Targets[0].SKU = best.product.SKU
	if rival, found := m.cheapest(func(d deal) bool { return d.product != best.product && m.isOpen(d) }); found {
		s.Solution.Targets[0].RunnerUp = rival.product.SKU
	}
	s.needDeal(m, best)
	return nil
}

// blockLate lets any match stay in the cart, as the checkout is one way to learn when it would arrive.
func (s *solver) blockLate(list shortlist) {
	s.Goal.Items[0].Quantity = shop.MaxPick
	s.Solution.Targets[0] = Target{SKU: slices.Concat(list.inStock, list.soldOut)[0].SKU, Any: true}
	s.block(fmt.Sprintf("no %s in stock can arrive by %s", s.Goal.Items[0].Query, s.Goal.ArriveBy),
		append(eachSight(list.inStock, inArrivals), eachSight(list.soldOut, inOffers)...))
}

func (s *solver) checkClear(m market, best deal) error {
	if next, isClose := m.closeTo(best); isClose {
		return reject("setup", "the best order, %s, is less than %s cheaper than %s; change a pack, a lead time or a code", best, dealMargin, next)
	}
	if best.packs > shop.MaxQuantity {
		return reject("setup.promos", "the best order, %s, needs more than %d packs", best, shop.MaxQuantity)
	}
	// An order is held to a code only if it should have one.
	if i := slices.IndexFunc(s.Setup.Promos, func(p shop.Promo) bool { return !p.Listed }); i >= 0 && best.code.Code == "" {
		return reject("setup.promos", "%s is not listed, and the best order has no code; list it or take it out", s.Setup.Promos[i].Code)
	}
	return nil
}

// needDeal requires only what could have changed the choice.
func (s *solver) needDeal(m market, best deal) {
	// A product that costs more for one pack than the best order's items may have been filtered out.
	near := slices.DeleteFunc(slices.Clone(m.products), func(p *catalog.Product) bool { return p.Price > best.subtotal() })
	offers := []Proof{eachSight(near, inOffers)}
	if len(near) == 1 && len(m.products) > 1 {
		// Looking the winner up by its name does not show that the others are dearer.
		offers = []Proof{eachSight(m.products, inOffers), {{Survey: &Item{Query: s.Goal.Items[0].Query, Best: catalog.PriceLow}, SKUs: skus(near...)}}}
	}
	s.need("offers", offers...)
	s.need("delivery", eachSight(append(m.delayedRivals(best), best.product), inArrivals))
	if len(m.codes) == 0 {
		return
	}
	codes := Proof{{Of: listedCodes}}
	for _, code := range m.expiredRivals(best) {
		codes = append(codes, Sight{Of: triedCode, Arg: code})
	}
	s.need("codes", codes)
}
