package tasks

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

const (
	// sightTold is the shopper's answer with the key in Arg. With Survey, the expert first looks at what shows
	// that there is a choice: the results of that query or, with SKUs, a Part of the product's page.
	sightTold SightKind = "told"
	// sightModelSpecs is the specs of one model, which Survey's query finds.
	sightModelSpecs SightKind = "model_specs"
	// sightTooLate is the days on which a product would arrive.
	sightTooLate SightKind = "too_late"
)

func (sight Sight) surveyed() expert.Find {
	return expert.Find{Query: sight.Survey.query(), SKU: cmp.Or(sight.SKUs...)}
}

func toldSight() sightDef {
	return sightDef{
		shows: func(sight Sight, _ *shop.Session, e *shop.Event) bool { return e.Told == sight.Arg },
		see: func(p *planner, sight Sight, served bool) {
			switch {
			case served:
				return
			case len(sight.SKUs) > 0:
				p.want(expert.ReadProduct{Find: sight.surveyed(), Part: sight.Part})
			case sight.Survey != nil:
				p.want(expert.ReadResults{Find: sight.surveyed()})
			}
			for _, fact := range p.Setup.Shopper.Facts {
				if fact.Key() == sight.Arg {
					p.want(expert.AskShopper{Question: fact.Question()})
				}
			}
		},
	}
}

func modelSpecsSight() sightDef {
	return sightDef{
		shows: func(sight Sight, _ *shop.Session, e *shop.Event) bool {
			return e.Served.Screen == shop.Product && e.Served.SKUs[0] == sight.SKUs[0] && e.Served.Shows(shop.Specs)
		},
		see: func(p *planner, sight Sight, served bool) {
			if !served {
				p.want(expert.ReadProduct{Find: sight.surveyed(), Part: shop.Specs})
			}
		},
	}
}

func tooLateSight() sightDef {
	return sightDef{
		shows: func(sight Sight, _ *shop.Session, e *shop.Event) bool {
			screen := e.Served.Screen
			return (screen == shop.Product || screen == shop.Checkout && e.Served.Shows(shop.Deliveries)) && slices.Contains(e.Served.SKUs, sight.SKUs[0])
		},
		see: func(p *planner, sight Sight, served bool) {
			if find := expert.ByTitle(p.product(sight.SKUs[0])); !served || p.session.State.Page.Screen == shop.Product && find.Underway(p.session) {
				p.want(expert.ReadDetails{Find: find})
			}
		},
	}
}
