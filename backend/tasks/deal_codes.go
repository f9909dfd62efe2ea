package tasks

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

// The sights of the checkout's codes, and of the one in Arg being tried. orderDeal leads to both.
const (
	listedCodes SightKind = "listed_codes"
	triedCode   SightKind = "tried_code"
)

func codeSight() sightDef {
	return sightDef{
		shows: func(sight Sight, _ *shop.Session, e *shop.Event) bool {
			if e.Op.Verb == shop.ApplyPromo && !e.Refused {
				return sight.Of == listedCodes || strings.EqualFold(e.Op.Arg+strings.TrimSpace(e.Text), sight.Arg)
			}
			return sight.Of == listedCodes && e.Served.Screen == shop.Checkout && e.Served.Shows(shop.Offers)
		},
		see: func(*planner, Sight, bool) {},
	}
}

// orderDeal first tries the codes that look better than the right one.
func (p *planner) orderDeal() {
	if code := p.codeToTry(); code != "" && !p.committed {
		p.openCheckout()
		p.want(expert.ApplyListed{Code: code})
		return
	}
	p.order()
}

// codeToTry reads the last need, which is that of the codes if there are any.
func (p *planner) codeToTry() string {
	codes := p.Solution.Needs[len(p.Solution.Needs)-1].Proofs[0]
	for _, sight := range slices.Backward(codes) {
		switch {
		case sight.Of == aboutProduct || sight.Served(p.session):
		case sight.Of == triedCode:
			return sight.Arg
		case p.Goal.Promo == "": // No code applies, so trying one only brings the list into view.
			return p.Setup.Promos[0].Code
		}
	}
	return ""
}
