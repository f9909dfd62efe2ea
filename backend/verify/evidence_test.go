package verify

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// There are twelve pages of kettles, so that one page of them decides little.
func TestWhatResultsDecide(t *testing.T) {
	type filter = catalog.Filter
	c, _ := catalog.Load(catalog.Main)
	top := func(order catalog.Sort) []string {
		return []string{c.Search(catalog.Query{Text: "kettle", Sort: order}).Products[0].SKU}
	}
	noneFits := func(it tasks.Item) tasks.Sight { it.Query = "kettle"; return tasks.Sight{Survey: &it} }
	wins := func(it tasks.Item, in catalog.Sort) tasks.Sight {
		it.Query = "kettle"
		return tasks.Sight{Survey: &it, SKUs: top(in)}
	}
	for name, test := range map[string]struct {
		sight   tasks.Sight
		filter  filter
		sort    catalog.Sort
		decides bool
	}{
		"a first page":                          {noneFits(tasks.Item{MaxPrice: 2}), filter{}, "", false},
		"the same band":                         {noneFits(tasks.Item{MaxPrice: 2}), filter{MaxPrice: 200}, "", true},
		"a wider band":                          {noneFits(tasks.Item{MaxPrice: 2, Prime: true}), filter{MaxPrice: 300}, "", true},
		"a lower ceiling":                       {noneFits(tasks.Item{MaxPrice: 2}), filter{MaxPrice: 100}, "", false},
		"a ceiling that was not asked for":      {noneFits(tasks.Item{Prime: true}), filter{MaxPrice: 100}, "", false},
		"a higher floor":                        {noneFits(tasks.Item{MinPrice: 900}), filter{MinPrice: 95000}, "", false},
		"Prime that was not asked for":          {noneFits(tasks.Item{MaxPrice: 2}), filter{MaxPrice: 200, Prime: true}, "", false},
		"a rating that was not asked for":       {noneFits(tasks.Item{MaxPrice: 2}), filter{MaxPrice: 200, MinRating: 40}, "", false},
		"sorted past the ceiling":               {noneFits(tasks.Item{MaxPrice: 2}), filter{}, catalog.PriceLow, true},
		"sorted short of the ceiling":           {noneFits(tasks.Item{MaxPrice: 900}), filter{}, catalog.PriceLow, false},
		"sorted with no ceiling":                {noneFits(tasks.Item{Prime: true}), filter{}, catalog.PriceLow, false},
		"sorted the wrong way":                  {noneFits(tasks.Item{MaxPrice: 2}), filter{}, catalog.PriceHigh, false},
		"sorted past the floor":                 {noneFits(tasks.Item{MinPrice: 900}), filter{}, catalog.PriceHigh, true},
		"sorted past the rating":                {noneFits(tasks.Item{MinRating: 5}), filter{}, catalog.TopRated, true},
		"sorted short of the rating":            {noneFits(tasks.Item{MinRating: 3}), filter{}, catalog.TopRated, false},
		"the winner, sorted":                    {wins(tasks.Item{Best: catalog.PriceLow}, catalog.PriceLow), filter{}, catalog.PriceLow, true},
		"the winner, sorted by a band":          {wins(tasks.Item{Best: catalog.PriceLow, MinRating: 5}, catalog.TopRated), filter{}, catalog.TopRated, true},
		"the winner, by chance":                 {wins(tasks.Item{Best: catalog.PriceLow}, ""), filter{}, "", false},
		"the winner, by chance among the best":  {wins(tasks.Item{Best: catalog.PriceLow}, catalog.TopRated), filter{}, catalog.TopRated, false},
		"the winner, by chance among the cheap": {wins(tasks.Item{Best: catalog.TopRated}, catalog.PriceLow), filter{}, catalog.PriceLow, false},
		"the most reviewed, unsorted":           {wins(tasks.Item{Best: catalog.MostReviews}, ""), filter{}, "", true},
		"sorted, without the winner":            {wins(tasks.Item{Best: catalog.PriceLow}, catalog.PriceLow), filter{}, catalog.PriceHigh, false},
	} {
		s := newShopper(t, tasks.Task{})
		s.search("kettles")
		s.State.Page.Query.Filter, s.State.Page.Query.Sort = test.filter, test.sort
		s.tap(shop.Go, string(shop.Cart))
		s.forget()
		s.tap(shop.Back, "")
		s.Events = []shop.Event{{Served: s.State.Shown}}
		assert.Equal(t, test.decides, test.sight.Served(s.Session), name)
	}
}

func TestOnlyTheNamedCodeShowsThatItFails(t *testing.T) {
	for text, decides := range map[string]bool{"SAVE10": true, " save10": true, "SAVE20": false} {
		s := newShopper(t, tasks.Task{})
		s.open(s.stranger().SKU)
		s.tap(shop.BuyNow, "")
		s.do(shop.Op{Verb: shop.ApplyPromo}, text)
		assert.Equal(t, decides, tasks.Sight{Promo: "SAVE10"}.Served(s.Session), text)
	}
}

func TestOtherListsDecideNothing(t *testing.T) {
	s := newShopper(t, tasks.Task{})
	decides := func(sight tasks.Sight) bool { return sight.Served(s.Session) }
	assert.True(t, decides(tasks.Sight{SKUs: s.State.Shown.SKUs}), "the first screen has no event, but was served")

	cheap := tasks.Sight{Survey: &tasks.Item{Query: "kettle", MaxPrice: 2}}
	s.search("kettle")
	s.search("Pelvane Nova kettle")
	assert.False(t, decides(cheap), "the end of one list is not the end of another")
	s.search("kettle")
	s.tap(shop.SortBy, string(catalog.PriceLow))
	s.forget()
	s.tap(shop.TurnPage, "1")
	assert.False(t, decides(cheap), "a later page does not show the cheapest")

	unlisted := tasks.Sight{Survey: &tasks.Item{Query: "Pelvane 12345 kettle"}}
	s.search("kettle 12345")
	assert.True(t, decides(unlisted), "only similar items were found")

	line := s.stranger()
	s.open(line.SKU)
	s.forget()
	s.tap(shop.BuyNow, "")
	assert.False(t, decides(tasks.Sight{SKUs: []string{line.SKU}}), "a checkout shows no offer")
}

func TestThePathIsInOrderAndOfTheRightProduct(t *testing.T) {
	var task tasks.Task
	task.Spec.Goal = tasks.Goal{TypeSearch: true, OpenPage: true}
	lapse := func(s *shopper, sku string) string {
		return task.Spec.Goal.PathTo(shop.Line{SKU: sku, Variant: s.Catalog.Product(sku).DefaultVariant()}, s.Events).Lapse(task.Spec.Kind)
	}

	s := newShopper(t, task)
	featured := s.Catalog.Product(s.State.Shown.SKUs[0])
	s.search("qzx")
	s.tap(shop.Go, string(shop.Home))
	s.tap(shop.Open, featured.SKU)
	s.tap(shop.Add, "")
	assert.Equal(t, "no typed search that showed the product", lapse(s, featured.SKU))
	s.search(featured.Title)
	s.tap(shop.QuickAdd, featured.SKU)
	assert.Equal(t, "no visit to the product's page", lapse(s, featured.SKU))
	s.tap(shop.Open, featured.SKU)
	s.add(s.stranger())
	assert.Equal(t, "the product added before those steps", lapse(s, featured.SKU))

	// An advertisement among the results of a typed search was found by that search.
	for _, kind := range s.Catalog.Kinds {
		s = newShopper(t, task)
		if s.search(kind.Name); len(s.State.Shown.Sponsored) > 0 {
			break
		}
	}
	ad := s.State.Shown.Sponsored[0]
	s.tap(shop.Open, ad)
	s.tap(shop.Add, "")
	assert.Empty(t, lapse(s, ad))
}
