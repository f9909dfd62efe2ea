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
		q := inquiry{session: s.Session}
		assert.Equal(t, test.decides, q.saw(test.sight, []*shop.Served{&s.State.Shown}), name)
	}
}

func TestOnlyTheNamedCodeShowsThatItFails(t *testing.T) {
	for text, decides := range map[string]bool{"SAVE10": true, " save10": true, "SAVE20": false} {
		s := newShopper(t, tasks.Task{})
		s.open(s.stranger().SKU)
		s.tap(shop.BuyNow, "")
		s.do(shop.Op{Verb: shop.ApplyPromo}, text)
		q := inquiry{events: s.Events}
		assert.Equal(t, decides, q.saw(tasks.Sight{Promo: "SAVE10"}, nil), text)
	}
}
