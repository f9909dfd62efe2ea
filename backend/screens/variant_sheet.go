package screens

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// buyPanel names the sheet that the page's Add and Buy buttons open.
const buyPanel = "buy"

// variantSheet asks for the options and the quantity after Add, in a sheet with buttons of its own.
func variantSheet() choice[func(*painter, *stack, productOption)] {
	rules := func(ui *shop.Interface) {
		ui.Rules.Panels = append(ui.Rules.Panels, shop.Panel{
			Name: buyPanel, Kind: shop.Sheet, On: shop.Product, Holds: verbs(shop.Select, shop.Quantity, shop.Add, shop.BuyNow), Closes: verbs(shop.Add),
		})
	}
	return choice[func(*painter, *stack, productOption)]{traits{name: "sheet", extra: extra{percent: 5}, rules: rules}, (*painter).addValueChips}
}

// addBuySheet draws the sheet, and adds the row that stands for its choices on the page.
func (p *painter) addBuySheet(s *stack, product *catalog.Product) {
	pick := p.State.Page.Pick
	if pick.Variant != "" {
		row := p.foldRow(buyPanel, "Options", pick.Variant)
		row.ID = IDBuyOptions
		s.row(0, row)
	}
	if !p.State.View.IsOpen(buyPanel) {
		return
	}
	// The choices are laid out even under another sheet, as that may be one of theirs.
	choices := newStack(sheetMargin, 4, wire.Width-2*sheetMargin, 20)
	about := newStack(0, 0, choices.width-thumbnail-12, 2)
	about.x = 6
	about.row(2, p.prose(IDProductTitle, product.Title, regular, p.ink, about.width))
	about.row(0, p.price(product.Price, huge))
	p.addPack(about, product)
	choices.row(inset, p.picture(product, pick.Variant, wire.Box{0, 0, thumbnail, thumbnail}), group(0, wire.Box{3: about.y}, about.nodes...))
	p.addChoices(choices, product)
	p.sheet(buyPanel, "Choose options", fromBottom, func(content, foot *stack) {
		*content = *p.squeeze(choices)
		buttons := p.mirrored("sheet buy order", p.buyButtons(shop.Op{}, p.mainHeight())...)
		if p.draw("sheet buy rows", 4) == 0 {
			foot.row(6, buttons[0])
			buttons = buttons[1:]
		}
		if foot.row(gap, buttons...); p.draw("sheet note", 2) == 0 {
			foot.row(gap, aligned(wire.Center, p.text("", freeShipping(), regular-1, p.faint)))
		}
	})
}
