package tasks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Route returns the task's reference route from its first screen to its last word.
// It follows the goal as it is given, so an altered goal gives an altered route.
func Route(task Task) ([]Step, error) {
	c, err := catalog.Load(task.Spec.Setup.Catalog)
	if err != nil {
		return nil, err
	}
	return route(c, task.Spec).walk()
}

// router plans a task the way a shopper who knows the store would.
type router struct {
	*plan
	Spec
}

// route plans the steps, without their controls and scrolls.
func route(c *catalog.Catalog, spec Spec) *plan {
	r := router{&plan{session: shop.Start(c, spec.Setup)}, spec}
	r.dismiss()
	last := Step{Move: Finish}
	if key := spec.Solution.Answer; key != nil {
		last.Text = key.String()
	}
	if spec.Solution.Impossible != "" {
		last = Step{Move: GiveUp}
		r.seeProof()
	} else {
		spec.Kind.def().route(r)
	}
	r.do(last)
	return r.plan
}

func (r router) product(sku string) *catalog.Product { return r.session.Catalog.Product(sku) }

func (r router) seeProof() {
	for _, sight := range r.Solution.Proofs[0] {
		r.see(sight)
	}
}

// see goes to look at a sight.
func (r router) see(sight Sight) {
	switch {
	case sight.Promo != "":
		r.fill()
		r.checkOut()
	case sight.Survey != nil:
		survey := *sight.Survey
		if len(sight.SKUs) == 0 {
			survey.Best = "" // A list that is read to its end needs no order.
		}
		r.search(survey)
		r.readOn(cmp.Or(sight.SKUs...))
	case len(sight.SKUs) == 0:
		r.tap(shop.GoTo(sight.Screen))
		r.readOn("")
	default:
		r.search(Item{Product: r.product(sight.SKUs[0]).Title})
		if sight.Screen == shop.Product {
			r.tap(shop.Op{Verb: shop.Open, Arg: sight.SKUs[0]})
		} else {
			r.look(sight.SKUs[0])
		}
	}
}

// search leaves the item's results on the screen, filtered and sorted.
func (r router) search(it Item) {
	r.tap(shop.GoTo(shop.Search))
	r.submit(shop.Submit, cmp.Or(it.Query, it.Product))
	filter := it.Filter()
	if filter.Prime {
		r.tap(shop.Op{Verb: shop.FilterPrime})
	}
	for _, floor := range slices.Backward(shop.RatingFloors()) {
		if floor <= filter.MinRating {
			r.tap(shop.Numbered(shop.FilterRating, int(floor)))
			break
		}
	}
	if it.MinPrice > 0 {
		r.submit(shop.FilterMin, strings.TrimPrefix(dollars(it.MinPrice), "$"))
	}
	if it.MaxPrice > 0 {
		r.submit(shop.FilterMax, strings.TrimPrefix(dollars(it.MaxPrice), "$"))
	}
	if it.Best != "" {
		r.tap(shop.Op{Verb: shop.SortBy, Arg: string(it.Best)})
	}
}

// turnTo turns pages until one lists the product, or there are no more.
func (r router) turnTo(sku string) {
	for r.err == nil {
		shown := r.session.State.Shown
		if slices.Contains(shown.SKUs, sku) || shown.Number+1 >= shown.Pages() {
			return
		}
		r.tap(shop.Numbered(shop.TurnPage, shown.Number+1))
	}
}

// readOn reads a list as far as the product or, with none, to its end.
func (r router) readOn(sku string) {
	r.turnTo(sku)
	if listed := r.session.State.Shown.SKUs; len(listed) > 0 {
		r.look(cmp.Or(sku, listed[len(listed)-1]))
	}
}

// fill does all that comes before the checkout.
func (r router) fill() {
	for i, line := range r.Solution.Drop {
		if i == 0 {
			r.tap(shop.GoTo(shop.Cart))
		}
		r.tap(shop.Op{Verb: shop.Remove, Arg: shop.LineKey(line)})
	}
	for _, sku := range r.Solution.Wishlist {
		if !slices.ContainsFunc(r.Solution.Targets, func(t Target) bool { return t.SKU == sku }) {
			r.search(Item{Product: r.product(sku).Title})
			r.tap(shop.Op{Verb: shop.Open, Arg: sku})
			r.tap(shop.Op{Verb: shop.Wish, Arg: sku})
		}
	}
	for i, it := range r.Goal.Items {
		p := r.product(r.Solution.Targets[i].SKU)
		if p == nil {
			r.err = fmt.Errorf("items[%d] has no product to take", i)
			return
		}
		r.take(it, p)
	}
}

// take puts an item in the cart or, by Buy Now, on the checkout.
func (r router) take(it Item, p *catalog.Product) {
	variant := cmp.Or(it.Variant, p.DefaultVariant())
	wished := slices.Contains(r.Solution.Wishlist, p.SKU) && !slices.Contains(r.session.State.Wishlist, p.SKU)
	if page := r.session.State.Page; page.Screen != shop.Product || page.Pick.SKU != p.SKU {
		r.search(r.criteria(r.session.Catalog, it))
		r.turnTo(p.SKU)
		if it.Quantity == 1 && variant == p.DefaultVariant() && !wished && !r.Goal.OpenPage && !r.buysNow() {
			r.tap(shop.Op{Verb: shop.QuickAdd, Arg: p.SKU})
			return
		}
		r.tap(shop.Op{Verb: shop.Open, Arg: p.SKU})
	}
	if wished {
		r.tap(shop.Op{Verb: shop.Wish, Arg: p.SKU})
	}
	for i, value := range catalog.VariantValues(variant) {
		pick := r.session.State.Page.Pick
		if chosen := catalog.VariantValues(pick.Variant); i < len(chosen) && chosen[i] != value {
			r.tap(pick.Choose(i, value))
		}
	}
	for left := it.Quantity; left > 0; left -= shop.MaxPick {
		if n := min(left, shop.MaxPick); n != r.session.State.Page.Pick.Quantity {
			r.tap(shop.Numbered(shop.Quantity, n))
		}
		if r.buysNow() {
			r.tap(shop.Op{Verb: shop.BuyNow})
		} else {
			r.tap(shop.Op{Verb: shop.Add})
		}
	}
}

func (r router) checkOut() {
	if !r.buysNow() {
		r.tap(shop.GoTo(shop.Cart))
		r.tap(shop.Op{Verb: shop.StartCheckout})
	}
	if r.Goal.Promo != "" {
		r.submit(shop.ApplyPromo, r.Goal.Promo)
	}
}

func (r router) order() {
	r.fill()
	r.checkOut()
	if r.Goal.Shipping != r.session.State.Shipping {
		r.tap(shop.Op{Verb: shop.Ship, Arg: string(r.Goal.Shipping)})
	}
	if r.Goal.Confirm {
		r.do(Step{Move: Confirm})
	}
	r.tap(shop.Op{Verb: shop.PlaceOrder})
}
