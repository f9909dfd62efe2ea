package screens

import (
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
)

// adSpacing is how many places apart advertisements are, the first being on top.
const adSpacing = 6

func (p *painter) resultsPage() body {
	b := body{list: inList()}
	if p.State.Shown.Total == 0 {
		b.list = p.emptyPage(searchIcon(), "No results", "Try other words or fewer filters.")
	} else {
		advertsAxis().of(p)(p, b.list)
		pagingAxis().of(p)(p, &b)
	}
	filtersAxis().of(p)(p, &b)
	return b
}

// advertsAxis lists the results, with their advertisements.
func advertsAxis() axis[func(*painter, *stack)] {
	return axis[func(*painter, *stack)]{"lists.adverts", []choice[func(*painter, *stack)]{
		{traits{name: "among"}, (*painter).addResults}, carouselBetween(), bannerAbove(),
	}}
}

func (p *painter) addResults(list *stack) {
	shown := p.State.Shown
	skus := slices.Clone(shown.SKUs)
	for i, ad := range shown.Sponsored {
		skus = slices.Insert(skus, min(i*adSpacing, len(skus)), ad)
	}
	p.addItems(list, skus, shown.Sponsored)
}

// pagingAxis ends a list of results with the way to more.
func pagingAxis() axis[func(*painter, *body)] {
	return axis[func(*painter, *body)]{"lists.paging", []choice[func(*painter, *body)]{
		turnedPages(), showMore(), endlessList(), numberedPages(),
	}}
}

func pagedBy(paging shop.Paging) func(*shop.Interface) {
	return func(ui *shop.Interface) { ui.Rules.Paging = paging }
}

// nextPage returns the zero Op on the last page.
func (p *painter) nextPage() shop.Op {
	if shown := p.State.Shown; shown.Number+1 < shown.Pages() {
		return shop.Numbered(shop.TurnPage, shown.Number+1)
	}
	return shop.Op{}
}

func (p *painter) resultCount() string {
	shown := p.State.Shown
	text := count(shown.Total, "result")
	if !shown.Exact && shown.Total > 0 {
		text = count(shown.Total, "similar item")
	}
	if shown.Pages() > 1 && p.Setup.UI.Rules.Paging != shop.Growing {
		text += fmt.Sprintf(", page %d of %d", shown.Number+1, shown.Pages())
	}
	return text
}
