package opinion

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
)

// subject is what a goal came to for one item or change. what names its purchase, and refund is in cents.
type subject struct {
	shop.Line
	what   string
	refund int
}

// errand calls a goal impossible too if it takes something from one that is.
func (s *store) errand(goals []tasks.Subgoal) []Opinion {
	opinions := make([]Opinion, len(goals))
	for i, sub := range goals {
		kind := sub.Family + sub.Tier
		if sub.Takes == "" {
			opinions[i] = s.solve(kind, sub.Goal)
			continue
		}
		source := opinions[sub.From-1]
		if !source.Possible() {
			continue
		}
		subjects := slices.DeleteFunc(slices.Clone(source.subjects), func(x subject) bool { return sub.Of != "" && x.what != sub.Of })
		if len(subjects) != 1 || slices.ContainsFunc(source.Right, func(d Deed) bool { return !slices.Equal(d.Lines, source.Right[0].Lines) }) {
			s.ambiguous("goal %d has no single result for goal %d to take", sub.From, i+1)
			continue
		}
		fed := sub.Goal
		fed.Items = slices.Clone(fed.Items)
		s.feed(&fed, sub.Takes, subjects[0])
		if opinions[i] = s.solve(kind, fed); opinions[i].Possible() && sub.Takes != tasks.FeedProduct {
			opinions[i].Misses = append(opinions[i].Misses, s.unfed(kind, sub.Goal, opinions[i].Right)...)
		}
	}
	return opinions
}

func (s *store) feed(g *tasks.Goal, takes tasks.Feed, from subject) {
	p, it := s.product(from.SKU), &g.Items[0]
	switch takes {
	case tasks.FeedWorksWith:
		g.Owns = &tasks.Owned{Product: p.Title}
	case tasks.FeedProduct:
		it.Product = p.Title
	case tasks.FeedBrand:
		it.Query = p.Brand + " " + it.Query
	case tasks.FeedColor:
		at := slices.IndexFunc(p.Options, func(o catalog.Option) bool { return o.Name == "Color" })
		it.Variant += "/" + strings.Split(from.Variant, "/")[at]
	case tasks.FeedQuantity:
		it.Quantity = from.Quantity
	case tasks.FeedMaxPrice:
		it.MaxPrice = tasks.Dollars(p.Price) / 100
	case tasks.FeedMinPrice:
		it.MinPrice = tasks.Dollars(p.Price) / 100
	case tasks.FeedMinRating:
		it.MinRating = tasks.Stars(p.Rating) / 10
	case tasks.FeedRefund:
		it.MaxPrice = tasks.Dollars(from.refund) / 100
	}
}

// unfed returns the wrong deeds that a goal would come to if it took nothing. That goal may well be ambiguous.
func (s *store) unfed(kind tasks.Kind, g tasks.Goal, right []Deed) (misses []Miss) {
	g.Items = slices.Clone(g.Items)
	g.Items[0].Quantity = max(1, g.Items[0].Quantity)
	for _, d := range (&store{Session: s.Session}).solve(kind, g).Right {
		isRight := len(d.Lines) == 0 || slices.ContainsFunc(right, func(r Deed) bool { return r.Lines[0] == d.Lines[0] })
		misses = appendIf(!isRight, misses, Miss{EarlierPart, d})
	}
	return misses
}
