package screens

import "github.com/cartproof/cartproof/backend/shop"

// foldedCheckout shows what is chosen in each section, and the controls only once it is unfolded.
func foldedCheckout() choice[func(*painter) body] {
	rules := func(ui *shop.Interface) { ui.Rules.Panels = append(ui.Rules.Panels, checkoutPanels(shop.Fold)...) }
	return choice[func(*painter) body]{traits{name: "folded", extra: extra{percent: 15}, rules: rules}, func(p *painter) body {
		list, itemsFirst := p.titled("Checkout"), p.draw("items first", 2) == 1
		if itemsFirst {
			list.row(gap, p.itemsCard())
		}
		p.sections(list, inOwnOrder(&p.Setup.UI, "checkout sections", append(p.addressSection(), p.shippingSection(), p.promoSection())...)...)
		if !itemsFirst {
			list.row(gap, p.itemsCard())
		}
		return body{list: list, below: p.orderFooter(list)}
	}}
}
