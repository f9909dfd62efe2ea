package screens

import (
	"cmp"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

const (
	shippingMenu = "shipping-menu"
	addressMenu  = "address-menu"
)

// pickersAxis adds the ways of shipping. Its drop-downs are also those of addresses.
func pickersAxis() axis[func(*painter, *stack, []option)] {
	menus := func(ui *shop.Interface) {
		ui.Rules.Panels = append(ui.Rules.Panels,
			shop.Panel{Name: shippingMenu, Kind: shop.Menu, On: shop.Checkout, Holds: verbs(shop.Ship)},
			shop.Panel{Name: addressMenu, Kind: shop.Menu, Holds: verbs(shop.DeliverTo)})
	}
	pick := func(p *painter, s *stack, ways []option) { p.picker(s, shippingMenu, p.say("Shipping"), ways) }
	return axis[func(*painter, *stack, []option)]{"checkout.pickers", []choice[func(*painter, *stack, []option)]{
		{traits{name: "buttons"}, (*painter).addWideChips}, {traits{name: "radios"}, pick}, {traits{name: "drop-downs", extra: extra{percent: 5}, rules: menus}, pick},
	}}
}

func (p *painter) addWideChips(s *stack, options []option) {
	for _, o := range options {
		chip := aligned(wire.Start, p.optionChip(o))
		chip.Pad, chip.Size, chip.Box[3] = inset, p.size(regular), 34+3*p.vary("picker height", 4)
		s.row(4, chip)
	}
}

// pickAddress lists the saved addresses, in the open or under a drop-down. None may be chosen yet.
func (p *painter) pickAddress(s *stack, chosen string) {
	if p.State.View.Panel(addressMenu) == nil {
		p.addAddresses(s, chosen)
		return
	}
	s.row(6, p.dropDown(addressMenu, "Address", cmp.Or(chosen, "Choose…")))
	if p.State.View.IsOpen(addressMenu) {
		p.addAddresses(s, chosen)
	} else {
		p.addChosenAddress(s, chosen)
	}
}

func (p *painter) addChosenAddress(s *stack, chosen string) {
	for _, address := range p.Setup.Addresses {
		if address.Label == chosen {
			s.row(2, p.prose("", address.Label+": "+address.String(), regular-1, p.faint, s.width))
		}
	}
}
