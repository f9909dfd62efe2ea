package expert

import (
	"cmp"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

func (c chooser) history(page int) Step {
	if c.State.Page.Screen == shop.Orders {
		return c.turnTo(page)
	}
	// Going back is shorter unless the page that it leads to is further off than the first.
	if trail := c.State.Trail; len(trail) > 0 && trail[len(trail)-1].Screen == shop.Orders && trail[len(trail)-1].Number <= 2*page {
		return tap(shop.Back, "")
	}
	return c.visit(shop.Orders)
}

func (c chooser) order(id string) Step {
	own := shop.Page{Screen: shop.OrderPage, Order: id}
	if c.State.Page == own {
		return Step{}
	}
	if trail := c.State.Trail; c.State.Page.Screen != shop.Orders && len(trail) > 0 && trail[len(trail)-1] == own {
		return tap(shop.Back, "")
	}
	return cmp.Or(c.history(c.PageOfOrder(id)), tap(shop.OpenOrder, id))
}

func (c chooser) policy() Step {
	screen := c.State.Page.Screen
	if screen == shop.PolicyPage || screen == shop.OrderPage {
		return c.visit(shop.PolicyPage)
	}
	return cmp.Or(c.visit(shop.Orders), c.visit(shop.PolicyPage))
}

func (c chooser) request(want shop.Request) Step {
	form := c.State.Page.Form
	if form.Subject() != want.Subject() {
		return cmp.Or(c.order(want.Order), Step{Move: Tap, Op: want.Opener()})
	}
	chosen := catalog.VariantValues(form.NewVariant)
	for i, value := range catalog.VariantValues(want.NewVariant) {
		if chosen[i] != value {
			return Step{Move: Tap, Op: form.Choose(i, value)}
		}
	}
	switch reason, refund := cmp.Or(want.Reason, form.Reason, shop.NotNeeded), cmp.Or(want.Refund, form.Refund, shop.ToCredit); {
	case form.Address != want.Address:
		return tap(shop.DeliverTo, want.Address)
	case form.Kind == shop.Return && form.Reason != reason:
		return tap(shop.GiveReason, string(reason))
	case form.Kind == shop.Return && form.Refund != refund:
		return tap(shop.RefundTo, string(refund))
	default:
		return tap(shop.SendRequest, "")
	}
}
