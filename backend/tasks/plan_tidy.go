package tasks

import (
	"slices"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

// tidy undoes every change that nobody asked for. It returns, for each item, the lines
// that stay: those that count for it, as far as its quantity goes, and that mayStay.
func (p *planner) tidy(mayStay func(item int, line shop.Line) bool) (held [][]shop.Line) {
	state := &p.session.State
	held = make([][]shop.Line, len(p.Goal.Items))
	for _, line := range state.Cart {
		if shop.FindLine(p.Solution.Drop, line.SKU, line.Variant) >= 0 {
			continue
		}
		wanted := shop.Line{SKU: line.SKU, Variant: line.Variant}
		if kept := shop.FindLine(p.Solution.Keep, line.SKU, line.Variant); kept >= 0 {
			wanted = p.Solution.Keep[kept]
		} else if i := p.itemOf(line); i >= 0 && shop.Units(held[i]) < p.Goal.Items[i].Quantity && mayStay(i, line) {
			wanted.Quantity = min(line.Quantity, p.Goal.Items[i].Quantity-shop.Units(held[i]))
			held[i] = append(held[i], wanted)
		}
		if wanted != line {
			p.want(expert.SetQuantity{Line: wanted})
		}
	}
	for _, sku := range state.Wishlist {
		if !slices.Contains(p.Setup.Wishlist, sku) && !slices.Contains(p.Solution.Wishlist, sku) {
			find := expert.Find{SKU: sku}
			if state.Page.Screen == shop.Product && find.Underway(p.session) {
				p.wantSoon(expert.Unsave{SKU: sku}, find)
			} else {
				p.want(expert.Unsave{SKU: sku})
			}
		}
	}
	p.restore()
	return held
}

// itemOf returns the item that a line counts for, or -1.
func (p *planner) itemOf(line shop.Line) int {
	for i := range p.Goal.Items {
		if p.CountsFor(i, p.product(line.SKU), line.Variant) {
			return i
		}
	}
	return -1
}

// restore puts back what the cart and the wishlist began with.
func (p *planner) restore() {
	state := &p.session.State
	for _, line := range p.Solution.Keep {
		if shop.FindLine(state.Cart, line.SKU, line.Variant) < 0 {
			find := expert.ByTitle(p.product(line.SKU))
			p.wantSoon(expert.Add{Find: find, Variant: line.Variant, Units: line.Quantity, Restores: true}, find)
		}
	}
	for _, sku := range p.Setup.Wishlist {
		if !slices.Contains(state.Wishlist, sku) {
			find := expert.ByTitle(p.product(sku))
			p.wantSoon(expert.Save{Find: find, Restores: true}, find)
		}
	}
}
