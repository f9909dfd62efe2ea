package tasks

import (
	"slices"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

// The sights of orders, whose Arg is an order's id, and of the policy, whose Arg is the kind of request to read up on.
const (
	listedOrder SightKind = "listed_order"
	openedOrder SightKind = "opened_order"
	readPolicy  SightKind = "policy"
)

func orderSight(on shop.Screen) sightDef {
	return sightDef{
		shows: func(sight Sight, _ *shop.Session, e *shop.Event) bool {
			return e.Served.Screen == on && slices.Contains(e.Served.Orders, sight.Arg)
		},
		see: func(p *planner, sight Sight, served bool) {
			switch {
			case served:
			case on == shop.Orders:
				p.want(expert.ReadOrders{Page: p.session.PageOfOrder(sight.Arg)})
			default:
				p.want(expert.ReadOrder{ID: sight.Arg})
			}
		},
	}
}

func policySight() sightDef {
	return sightDef{
		shows: func(_ Sight, _ *shop.Session, e *shop.Event) bool { return e.Served.Screen == shop.PolicyPage },
		see: func(p *planner, sight Sight, served bool) {
			if !served || p.session.State.Page.Screen == shop.PolicyPage {
				p.want(expert.ReadPolicy{Kind: shop.RequestKind(sight.Arg)})
			}
		},
	}
}
