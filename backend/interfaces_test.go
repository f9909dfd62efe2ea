package backend

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
)

// On a phone: one input_text on the search bar opens the page and fills the field, and a tap sends it.
func TestThePageCountsAFormAsAPhoneDoes(t *testing.T) {
	_, client := start(t, newConfig(t))
	for _, pressesEnter := range []bool{false, true} {
		session, err := client.Open(t.Context(), api.OpenRequest{TaskID: "vu-search-add-eval-0000", Variation: api.Variation{UI: api.Unseen}})
		require.NoError(t, err)
		require.Equal(t, "button-only", session.Task.Shop.Choices["search.submit"])
		e := &episode{TB: t, client: client, Session: session}
		for e.play("/bootstrap", nil).Screen.Overlay != nil {
			e.tap(shop.Op{Verb: shop.Dismiss}, "")
		}
		if session.Task.Shop.Choices["search"] == "with-navigation" {
			e.tap(shop.Op{Verb: shop.Show, Arg: "menu"}, "")
		}
		before := e.play("/bootstrap", nil).Task.Turn
		if e.tap(shop.GoTo(shop.Search), ""); pressesEnter {
			e.tap(shop.Op{Verb: shop.Fill, Arg: "query"}, "kettle")
		}
		play := e.tap(shop.Op{Verb: shop.Submit}, "kettle")
		assert.Equal(t, [2]any{"results", before + 2}, [2]any{play.Screen.Name, play.Task.Turn})
	}
}
