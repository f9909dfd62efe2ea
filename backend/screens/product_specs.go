package screens

import (
	"fmt"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

const (
	specsPanel    = "specs"
	overviewPanel = "overview"
)

// specsAxis tells where a product's specifications lie. The sections draw them by the rules.
func specsAxis() axis[struct{}] {
	within := func(kind shop.PanelKind) func(*shop.Interface) {
		return func(ui *shop.Interface) {
			ui.Rules.Panels = append(ui.Rules.Panels,
				shop.Panel{Name: overviewPanel, Kind: kind, On: shop.Product, Shows: []shop.Part{shop.Overview}},
				shop.Panel{Name: specsPanel, Kind: kind, On: shop.Product, Shows: []shop.Part{shop.Specs}})
		}
	}
	return axis[struct{}]{"product.specs", []choice[struct{}]{
		{traits: traits{name: "inline"}},
		{traits: traits{name: "folded", extra: extra{turns: 2}, rules: within(shop.Fold)}},
		{traits: traits{name: "tab", extra: extra{turns: 2}, rules: within(shop.Tab)}},
	}}
}

func (p *painter) addDetails(list *stack, product *catalog.Product) {
	specs := section{name: specsPanel, title: p.say("Specifications"), draw: func(s *stack) { p.addSpecs(s, product, 3) }}
	if p.State.View.Panel(overviewPanel) == nil {
		p.sections(list, specs)
		return
	}
	p.sections(list, section{name: overviewPanel, title: "Overview", draw: func(s *stack) {
		text := fmt.Sprintf("%s sells and ships this from the %s range of %s.", p.shopName, product.Kind.Category, product.Brand)
		s.row(3, p.prose("", text, regular, p.ink, s.width))
	}}, specs)
}

func (p *painter) addSpecs(s *stack, product *catalog.Product, between int) {
	for _, spec := range product.Specs {
		s.row(between, p.text(IDSpec, spec.Name+": "+spec.Text(), regular, p.ink))
	}
}
