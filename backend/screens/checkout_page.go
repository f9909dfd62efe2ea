package screens

// onePageCheckout has every section in the open.
func onePageCheckout() choice[func(*painter) body] {
	return choice[func(*painter) body]{traits{name: "one-page", extra: extra{percent: 5}}, func(p *painter) body {
		list, promo, itemsFirst := p.titled("Checkout"), p.promoSection(), p.vary("items first", 2) == 1
		if itemsFirst {
			list.row(6, p.itemsCard())
		}
		if p.isClassic() {
			promo.title = ""
		}
		for _, sec := range inOwnOrder(&p.Setup.UI, "checkout sections", p.shippingSection(), promo) {
			list.row(6, p.boxed(sec.title, sec.draw))
		}
		p.sections(list, p.addressSection()...)
		if !itemsFirst {
			list.row(6, p.itemsCard())
		}
		return body{list: list, below: p.orderFooter(list)}
	}}
}
