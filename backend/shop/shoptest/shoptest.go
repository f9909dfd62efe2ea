// Package shoptest makes seeded, random sessions for property tests.
package shoptest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// Shopper taps at random. The same seed gives the same setup and the same taps.
type Shopper struct {
	random  *rand.Rand
	catalog *catalog.Catalog
	setup   shop.Setup
}

// NewShopper draws a setup. Any 24 seeds in a row cover every theme, font scale
// and layout.
func NewShopper(t testing.TB, seed int) *Shopper {
	t.Helper()
	s := &Shopper{random: rand.New(rand.NewPCG(uint64(seed), 0))}
	var err error
	s.catalog, err = catalog.Load(pick(s, []string{catalog.Main, catalog.Main, catalog.OOD}))
	require.NoError(t, err)
	s.setup = shop.Setup{
		Catalog: s.catalog.Name,
		Stock:   shop.StockMask{Seed: s.random.Uint64(), Percent: 15},
		Cart:    s.lines(s.random.IntN(4)),
		Promos: []shop.Promo{
			{Code: "SAVE10", Percent: 10, Listed: true},
			{Code: "WELCOME25", Amount: 2500, MinSubtotal: 15000, Category: s.catalog.Categories[0], Listed: true},
			{Code: "BIG50", Amount: 5000, MinSubtotal: 30000},
			{Code: "OLD", Percent: 50, Expired: true},
		},
		Look: shop.Look{
			Theme: shop.Themes()[seed%4], FontScale: shop.FontScales()[seed/4%3], Grid: seed/12%2 == 1,
			Popup: pick(s, []shop.Screen{"", "", shop.Home, shop.Results, shop.Product, shop.Cart}),
		},
	}
	for _, line := range s.setup.Cart {
		s.setup.Stock.In = append(s.setup.Stock.In, line.SKU)
	}
	for range s.random.IntN(3) {
		s.setup.Wishlist = append(s.setup.Wishlist, pick(s, s.catalog.Products).SKU)
		s.setup.PastOrders = append(s.setup.PastOrders, s.lines(2))
	}
	require.NoError(t, s.setup.Validate(s.catalog))
	return s
}

// In moves the shopper to an interface.
func (s *Shopper) In(ui shop.Interface) *Shopper {
	s.setup.UI = ui
	return s
}

// Start returns a new session of the shopper's setup.
func (s *Shopper) Start() shop.Session { return shop.Start(s.catalog, s.setup) }

// Next picks an operation on offer, and what to type for it. It favours verbs
// that lead deeper, or a walk would seldom get as far as an order.
func (s *Shopper) Next(session shop.Session) (shop.Op, string) {
	offered := s.narrowed(session.Offered())
	var verbs []shop.Verb
	for _, op := range offered {
		if !slices.Contains(verbs, op.Verb) {
			verbs = append(verbs, op.Verb)
		}
	}
	verb := pick(s, verbs)
	op := pick(s, slices.DeleteFunc(offered, func(op shop.Op) bool { return op.Verb != verb }))
	switch {
	case verb == shop.Submit:
		product := pick(s, s.catalog.Products)
		return op, pick(s, []string{product.Title, product.Kind.Plural, product.Brand + " xyzzy", "", "'); -- <b>\x00é\n😀"})
	case verb == shop.Fill:
		return op, pick(s, []string{pick(s, s.catalog.Products).Kind.Plural, "save10"})
	case verb == shop.Apply:
		return op, pick(s, []string{"", wire.JoinFields("20", "1,200"), wire.JoinFields("cheap", "")})
	case verb == shop.FilterMin || verb == shop.FilterMax:
		return op, pick(s, []string{"20", "$49.99", "1,200", "", "cheap"})
	case verb == shop.ApplyPromo && op.Arg == "":
		return op, pick(s, []string{"save10", "BIG50", "OLD", "NOPE"})
	default:
		return op, ""
	}
}

// Walk returns the start and the session after each of so many operations.
func (s *Shopper) Walk(steps int) []shop.Session {
	sessions := []shop.Session{s.Start()}
	for i := range steps {
		sessions = append(sessions, sessions[i].Do(s.Next(sessions[i])))
	}
	return sessions
}

func (s *Shopper) lines(n int) []shop.Line {
	lines := make([]shop.Line, n)
	for i := range lines {
		product := pick(s, s.catalog.Products)
		lines[i] = shop.Line{SKU: product.SKU, Variant: product.DefaultVariant(), Quantity: pick(s, []int{1, 1, 2, shop.MaxQuantity})}
	}
	return lines
}

func pick[T any](s *Shopper, values []T) T { return values[s.random.IntN(len(values))] }
