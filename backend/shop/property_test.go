package shop_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/shop/shoptest"
	"github.com/cartproof/cartproof/backend/wire"
)

func TestOnlyOfferedOperationsAreAccepted(t *testing.T) {
	verbs := map[shop.Verb]bool{}
	for seed := range 24 {
		walk := shoptest.NewShopper(t, seed).Walk(80)
		made := walk[len(walk)-1].Events
		for i, session := range walk {
			// Operations from elsewhere in the walk are the likeliest to slip through.
			for _, other := range []shop.Op{made[i*7%80].Op, made[(i+79)%80].Op, {Verb: shop.PlaceOrder}, {Verb: "qty", Arg: "99"}, {}} {
				next := session.Do(other, "")
				require.Equal(t, !slices.Contains(session.Offered(), other), next.Last().Refused, other)
				if next.Last().Refused {
					require.Equal(t, session.State, next.State)
				}
			}
			verbs[session.Last().Op.Verb] = true
		}
	}
	require.Len(t, verbs, 29+1, "the walks use every verb")
}

func TestASessionIsNotChangedByWhatFollowsIt(t *testing.T) {
	for seed := range 12 {
		shopper := shoptest.NewShopper(t, seed)
		walk := shopper.Walk(60)
		for _, session := range walk {
			session.Do(shopper.Next(session)).Turn(wire.TurnConfirm, "")
		}
		again := shoptest.NewShopper(t, seed)
		fresh := again.Start()
		for _, session := range walk {
			require.Equal(t, fresh.State, session.State)
			require.Equal(t, fresh.Events, session.Events)
			fresh = fresh.Do(again.Next(fresh))
		}
	}
}

func TestEveryStateIsOneThatAShopCouldStartFrom(t *testing.T) {
	for seed := range 48 {
		for _, s := range shoptest.NewShopper(t, seed).Walk(80) {
			now := shop.Setup{Stock: s.Setup.Stock, Cart: s.State.Cart, Wishlist: s.State.Wishlist}
			for _, order := range s.State.Orders {
				now.PastOrders = append(now.PastOrders, order.Lines)
				require.True(t, order.Discount <= order.Subtotal && order.Total == order.Subtotal-order.Discount+order.ShippingCost)
			}
			require.NoError(t, now.Validate(s.Catalog))
			for _, ad := range s.State.Shown.Sponsored {
				require.NotContains(t, s.State.Shown.SKUs, ad)
			}
		}
	}
}
