package tasks_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// With -v this prints the counts.
func TestAShortcutGoesWrongAtTheTopLevel(t *testing.T) {
	c, _ := catalog.Load(catalog.Main)
	misleads := map[tasks.Kind]func(tasks.Spec) bool{
		// The lowest price for a piece, among the matches that can be in time.
		tasks.BestDeal: func(s tasks.Spec) bool {
			offers := slices.DeleteFunc(c.Search(catalog.Query{Text: s.Goal.Items[0].Query}).Products, func(p *catalog.Product) bool {
				return !s.Setup.Stock.InStock(p.SKU) || s.Setup.Arrival([]shop.Line{{SKU: p.SKU}}, shop.Overnight) > s.Goal.ArriveBy
			})
			lowest := slices.MinFunc(offers, func(a, b *catalog.Product) int { return cmp.Compare(s.Setup.UnitPrice(a), s.Setup.UnitPrice(b)) })
			return lowest.SKU != s.Solution.Targets[0].SKU
		},
		// A review's first words.
		tasks.Research: func(s tasks.Spec) bool {
			for _, listing := range s.Setup.Listings {
				if slices.ContainsFunc(listing.Reviews, func(r shop.Review) bool { return r.Roundabout && r.Reports == s.Goal.NoDefect }) {
					return true
				}
			}
			return false
		},
		// The first line of the right kind in an order.
		tasks.Reorder: func(s tasks.Spec) bool {
			return slices.ContainsFunc(s.Setup.Orders, func(o shop.PastOrder) bool {
				return len(o.Lines) > 1 && c.Product(o.Lines[0].SKU).Kind == c.Product(o.Lines[1].SKU).Kind
			})
		},
		// The policy without its exceptions, with windows counted from the order.
		tasks.AfterSale: func(s tasks.Spec) bool {
			p, right := s.Setup.Policy, s.Solution.Requests
			s.Setup.Policy = &shop.Policy{ReturnDays: p.ReturnDays, ExchangeDays: p.ExchangeDays, CancelShipped: p.CancelShipped, RedirectShipped: p.RedirectShipped}
			s.Setup.Listings, s.Setup.Orders = nil, slices.Clone(s.Setup.Orders)
			for i := range s.Setup.Orders {
				if order := &s.Setup.Orders[i]; !order.Status.IsOpen() {
					order.Arrives = order.Placed
				}
			}
			skimmed, err := tasks.SolveOn(c, s)
			return err != nil || skimmed.Impossible != "" || !slices.Equal(skimmed.Requests, right)
		},
	}
	eachFamily(t, func(t *testing.T, kind tasks.Kind, pairs [][2]tasks.Task) {
		if misleads[kind] == nil {
			return
		}
		n := 0
		for _, pair := range pairs {
			if pair[0].Level == tasks.MaxLevel && misleads[kind](pair[0].Spec) {
				n++
			}
		}
		t.Logf("%d of %d", n, *perLevel)
		assert.GreaterOrEqual(t, 4*n, 3**perLevel)
	})
}
