package shop_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// resultsUnder searches for a kind that has many pages, in an interface with these rules.
func resultsUnder(t *testing.T, rules shop.Rules) shop.Session {
	t.Helper()
	c, err := catalog.Load(catalog.Main)
	require.NoError(t, err)
	s := shop.Start(c, shop.Setup{UI: shop.Interface{Name: "varied:0", Rules: rules}})
	s = s.Do(shop.GoTo(shop.Search), "").Do(shop.Op{Verb: shop.Submit}, c.Kinds[0].Plural)
	require.Greater(t, s.State.Shown.Pages(), 5)
	return s
}

func productUnder(t *testing.T, rules shop.Rules) shop.Session {
	t.Helper()
	s := resultsUnder(t, rules)
	return s.Do(shop.Op{Verb: shop.Open, Arg: s.State.Shown.SKUs[0]}, "")
}

func TestAStepperSkipsNoQuantity(t *testing.T) {
	s := productUnder(t, shop.Rules{Counter: shop.Stepped})
	assert.True(t, s.Do(shop.Numbered(shop.Quantity, 3), "").Last().Refused)
	assert.Equal(t, 3, s.Do(shop.Numbered(shop.Quantity, 2), "").Do(shop.Numbered(shop.Quantity, 3), "").State.Page.Pick.Quantity)
}

func TestATypedQuantityCountsWithOrWithoutEnter(t *testing.T) {
	s, add := productUnder(t, shop.Rules{Counter: shop.Typed}), shop.Op{Verb: shop.Add}
	assert.Equal(t, 4, shop.Units(s.Do(shop.Op{Verb: shop.Quantity}, " 4 ").Do(add, "").State.Cart))
	assert.Equal(t, 3, shop.Units(s.Do(add, "3").State.Cart))
	assert.Equal(t, 2, shop.Units(s.Do(shop.Op{Verb: shop.BuyNow}, "2").Quote().Lines))
	for _, text := range []string{"0", "6", "-1", "two", "1.5"} {
		after := s.Do(add, text)
		assert.Empty(t, after.State.Cart, text)
		assert.Equal(t, shop.Notice{Text: "Enter a quantity from 1 to 5", Problem: true}, after.State.Notice, text)
	}
	assert.Equal(t, 1, shop.Units(productUnder(t, shop.Rules{}).Do(add, "3").State.Cart), "only a field sends text")
}

func TestALineIsRecountedWithinItsLimits(t *testing.T) {
	s := productUnder(t, shop.Rules{Counter: shop.Typed}).Do(shop.Op{Verb: shop.Add}, "").Do(shop.GoTo(shop.Cart), "")
	line := s.State.Cart[0]
	for text, want := range map[string]int{"10": 10, "11": 1, "0": 1, "": 1, "x": 1} {
		after := s.Do(shop.RecountTo(line, 0), text)
		assert.Equal(t, want, after.State.Cart[0].Quantity, text)
		assert.Equal(t, &after.State.Cart[0], after.Last().Recounted, text)
	}
	assert.True(t, s.Do(shop.RecountTo(line, 2), "").Last().Refused)
	assert.True(t, s.Do(shop.Op{Verb: shop.Increase, Arg: shop.LineKey(line)}, "").Last().Refused)
}

func TestEachLineHasAMenuOfItsOwn(t *testing.T) {
	s := resultsUnder(t, shop.Rules{Counter: shop.Listed, Panels: []shop.Panel{{Name: "count", Kind: shop.Menu, On: shop.Cart, EachLine: true}}})
	for _, sku := range s.State.Shown.SKUs[:2] {
		s = s.Do(shop.Op{Verb: shop.QuickAdd, Arg: sku}, "")
	}
	first, second := s.State.Cart[0], s.State.Cart[1]
	s = s.Do(shop.GoTo(shop.Cart), "").Do(shop.Op{Verb: shop.Show, Arg: shop.LinePanel(second)}, "")
	assert.True(t, s.Do(shop.RecountTo(first, 7), "").Last().Refused)
	s = s.Do(shop.RecountTo(second, 7), "")
	assert.Equal(t, []int{1, 7}, []int{s.State.Cart[0].Quantity, s.State.Cart[1].Quantity})
	assert.Empty(t, s.State.View.Open)
}

// The verifier takes the last page for all, so no way of paging may skip one.
func TestNoPagingSkipsAPage(t *testing.T) {
	for paging, want := range map[shop.Paging][]string{"": {"3", "5"}, shop.Growing: {"5"}, shop.Linked: {"1", "2", "3", "5"}} {
		s := resultsUnder(t, shop.Rules{Paging: paging})
		for n := range 4 {
			s = s.Do(shop.Numbered(shop.TurnPage, n+1), "")
		}
		var pages []string
		for _, op := range s.Offered() {
			if op.Verb == shop.TurnPage {
				pages = append(pages, op.Arg)
			}
		}
		assert.Equal(t, want, pages, paging)
	}
}

func TestAGrowingListKeepsWhatItHad(t *testing.T) {
	s := resultsUnder(t, shop.Rules{Paging: shop.Growing, Carousel: true})
	before, after := s.State.Shown, s.Do(shop.Numbered(shop.TurnPage, 1), "").State.Shown
	require.Len(t, after.SKUs, 2*shop.PageSize)
	assert.Equal(t, before.SKUs, after.SKUs[:shop.PageSize])
	assert.NotEmpty(t, before.Sponsored)
	assert.Equal(t, before.Sponsored, after.Sponsored)
}

func TestBandsEncloseAnyBounds(t *testing.T) {
	s := resultsUnder(t, shop.Rules{PriceBands: true})
	shown, all := s.State.Shown, s.Catalog.Search(s.State.Page.Query).Products
	assert.True(t, s.Do(shop.Op{Verb: shop.FilterMax}, "40").Last().Refused)
	for _, product := range all {
		want, after := shown.Enclosing(catalog.Filter{MinPrice: product.Price, MaxPrice: product.Price}), s
		for verb, step := range map[shop.Verb]catalog.Cents{shop.FilterMin: want.MinPrice, shop.FilterMax: want.MaxPrice} {
			if step > 0 {
				after = after.Do(shop.Numbered(verb, int(step)), "")
			}
		}
		require.Equal(t, want, after.State.Page.Query.Filter)
		require.True(t, want.Admits(product))
		require.Less(t, after.State.Shown.Total, len(all)/2)
		require.True(t, slices.Equal(shown.PriceSteps, after.State.Shown.PriceSteps), "a filter does not move the bands")
	}
}
