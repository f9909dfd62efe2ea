package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// priceBands offers a few round prices for each bound. What lies between two of them must be read off the list.
func priceBands() choice[func(*painter, *stack)] {
	rules := func(ui *shop.Interface) { ui.Rules.PriceBands = true }
	return choice[func(*painter, *stack)]{traits{name: "bands", extra: extra{turns: 4, percent: 5}, rules: rules}, func(p *painter, s *stack) {
		filter := p.State.Query().Filter
		var upTo, from []option
		for _, step := range p.State.Shown.PriceSteps {
			upTo = append(upTo, option{IDFilterBand, priceRange(catalog.Filter{MaxPrice: step}), "", shop.Numbered(shop.FilterMax, int(step)), filter.MaxPrice == step})
			from = append(from, option{IDFilterBand, priceRange(catalog.Filter{MinPrice: step}), "", shop.Numbered(shop.FilterMin, int(step)), filter.MinPrice == step})
		}
		for _, bands := range inOwnOrder(&p.Setup.UI, "bands", upTo, from) {
			across := s.width / 92
			for row := range slices.Chunk(bands, across) {
				chips := make([]wire.Node, len(row))
				for i, band := range row {
					chips[i] = at(wire.Box{0, 0, (s.width - 6*(across-1)) / across, 36}, p.optionChip(band))
					chips[i].Pad = 2
				}
				s.row(6, chips...)
			}
			p.squeeze(s).y += gap
		}
	}}
}
