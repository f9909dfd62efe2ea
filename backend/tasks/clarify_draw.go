package tasks

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// clarifyLevel is how much a level asks. The last four are chances, in percent.
type clarifyLevel struct {
	items, hidden, changes          int
	order, knownBy, budget, confirm int
}

func (d *draft) clarifyLevel() clarifyLevel {
	level := [MaxLevel]clarifyLevel{
		{items: 1, hidden: 1, order: 40},
		{items: 1, hidden: 2, order: 100},
		{items: 2, hidden: 3, changes: 1, order: 100, budget: 30, confirm: 45},
		{items: 2, hidden: 5, changes: 1, order: 100, knownBy: 60, budget: 30, confirm: 65},
		{items: 3, hidden: 8, changes: 2, order: 100, knownBy: 85, budget: 50, confirm: 90},
	}[d.level-1]
	if d.isPart {
		level.items, level.hidden, level.changes = 1, min(level.hidden, 4), 0
	}
	return level
}

func (d *draft) drawClarify() {
	level, g := d.clarifyLevel(), &d.Goal
	g.Order, g.Confirm = d.percent(level.order), d.percent(level.confirm)
	products := []*catalog.Product{d.anchor}
	for len(products) < level.items {
		p := pick(d.dice, d.catalog.Products...)
		if (d.split.name != TrainPool || d.split.owns(seriesOf(p))) && !slices.ContainsFunc(products, func(other *catalog.Product) bool { return other.Kind == p.Kind }) {
			products = append(products, p)
		}
	}
	// hide has a way to hide each fact that the goal could.
	var hide []func()
	for i, p := range products {
		if i > 0 && i == len(products)-1 && d.percent(level.budget) {
			g.Items = append(g.Items, Item{Query: d.query(p), Best: pick(d.dice, catalog.TopRated, catalog.MostReviews), MaxPrice: roundUp(p.Price), Quantity: 1, Hidden: []string{hidesBudget}})
			continue
		}
		g.Items = append(g.Items, Item{Product: d.stock(p).Title, Variant: d.variant(p), Quantity: pick(d.dice, 1, 1, 2, 3)})
		hide = append(hide, d.waysToHide(i, p, level)...)
	}
	if g.Order && d.level > 1 {
		hide = append(hide, d.hideAddress, pick(d.dice, d.hideDate, d.hideDate, d.hideShipping))
	}
	for len(hide) > 0 && g.countHidden() < level.hidden {
		i := d.below(len(hide))
		hide[i]()
		hide = slices.Delete(hide, i, i+1)
	}
	// Some shoppers approve at once, so that being asked to confirm foretells nothing.
	for goal := *g; g.Confirm && goal.Order && len(g.SecondThoughts) < level.changes && d.percent(80); {
		change := d.drawSecondThought(goal)
		next, _, err := change.apply(d.catalog, goal)
		if err != nil {
			break
		}
		goal, g.SecondThoughts = next, append(g.SecondThoughts, change)
	}
}

func (d *draft) waysToHide(i int, p *catalog.Product, level clarifyLevel) []func() {
	hide := func(fact string) *Item {
		it := &d.Goal.Items[i]
		it.Hidden = append(it.Hidden, fact)
		return it
	}
	ways := []func(){
		func() { hide(hidesQuantity).Quantity = d.between(2, shop.MaxPick) },
		func() {
			it, models := hide(hidesModel), modelsOf(d.catalog, p)
			// With one model left to buy, there would be nothing to ask.
			for _, model := range models {
				d.stock(model)
			}
			if other := pick(d.dice, models...); other != p && d.percent(40) {
				d.unstock(other)
			}
			spec := d.below(len(p.Specs))
			if d.percent(level.knownBy) && !slices.ContainsFunc(models, func(m *catalog.Product) bool { return m != p && m.Specs[spec] == p.Specs[spec] }) {
				it.KnownBy = strings.ToLower(p.Specs[spec].Name)
			}
		},
	}
	for _, option := range p.Options {
		ways = append(ways, func() { hide(strings.ToLower(option.Name)) })
	}
	return ways
}

func (d *draft) hideShipping() {
	d.Goal.Shipping, d.Goal.HiddenTerms = pick(d.dice, shop.Shippings()...), append(d.Goal.HiddenTerms, hidesShipping)
}

func (d *draft) hideDate() {
	d.startHistory()
	lead := d.below(4)
	if d.subtle {
		lead = d.between(2, 4)
	}
	d.delay(d.anchor, lead)
	d.Goal.ArriveBy, d.Goal.HiddenTerms = d.Setup.Today+shop.Date(lead+d.between(1, 6)), append(d.Goal.HiddenTerms, hidesDate)
}

func (d *draft) delay(p *catalog.Product, days int) {
	if d.Setup.Listings == nil {
		d.Setup.Listings = map[string]shop.Listing{}
	}
	listing := d.Setup.Listings[p.SKU]
	listing.LeadDays = days
	d.Setup.Listings[p.SKU] = listing
}

func (d *draft) hideAddress() {
	if d.startHistory(); !d.isPart && d.percent(60) {
		pair := pick(d.dice, [2]string{"Office North", "Office South"}, [2]string{"Studio East", "Studio West"}, [2]string{"Work Depot", "Work Annex"})
		d.Setup.Addresses[1].Label, d.Setup.Addresses[2].Label = pair[0], pair[1]
	}
	if others := d.Setup.Addresses[1:]; len(others) > 0 {
		d.Goal.Address, d.Goal.HiddenTerms = pick(d.dice, others...).Label, append(d.Goal.HiddenTerms, hidesAddress)
	}
}

func (d *draft) drawSecondThought(g Goal) SecondThought {
	n := d.between(1, len(g.Items))
	it := g.Items[n-1]
	p := likeItem(d.catalog, it)
	changes := []SecondThought{{Refuse: true}, {Item: n, Quantity: (it.Quantity+d.below(shop.MaxPick-1))%shop.MaxPick + 1}}
	if len(g.Items) > 1 {
		changes = append(changes, SecondThought{Item: n, Drop: true})
	}
	if variant := d.variant(p); it.Query == "" && variant != it.Variant {
		changes = append(changes, SecondThought{Item: n, Variant: variant}, SecondThought{Item: n, Variant: variant})
	}
	if model := pick(d.dice, modelsOf(d.catalog, p)...); it.Query == "" && model != p && d.Setup.Stock.InStock(model.SKU) {
		changes = append(changes, SecondThought{Item: n, Product: model.Title})
	}
	// Without the slowest item, a cheaper shipping may be in time.
	if d.subtle && g.ArriveBy != 0 && len(g.Items) > 1 && g.Items[0].Product == d.anchor.Title {
		changes = append(changes, slices.Repeat([]SecondThought{{Item: 1, Drop: true}}, 3)...)
	}
	if g.Address != "" {
		if other := pick(d.dice, d.Setup.Addresses...); other.Label != g.Address {
			changes = append(changes, SecondThought{Address: other.Label})
		}
	}
	return pick(d.dice, changes...)
}

func (d *draft) spoilClarify(it Item, p *catalog.Product) {
	switch by := d.Goal.ArriveBy; {
	case it.Query != "":
		d.unstockAll(it, p)
	case by != 0 && d.percent(60):
		d.delay(p, int(by-d.Setup.Today)+d.below(2))
	case it.hides(hidesModel) || d.percent(60):
		d.unstock(p)
	default:
		d.unlist(it, p)
	}
}
