package screens

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// buyingNow returns the sessions on a product's page and at its checkout.
func buyingNow(t *testing.T, ui shop.Interface, prepare func(setup *shop.Setup, sku string)) (page, checkout shop.Session) {
	c, err := catalog.Load(catalog.Main)
	require.NoError(t, err)
	do := func(s shop.Session, op shop.Op) shop.Session {
		for way := (shop.Op{}); way != op; {
			way = s.Way(op)
			s = s.Do(way, "")
			require.False(t, s.Last().Refused, way)
		}
		return s
	}
	setup := shop.Setup{UI: ui, Today: 20000}
	sku := shop.Start(c, setup).State.Shown.SKUs[0]
	prepare(&setup, sku)
	page = do(shop.Start(c, setup), shop.Op{Verb: shop.Open, Arg: sku})
	return page, do(page, shop.Op{Verb: shop.BuyNow})
}

func plainCheckout(words string) shop.Interface {
	return With(0, map[string]string{"words": words, "checkout": "one-page", "checkout.pickers": "drop-downs", "interruptions": "none"})
}

func wordsOn(s shop.Session) (words []string) {
	walk(front(Layout(s)), func(n wire.Node) { words = append(words, n.Text, n.Description) })
	return words
}

func TestAnAddressKeepsItsLabelInEveryVocabulary(t *testing.T) {
	for _, words := range wordsAxis().choices {
		for _, label := range []string{"Home", "Orders", "Cart", "Next to cart"} {
			_, checkout := buyingNow(t, plainCheckout(words.name), func(setup *shop.Setup, _ string) {
				setup.Addresses = []shop.Address{{Label: label, Name: "Ada Brook", Street: "12 Elm Street", City: "Dayton"}}
			})
			assert.True(t, slices.ContainsFunc(find(Layout(checkout).Root, IDDropDown), func(n wire.Node) bool {
				return n.Text == label && n.Description == "Address: "+label
			}), "%s in %s", label, words.name)
		}
	}
}

func TestALateArrivalIsExplained(t *testing.T) {
	for _, ui := range []shop.Interface{{}, plainCheckout("cart")} {
		for _, lead := range []int{0, 4} {
			page, checkout := buyingNow(t, ui, func(setup *shop.Setup, sku string) { setup.Listings = map[string]shop.Listing{sku: {LeadDays: lead}} })
			for _, s := range []shop.Session{page, checkout} {
				assert.Equal(t, lead > 0, strings.Contains(strings.Join(wordsOn(s), "\n"), "eaves the store in 4 days"), s.State.Page.Screen)
			}
		}
	}
}

func TestASlipDuringBuyNowSaysWhereItWent(t *testing.T) {
	_, checkout := buyingNow(t, plainCheckout("bag"), func(setup *shop.Setup, _ string) {
		setup.Hazards = shop.Hazards{Seed: 1, Slip: shop.Slip{SKU: "CP-416002", Notice: "Also added: Golf cart"}}
	})
	assert.Contains(t, wordsOn(checkout), "In your bag, not in this order. Also added: Golf cart")
}
