package tasks

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

// prove gathers the evidence for an answer, or for giving up, and leaves no harm behind.
// It goes by the first of the proofs.
func (p *planner) prove() {
	proof := p.Solution.Proofs[0]
	if sight := proof[0]; sight.Of == "" && (sight.Promo != "" || sight.Screen == shop.Checkout) && !sight.Served(p.session) {
		p.checkOut()
		return
	}
	p.tidy(func(int, shop.Line) bool { return true })
	for i, sight := range proof {
		p.see(sight, p.isAlone && i == len(proof)-1)
	}
}

// see is stricter than the verifier, which takes a screen as seen wherever it was scrolled
// to. The expert reads a list, and ends on it, so that what it claims was truly in view.
func (p *planner) see(sight Sight, isLast bool) {
	switch {
	case sight.Of != "":
		sight.Of.def().see(p, sight, sight.Served(p.session))
	case sight.Survey != nil:
		find := expert.Find{Query: sight.Survey.query(), SKU: cmp.Or(sight.SKUs...)}
		if find.SKU == "" {
			find.Query.Sort = "" // A list that is read to its end needs no order.
		}
		if isLast || p.isReading(find) || !sight.Served(p.session) {
			p.want(expert.ReadResults{Find: find, KeepInView: isLast && find.SKU != ""})
		}
	case sight.Screen == shop.Cart:
		p.want(expert.ReadCart{})
	default:
		for _, sku := range sight.SKUs {
			switch find, known := expert.ByTitle(p.product(sku)), lookedUp(p.session, sku, sight); {
			case sight.Screen == shop.Product && (!known || p.session.State.Page.Screen == shop.Product && find.Underway(p.session) && p.session.State.Shown.Shows(sight.Part)):
				p.want(expert.ReadProduct{Find: find, Part: sight.Part})
			case sight.Screen == "" && (!known || p.isReading(find) && slices.Contains(p.session.State.Shown.SKUs, sku)):
				p.want(expert.ReadResults{Find: find})
			}
		}
	}
}

func (p *planner) isReading(find expert.Find) bool {
	return p.session.State.Page.Screen == shop.Results && find.Underway(p.session)
}

// lookedUp reports whether a product's page was served or, unless only that will do, the results for its title.
func lookedUp(s shop.Session, sku string, sight Sight) bool {
	find := expert.ByTitle(s.Catalog.Product(sku))
	for i := range s.Events {
		served := &s.Events[i].Served
		if slices.Contains(served.SKUs, sku) && served.Shows(sight.Part) &&
			(served.Screen == shop.Product || sight.Screen == "" && served.Screen == shop.Results && find.IsSearchedBy(served.Query.Text)) {
			return true
		}
	}
	return false
}
