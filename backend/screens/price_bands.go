package screens

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// priceBands offers a few round prices for each bound. What lies between two of them must be read off the list.
func priceBands() choice[func(*painter, *stack)] {
	rules := func(ui *shop.Interface) { ui.Rules.PriceBands = true }
	return choice[func(*painter, *stack)]{traits{name: "bands", extra: extra{3, 20}, rules: rules}, func(p *painter, s *stack) {
		filter := p.State.Query().Filter
		var upTo, from []option
		for _, step := range p.State.Shown.PriceSteps {
			upTo = append(upTo, option{IDFilterBand, priceRange(catalog.Filter{MaxPrice: step}), "", shop.Numbered(shop.FilterMax, int(step)), filter.MaxPrice == step})
			from = append(from, option{IDFilterBand, priceRange(catalog.Filter{MinPrice: step}), "", shop.Numbered(shop.FilterMin, int(step)), filter.MinPrice == step})
		}
		for _, bands := range inOwnOrder(&p.Setup.UI, "bands", upTo, from) {
			p.addChips(s, bands...)
			s.y += 6
		}
	}}
}
