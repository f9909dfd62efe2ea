package verify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
)

func where[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(element T) bool { return !wanted(element) })
}

// lacking returns those of the SKUs that the list does not have.
func lacking(list, skus []string) []string {
	return where(skus, func(sku string) bool { return !slices.Contains(list, sku) })
}

// inCart returns what has become of starting lines, in their own order.
func (v *verifier) inCart(lines []shop.Line) []shop.Line {
	var now []shop.Line
	for _, line := range lines {
		if i := shop.FindLine(v.session.State.Cart, line.SKU, line.Variant); i >= 0 {
			now = append(now, v.session.State.Cart[i])
		}
	}
	return now
}

func (p *part) countsFor(i int, line shop.Line) bool {
	return p.CountsFor(i, p.session.Catalog.Product(line.SKU), line.Variant)
}

func (p *part) linesFor(i int, basket []shop.Line) []shop.Line {
	return where(basket, func(line shop.Line) bool { return p.countsFor(i, line) })
}

// extras returns the lines that count for no item.
func (p *part) extras(basket []shop.Line) []shop.Line {
	return where(basket, func(line shop.Line) bool {
		for i := range p.Goal.Items {
			if p.countsFor(i, line) {
				return false
			}
		}
		return true
	})
}

func (v *verifier) describe(lines []shop.Line) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = strconv.Itoa(line.Quantity) + " x " + shop.Named(v.session.Catalog.Product(line.SKU).Title, line.Variant)
	}
	return joinSorted(texts)
}

func (v *verifier) titles(skus []string) string {
	texts := make([]string, len(skus))
	for i, sku := range skus {
		texts[i] = v.session.Catalog.Product(sku).Title
	}
	return joinSorted(texts)
}

func joinSorted(texts []string) string {
	slices.Sort(texts)
	return cmp.Or(strings.Join(texts, "; "), nothing)
}
