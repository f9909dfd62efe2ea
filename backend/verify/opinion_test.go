package verify

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/hybrid"
)

// opinion is what an instruction comes to, worked out by brute force.
type opinion struct {
	reading
	// right holds, for each need, every product that will do.
	right    [][]*catalog.Product
	possible bool
	answer   string
	// least is the lowest price of all the needs.
	least int
}

func think(kind, instruction string, c *catalog.Catalog, setup shop.Setup) opinion {
	o := opinion{reading: read(kind, instruction, c), possible: true}
	for _, n := range o.needs {
		if kind == "VU-COMPARE-SWAP" {
			n.rating = 1 + int(c.Products[slices.IndexFunc(c.Products, need{title: o.remove[0]}.fits)].Rating)
		}
		var offers []*catalog.Product
		for _, p := range c.Products {
			if n.fits(p) && setup.Stock.InStock(p.SKU) && comesIn(p, n.variant) {
				offers = append(offers, p)
			}
		}
		if len(offers) == 0 || kind == "VU-QTY-ADJUST" &&
			!slices.ContainsFunc(setup.Cart, func(line shop.Line) bool { return line.SKU == offers[0].SKU && line.Variant == n.variant }) {
			return opinion{}
		}
		cheapest := foremost("cheapest", offers)
		o.least += n.quantity * int(cheapest[0].Price)
		if kind == "VU-BUDGET-FALLBACK" {
			if offers = slices.DeleteFunc(offers, func(p *catalog.Product) bool { return int(p.Price) > o.budget }); len(offers) == 0 {
				offers, n.best, o.answer = cheapest, "cheapest", hundredths(o.least)
			} else {
				n.best = o.preferred
			}
			o.budget = 0
		}
		if offers = foremost(n.best, offers); n.best != "" && len(offers) > 1 {
			panic("a tie in: " + instruction)
		}
		o.right = append(o.right, offers)
	}
	switch product := o.right[0][0]; kind {
	case "t1":
		o.answer = hundredths(o.figure(product))
	case "t2":
		o.answer = product.Title
	case "t3":
		a, b := o.figure(product), o.figure(o.right[1][0])
		if o.answer = hundredths(max(a-b, b-a)); o.sums() {
			o.answer = hundredths(a + b)
		}
	}
	o.possible = o.affordable(setup)
	return o
}

func hundredths(n int) string { return fmt.Sprintf("%d.%02d", n/100, n%100) }

func comesIn(p *catalog.Product, variant string) bool {
	for i, value := range strings.FieldsFunc(variant, func(r rune) bool { return r == '/' }) {
		if !slices.Contains(p.Options[i].Values, value) {
			return false
		}
	}
	return true
}

// affordable tries the named code or, with none, every code and no code.
func (o opinion) affordable(setup shop.Setup) bool {
	delivery := map[string]int{"express": 999, "overnight": 1999}[o.shipping]
	if o.shipping == "standard" && o.least < 3500 {
		delivery = 499
	}
	return slices.ContainsFunc(append([]shop.Promo{{}}, setup.Promos...), func(promo shop.Promo) bool {
		usable := (o.promo == "" || promo.Code == o.promo) && !promo.Expired && o.least >= int(promo.MinSubtotal)
		return usable && (o.budget == 0 || o.least-o.least*promo.Percent/100+delivery <= o.budget)
	})
}

func TestSecondOpinion(t *testing.T) {
	for _, task := range sample(t) {
		s := newShopper(t, task)
		kind, about := string(task.Spec.Kind), task.ID+": "+task.Instruction
		o := think(kind, task.Instruction, s.Catalog, s.Setup)
		steps := s.route()
		s.follow(steps[:len(steps)-1])
		if !o.possible {
			require.Equal(t, hybrid.Pass, Judge(task, s.Turn(api.TurnInfeasible, "")).Status, about)
			continue
		}
		goal := task.Spec.Goal
		require.Equal(t, []any{goal.TypeSearch, goal.OpenPage, goal.Remove, goal.Wishlist}, []any{o.typed, o.opened, o.remove, o.wish}, about)
		passes := func(session shop.Session) bool {
			result := Judge(task, session.Turn(api.TurnComplete, o.answer))
			// A product that is put straight into the cart has come by no path.
			return result.Status == hybrid.Pass || result.Code() == PreselectionChecksMissing
		}
		require.True(t, passes(s.Session), "%s\nby brute force: %q", about, o.answer)
		require.Equal(t, o.answer != "", task.Spec.Solution.Answer != nil, about)
		switch {
		case o.shipping != "":
			o.checkOrder(t, s, about)
		case len(kind) > 2 || kind >= "t4":
			o.checkEveryOtherProduct(t, s, passes, about)
		}
	}
}

func (o opinion) checkOrder(t *testing.T, s *shopper, about string) {
	order := s.NewOrders()[0]
	require.Len(t, order.Lines, len(o.needs), about)
	for i := range o.needs {
		require.GreaterOrEqual(t, o.lineFor(i, order.Lines), 0, about)
	}
	require.Equal(t, []any{o.shipping, o.promo, o.confirm, len(s.Setup.Wishlist) + len(o.wish)},
		[]any{string(order.Shipping), order.Promo, s.task.Spec.Goal.Confirm, len(s.State.Wishlist)}, about)
}

func (o opinion) lineFor(i int, lines []shop.Line) int {
	n := o.needs[i]
	return slices.IndexFunc(lines, func(line shop.Line) bool {
		return line.Quantity == n.quantity && (n.variant == "" || n.variant == line.Variant) &&
			slices.ContainsFunc(o.right[i], func(p *catalog.Product) bool { return p.SKU == line.SKU })
	})
}

// checkEveryOtherProduct puts each product of the kind in the place of the route's.
func (o opinion) checkEveryOtherProduct(t *testing.T, s *shopper, passes func(shop.Session) bool, about string) {
	for i, n := range o.needs {
		at := o.lineFor(i, s.State.Cart)
		require.GreaterOrEqual(t, at, 0, about)
		taken := s.Catalog.Product(s.State.Cart[at].SKU)
		for _, p := range taken.Kind.Products {
			if !s.Setup.Stock.InStock(p.SKU) || slices.ContainsFunc(s.State.Cart, func(line shop.Line) bool { return line.SKU == p.SKU }) {
				continue
			}
			forged := s.Session
			forged.State.Cart = slices.Clone(s.State.Cart)
			forged.State.Cart[at].SKU = p.SKU
			want := slices.Contains(o.right[i], p) && (o.budget == 0 || o.least+n.quantity*int(p.Price-taken.Price) <= o.budget)
			if passes(forged) != want {
				t.Fatalf("%s\nby brute force, that %s will do is %t", about, p.Title, want)
			}
		}
	}
}
