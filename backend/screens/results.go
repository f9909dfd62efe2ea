package screens

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// adSpacing is how many places apart advertisements are, the first being on top.
const adSpacing = 6

func (p *painter) resultsPage() body {
	shown := p.State.Shown
	if shown.Total == 0 {
		return body{above: p.refinements(), list: p.emptyPage(searchIcon(), "No results", "Try other words or fewer filters.")}
	}
	skus := slices.Clone(shown.SKUs)
	for i, ad := range shown.Sponsored {
		skus = slices.Insert(skus, min(i*adSpacing, len(skus)), ad)
	}
	list := inList()
	p.addItems(list, skus, shown.Sponsored)
	var pager []wire.Node
	if shown.Number > 0 {
		pager = append(pager, p.outlined(p.button(IDPreviousPage, "Previous page", shop.Numbered(shop.TurnPage, shown.Number-1), 44)))
	}
	if shown.Number+1 < shown.Pages() {
		pager = append(pager, p.outlined(p.button(IDNextPage, "Next page", shop.Numbered(shop.TurnPage, shown.Number+1), 44)))
	}
	list.row(0, pager...)
	return body{above: p.refinements(), list: list}
}

func (p *painter) refinements() wire.Node {
	query := p.State.Page.Query
	filter := query.Filter
	sortBy := func(id, text, description string, sort catalog.Sort) wire.Node {
		return described("Sort by "+description, p.chip(id, text, shop.Op{Verb: shop.SortBy, Arg: string(sort)}, query.Sort == sort))
	}
	floor := func(id string, least catalog.Rating) wire.Node {
		chip := p.chip(id, "★ "+least.String()+"+", shop.Numbered(shop.FilterRating, int(least)), filter.MinRating == least)
		return wide(52, described("Rated "+least.String()+" and up", chip))
	}
	s := inPanel()
	s.row(6,
		sortBy(IDSortPriceLow, "Price: low", "price, low to high", catalog.PriceLow),
		sortBy(IDSortPriceHigh, "Price: high", "price, high to low", catalog.PriceHigh),
		sortBy(IDSortRating, "Top rated", "rating", catalog.TopRated),
		wide(90, sortBy(IDSortReviews, "Most reviews", "number of reviews", catalog.MostReviews)))
	s.row(0,
		wide(46, described("Prime only", p.chip(IDFilterPrime, LabelPrime, shop.Op{Verb: shop.FilterPrime}, filter.Prime))),
		floor(IDFilterRating4, 40), floor(IDFilterRating5, 45),
		p.bound(IDFilterMin, "Min", shop.FilterMin, filter.MinPrice), p.bound(IDFilterMax, "Max", shop.FilterMax, filter.MaxPrice))
	// Nine controls share two rows, which leaves no room for larger text.
	for i := range s.nodes {
		s.nodes[i].Size = min(s.nodes[i].Size, regular-1)
	}
	summary := []wire.Node{at(wire.Box{3: chipHeight}, p.text(IDResultCount, p.resultCount(), regular-1, p.faint))}
	if filter != (catalog.Filter{}) {
		summary = append(summary, wide(88, aligned(wire.End, p.link(IDClearFilters, "Clear filters", shop.Op{Verb: shop.ClearFilters}))))
	}
	s.row(0, summary...)
	return p.panel(s)
}

func (p *painter) bound(id, name string, verb shop.Verb, amount catalog.Cents) wire.Node {
	n := p.field(id, name+" $", shop.Op{Verb: verb}, chipHeight)
	n.Description, n.Pad = name+"imum price in dollars", 6
	if amount > 0 {
		n.Hint = name + " " + strings.TrimSuffix(amount.String(), ".00")
		n.Fill, n.Border = p.tint, p.accent
	}
	if len(n.Hint) > len("Max $1,000") {
		n.Pad, n.Size = 3, small
	}
	return n
}

func (p *painter) resultCount() string {
	shown := p.State.Shown
	text := count(shown.Total, "result")
	if !shown.Exact && shown.Total > 0 {
		text = count(shown.Total, "similar item")
	}
	if shown.Pages() > 1 {
		text += fmt.Sprintf(", page %d of %d", shown.Number+1, shown.Pages())
	}
	return text
}
