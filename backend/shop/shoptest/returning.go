package shoptest

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/shop"
)

// NewReturningShopper is NewShopper in a store with dates, orders of every status, addresses, a
// policy and reviews. The products on its home page and in its orders have every kind of listing.
func NewReturningShopper(t testing.TB, seed int) *Shopper {
	t.Helper()
	s := NewShopper(t, seed)
	setup, featured := &s.setup, s.Start().State.Shown.SKUs
	setup.Today, setup.PastOrders, setup.Reviews = shop.DateOf(2027, 9, 1+seed%60), nil, 10
	setup.Addresses = []shop.Address{
		{Label: "Home", Name: "Ada Brook", Street: "12 Elm Street", City: "Dayton"},
		{Label: "Work", Name: "Ada Brook", Street: "4800 Commonwealth Avenue", City: "Winston-Salem"},
		{Label: "Mom and Dad", Name: "Margaret Brook", Street: "7 Mill Lane", City: "Provo"},
	}
	setup.Policy = &shop.Policy{
		ReturnDays: 30, CategoryDays: map[string]int{s.catalog.Categories[0]: 14, s.catalog.Categories[1]: 0}, DamagedDays: 90,
		CardDays: 21, ExchangeDays: 45, CancelDays: 3, RedirectShipped: true, RedirectStandardOnly: true,
	}
	listed := slices.Clone(featured)
	for i := range 7 {
		order := shop.PastOrder{
			Placed: setup.Today - shop.Date(7*(7-i)), Lines: s.lines(1 + i%2), Status: shop.Statuses()[(i+seed)%5],
			Shipping: pick(s, shop.Shippings()), Address: pick(s, setup.Addresses).Label,
		}
		setup.Orders, listed = append(setup.Orders, order), append(listed, order.Lines[0].SKU)
	}
	setup.Listings, setup.Stock.Discontinued = map[string]shop.Listing{}, map[string]string{}
	for i, sku := range listed {
		kind := s.catalog.Product(sku).Kind
		setup.Listings[sku] = shop.Listing{
			Pack: pick(s, []int{0, 2, 12}), LeadDays: i % 3, FinalSale: i%2 == 0,
			Reviews:   []shop.Review{{At: 1 + i%10, Reports: pick(s, shop.DefectsOf(kind))}},
			Questions: []shop.Question{{Claim: pick(s, shop.ClaimsOf(kind)), Yes: i%2 == 0}},
		}
		if i%2 == 0 {
			setup.Accessories = append(setup.Accessories, shop.Accessory{Kind: kind.Name, For: pick(s, s.catalog.Products).SKU})
		}
		if successor := pick(s, kind.Products).SKU; i%4 == 3 && !slices.Contains(listed, successor) && !slices.Contains(setup.Stock.In, sku) {
			setup.Stock.Discontinued[sku] = successor
		}
	}
	require.NoError(t, setup.Validate(s.catalog))
	return s
}

// narrowed mostly keeps a returning shopper from leaving a page, but for the orders, or a walk would seldom fill in a form.
func (s *Shopper) narrowed(offered []shop.Op) []shop.Op {
	if s.setup.Today == 0 || s.random.IntN(4) == 0 {
		return offered
	}
	onward := slices.DeleteFunc(slices.Clone(offered), func(op shop.Op) bool { return op.Verb == shop.Go || op.Verb == shop.Back })
	if slices.Contains(offered, shop.GoTo(shop.Orders)) && (len(onward) == 0 || s.random.IntN(8) == 0) {
		return []shop.Op{shop.GoTo(shop.Orders)}
	}
	if len(onward) == 0 {
		return offered
	}
	return onward
}
