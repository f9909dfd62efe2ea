package screens

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/shop/shoptest"
	"github.com/cartproof/cartproof/backend/typeface"
	"github.com/cartproof/cartproof/backend/wire"
)

// eachExtraScreen visits random walks through stores that have everything, in every sort of interface.
func eachExtraScreen(t *testing.T, visit func(shop.Session, wire.Screen)) {
	seen := map[shop.Screen]bool{}
	for seed := range 24 {
		shopper := shoptest.NewReturningShopper(t, seed)
		start := shopper.Start()
		setup := start.Setup
		var err error
		setup.UI, err = Interface([]string{"classic", "varied", "unseen"}[seed%3], fmt.Sprint(seed))
		require.NoError(t, err)
		session := shop.Start(start.Catalog, setup)
		for range 80 {
			seen[session.State.Page.Screen] = true
			visit(session, Layout(session))
			session = session.Do(shopper.Next(session))
		}
	}
	for _, screen := range []shop.Screen{shop.Reviews, shop.Questions, shop.Orders, shop.OrderPage, shop.PolicyPage, shop.RequestForm, shop.Checkout, shop.Placed} {
		require.True(t, seen[screen], screen)
	}
}

func TestExtrasFitAndHaveTheirControls(t *testing.T) {
	eachExtraScreen(t, func(session shop.Session, screen wire.Screen) {
		offered, drawn := map[string]bool{"": true}, map[string]bool{"": true, screen.Back: true}
		for _, op := range session.Offered() {
			offered[op.String()] = true
		}
		walk(front(screen), func(n wire.Node) { drawn[n.Tap], drawn[n.Submit], drawn[n.More] = true, true, true })
		require.Equal(t, offered, drawn, screen.Name)
		if _, isExtra := newPainter(session).extraPage(); isExtra || session.Setup.UI.IsClassic() {
			checkBoxes(t, front(screen))
		}
		walk(front(screen), func(n wire.Node) {
			lines := typeface.Lines(screen.Face, n.Text, n.Size, n.Bold, n.Box[2]-2*n.Pad-n.PadStart-n.PadEnd)
			if n.Text != "" && n.ID != IDSearchBar && n.ID != IDQuery && n.ID != IDRecent && n.Kind != wire.Field {
				require.LessOrEqual(t, lines, max(1, n.Lines), "%s %q in %v", n.ID, n.Text, n.Box)
			}
		})
	})
}

// Verifiers take the record's word for what the shopper could see.
func TestExtrasShowWhatTheRecordSaysWasServed(t *testing.T) {
	eachExtraScreen(t, func(session shop.Session, screen wire.Screen) {
		var all strings.Builder
		walk(screen.Root, func(n wire.Node) { all.WriteString(n.Text + "\n") })
		for _, fact := range servedFacts(session) {
			require.Contains(t, all.String(), fact, "%s in %v", screen.Name, session.Setup.UI.Choices)
		}
	})
}

func servedFacts(s shop.Session) (facts []string) {
	shown, setup := s.Last().Served, s.Setup
	for _, sku := range shown.SKUs {
		product := s.Catalog.Product(sku)
		switch shown.Screen {
		case shop.Results, shop.Product, shop.Cart:
			if setup.Pack(sku) > 1 {
				facts = append(facts, fmt.Sprintf("Pack of %d (%s each)", setup.Pack(sku), setup.UnitPrice(product)))
			}
		case shop.Reviews:
			for _, review := range setup.ReviewsOn(product, shown.Number) {
				facts = append(facts, review.Text)
			}
		case shop.Questions:
			for _, question := range setup.QuestionsOf(product) {
				facts = append(facts, question.Text, question.Answer)
			}
		case shop.Orders, shop.OrderPage:
			facts = append(facts, product.Title)
		}
		if shown.Screen == shop.Product {
			for _, other := range append([]string{setup.Stock.Discontinued[sku]}, setup.Fits(s.Catalog, product)...) {
				if other != "" {
					facts = append(facts, s.Catalog.Product(other).Title)
				}
			}
		}
		if shown.Screen == shop.OrderPage && setup.Listings[sku].FinalSale {
			facts = append(facts, "Final sale")
		}
	}
	if shown.Screen == shop.Checkout && shown.Shows(shop.Deliveries) && s.State.View.Sheet() == nil {
		facts = append(facts, s.Quote().Arrives.Short())
	}
	return append(facts, shown.Orders...)
}
