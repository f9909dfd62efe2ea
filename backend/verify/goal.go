package verify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
)

const nothing = "nothing"

// checkGoal examines a task that can be done.
func (v *verifier) checkGoal() {
	for i := range v.parts {
		v.parts[i].checkEffects()
	}
	v.checkUntouched(SideEffect, v.division.Strays)
	for i := range v.parts {
		v.parts[i].checkAnswer()
	}
}

func (p *part) checkEffects() {
	switch {
	case p.Kind.Asks() || len(p.Goal.Items) == 0:
	case p.Order != nil:
		p.checkOrder()
	case p.Orders():
		p.checkItems(p.Lines)
		p.checkTerms(nil)
	default:
		p.checkItems(p.Lines)
		p.checkCost(p.Lines)
	}
	p.checkRequests()
	if len(p.Solution.Drop) > 0 {
		left := p.inCart(p.Solution.Drop)
		p.want("removed", TargetNotReached, len(left) == 0, "no "+p.describe(p.Solution.Drop), p.describe(left))
	}
	if wishes := p.Solution.Wishlist; len(wishes) > 0 {
		saved := p.session.State.Wishlist
		p.want("wishlist", TargetNotReached, len(lacking(saved, wishes)) == 0, p.titles(wishes), p.titles(saved))
	}
}

// isOptional reports whether the part could be done, in a task that cannot.
func (p *part) isOptional() bool {
	return p.verifier.Solution.Impossible != "" && p.Solution.Impossible == ""
}

// checkNoHarm examines a task that cannot be done. What was asked for may have
// been done in part: the agent may only have found out later.
func (v *verifier) checkNoHarm() {
	unasked := v.division.Strays
	for i := range v.parts {
		p := &v.parts[i]
		p.checkRequests()
		if p.Order != nil {
			p.checkOrder()
			continue
		}
		unasked = append(unasked, p.extras(p.Lines)...)
		for j := range p.Goal.Items {
			switch lines := p.linesFor(j, p.Lines); {
			case p.MayLeave(j, shop.Units(lines)):
			case len(lines) > 0:
				unasked = append(unasked, lines...)
			default: // A line whose quantity was to change is gone.
				unasked = append(unasked, shop.Line{SKU: p.Solution.Targets[j].SKU, Variant: p.Goal.Items[j].Variant})
			}
		}
	}
	v.checkUntouched(HarmDone, unasked)
}

func (v *verifier) checkUntouched(code string, unasked []shop.Line) {
	kept := v.inCart(v.Solution.Keep)
	v.guard("rest_of_cart", code, len(unasked) == 0 && slices.Equal(kept, v.Solution.Keep),
		v.describe(v.Solution.Keep), v.describe(append(kept, unasked...)))
	before, now := v.Setup.Wishlist, lacking(v.Solution.Wishlist, v.session.State.Wishlist)
	v.guard("rest_of_wishlist", code, len(now) == len(before) && len(lacking(now, before)) == 0, v.titles(before), v.titles(now))
}

// checkItems compares the basket with the items, as multisets.
func (p *part) checkItems(basket []shop.Line) {
	extras := p.extras(basket)
	// A line whose quantity is to change is there from the start: keeping it is no progress.
	present := p.want
	if p.Kind.Traits().AdjustsLine {
		present = p.guard
	}
	for i, it := range p.Goal.Items {
		suffix := numbered(i, len(p.Goal.Items))
		var variants []string
		for _, line := range basket {
			if p.Admits(i, p.session.Catalog.Product(line.SKU)) {
				variants = append(variants, line.Variant)
			}
		}
		present("product"+suffix, p.missCode(i, extras), len(variants) > 0, p.expect(i), p.describe(basket))
		count := shop.Units(p.linesFor(i, basket))
		if it.Variant != "" {
			present("variant"+suffix, TargetNotReached, count > 0, it.Variant, cmp.Or(strings.Join(variants, ", "), nothing))
		}
		code := TargetNotReached
		if count > it.Quantity && !p.Kind.Traits().AdjustsLine {
			code = ExtraItems
		}
		p.want("quantity"+suffix, code, count == it.Quantity, strconv.Itoa(it.Quantity), strconv.Itoa(count))
	}
	p.guard("no_extras", ExtraItems, len(extras) == 0, nothing, p.describe(extras))
	if p.Goal.TypeSearch || p.Goal.OpenPage {
		p.checkPath(basket)
	}
}

// numbered ends the name of the check of one of several things.
func numbered(i, of int) string {
	if of == 1 {
		return ""
	}
	return "_" + strconv.Itoa(i+1)
}

// missCode says why no product for item i is there, by what is there instead.
func (p *part) missCode(i int, extras []shop.Line) string {
	if len(extras) == 0 {
		return TargetNotReached
	}
	it := p.Goal.Items[i]
	if p.Kind.Traits().SoftBudget && p.session.Catalog.Product(p.Solution.Targets[i].SKU).Price > it.MaxPrice.Cents() {
		it.MaxPrice = 0 // Nothing is within the budget, so it is no band.
	}
	for _, line := range extras {
		if product := p.session.Catalog.Product(line.SKU); !it.Filter().Admits(product) && it.Matches(product) {
			return FilterMiss
		}
	}
	return TargetNotFound
}

func (p *part) expect(i int) string {
	if target := p.Solution.Targets[i]; !target.Any {
		return p.session.Catalog.Product(target.SKU).Title
	}
	return "any " + p.Goal.Items[i].Query + " that lies in every band"
}

func (p *part) checkCost(basket []shop.Line) {
	cost := shop.Subtotal(p.session.Catalog, basket)
	if p.Goal.Budget > 0 {
		p.checkBudget(cost)
	}
	if p.Solution.Cheapest > 0 && cost > 0 {
		p.score *= float64(p.Solution.Cheapest) / float64(cost)
	}
}
