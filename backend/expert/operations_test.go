package expert_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/shop/shoptest"
)

func TestEachPageOfTheExtrasIsReachedFromAnywhere(t *testing.T) {
	for seed := range 12 {
		shopper := shoptest.NewReturningShopper(t, seed)
		session := shopper.Start()
		setup := session.Setup
		var err error
		setup.UI, err = screens.Interface([]string{"classic", "varied", "unseen"}[seed%3], fmt.Sprint(seed))
		require.NoError(t, err)
		session = shop.Start(session.Catalog, setup)
		find, oldest := expert.ByTitle(session.Catalog.Product(setup.Orders[0].Lines[0].SKU)), shop.OrderID(0)
		for _, c := range []struct {
			aim    expert.Aim
			screen shop.Screen
			number int
		}{
			{expert.ReadReviews{Find: find, Page: 2}, shop.Reviews, 2}, {expert.ReadQuestions{Find: find}, shop.Questions, 0},
			{expert.ReadDetails{Find: find}, shop.Product, 0}, {expert.ReadOrders{Page: 1}, shop.Orders, 1},
			{expert.ReadOrder{ID: oldest}, shop.OrderPage, 0}, {expert.ReadPolicy{Kind: shop.Exchange}, shop.PolicyPage, 0},
		} {
			for range seed % 5 {
				session = session.Do(shopper.Next(session))
			}
			at := expert.Position{Session: session}
			steps, err := at.Route(func(shop.Session) []expert.Aim { return []expert.Aim{c.aim, expert.Claim{}} })
			require.NoError(t, err, "%T in %v", c.aim, setup.UI.Choices)
			for _, step := range steps[:len(steps)-1] {
				require.NotContains(t, step.Reason(), "I place it", "%s has no reason of its own", step.Op)
				at, err = at.After(step)
				require.NoError(t, err)
			}
			session = at.Session
			shown := session.State.Shown
			require.Equal(t, []any{c.screen, c.number}, []any{shown.Screen, shown.Number})
			require.True(t, c.screen == shop.Orders || c.screen == shop.PolicyPage || slices.Contains(shown.SKUs, find.SKU))
		}
	}
}
