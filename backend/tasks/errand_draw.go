package tasks

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
)

// role is what a goal is in a generated errand.
type role int

const (
	// simple and deep begin a chain: with a short kind, or with one that has levels or orders.
	simple role = iota
	deep
	// fed takes something from the goal before it.
	fed
	// loose has nothing to do with the others.
	loose
)

// partAttempts is how often a goal is drawn before the errand is begun again.
const partAttempts = 40

func (d *draft) errandRoles() []role {
	return pick(d.dice, [MaxLevel][][]role{
		{{simple, fed}},
		{{deep, fed}},
		{{deep, fed, fed}, {deep, fed, loose}},
		{{deep, fed, deep, fed}, {deep, fed, fed, loose}, {deep, fed, simple, fed}},
		{{deep, fed, deep, fed, fed}, {deep, fed, fed, deep, fed}, {deep, fed, deep, fed, loose}},
	}[d.level-1]...)
}

func (d *draft) drawErrand() {
	roles := d.errandRoles()
	for i, r := range roles {
		if !d.drawSubgoal(r, i+1 < len(roles) && roles[i+1] == fed) {
			d.abandon()
			return
		}
	}
}

// drawSubgoal adds a goal, and what it needs of the start state. With feedsNext, it must lead to a result.
func (d *draft) drawSubgoal(r role, feedsNext bool) bool {
	var kind Kind
	var feed Feed
	var around []*catalog.Product
	var last *draft
	if r == fed {
		last = d.parts[len(d.parts)-1]
	}
	for attempt := range partAttempts {
		// Each choice gets several attempts, so that those which are hard to draw are not lost.
		if attempt%10 == 0 && r == fed {
			kind, feed, around = d.chooseFeed(last, feedsNext)
		} else if attempt%10 == 0 {
			kind = d.chooseKind(r)
		}
		if kind == "" {
			return false
		}
		part, sub := d.newPart(kind), Subgoal{}
		sub.setKind(kind)
		var err error
		if r == fed {
			sub.Takes, sub.From, sub.Of = feed, len(d.parts), last.feedsBy()
			sub.Goal, err = part.drawFed(feed, last.result(d.catalog, sub.Of), pick(d.dice, around...))
		} else {
			part.begin(func(subject string, _ Item) bool { return part.split.owns(subject) })
			err = part.drawGoal()
			sub.Goal = part.Goal
		}
		if err == nil && d.accept(part, sub, feedsNext) {
			return true
		}
	}
	return false
}

func (d *draft) newPart(kind Kind) *draft {
	part := &draft{dice: d.dice, catalog: d.catalog, split: d.split, isPart: true, fallsBack: d.fallsBack, Spec: Spec{Kind: kind, Setup: clone(d.Setup)}}
	if len(d.parts) > 0 && d.split.name != TrainPool {
		part.split.from, part.split.to = 0, 10 // Only the first goal's subject decides the split.
	}
	if kind.HasLevels() {
		part.level = max(1, d.level-1-min(1, len(d.parts)))
		part.subtle = d.level == MaxLevel
	}
	if len(d.parts) == 0 && kind.def().emptyCart {
		part.Setup.Cart = nil
	}
	return part
}

// accept takes the part into the errand, if it goes with the others.
func (d *draft) accept(part *draft, sub Subgoal, feedsNext bool) bool {
	solved := Solved{Kind: part.Kind, Goal: part.Goal, Solution: part.Solution}
	if part.checkApart(d.catalog, solved, d.Solution.Parts) != nil || feedsNext && len(part.hiddenFeeds()) == 0 ||
		len(part.Setup.Cart) > 0 && slices.ContainsFunc(d.parts, func(other *draft) bool {
			return other.resolved().takesWholeCart() && len(part.Setup.Cart) > len(other.Solution.Drop)
		}) {
		return false
	}
	// A goal that only asks may share a kind by the rules, but another's packs or stock could blur its answer.
	if sub.Takes != FeedProduct && slices.ContainsFunc(d.parts, func(other *draft) bool { return other.anchor.Kind == part.anchor.Kind }) {
		return false
	}
	d.Setup, d.parts = part.Setup, append(d.parts, part)
	d.Goal.Goals, d.Solution.Parts = append(d.Goal.Goals, sub), append(d.Solution.Parts, solved)
	return true
}

// mayUse keeps an errand to one goal of each kind, and to one answer.
func (d *draft) mayUse(kind Kind) bool {
	return !slices.ContainsFunc(d.Goal.Goals, func(g Subgoal) bool { return g.Kind() == kind || g.Answers() && Subgoal{Family: kind}.Answers() })
}

// chooseKind returns "" if every kind that suits the role has been used.
func (d *draft) chooseKind(r role) Kind {
	kinds := []Kind{CheapestQty, CompareSwap, Superlative}
	switch {
	case r == deep:
		kinds = append(slices.Repeat(withLevels(Kinds()), 2), Checkout, ExactOrder)
	case r == loose:
		kinds = []Kind{Checkout, SearchAdd, BudgetFallback, QtyAdjust, Compare, ExactCart, CheapCart}
	case d.level > 1:
		kinds = append(kinds, Checkout, BudgetFallback)
	}
	if kinds = slices.DeleteFunc(kinds, func(kind Kind) bool { return kind == Errand || !d.mayUse(kind) }); len(kinds) == 0 {
		return ""
	}
	return pick(d.dice, kinds...)
}

// feedsBy returns the Of for a goal that takes something from this one.
func (d *draft) feedsBy() string {
	purchases := d.Goal.purchases()
	if len(purchases) < 2 {
		return ""
	}
	return purchases[max(0, slices.IndexFunc(d.Goal.Changes, func(c Change) bool { return !c.Optional }))].What
}

// hiddenFeeds lists what the solved draft's result gives that its own goal does not say.
func (d *draft) hiddenFeeds() []Feed {
	r := d.result(d.catalog, d.feedsBy())
	var said Item
	if len(d.Goal.Items) > 0 {
		said = d.Goal.told().Items[0]
	}
	saysColor := said.Variant != "" || slices.ContainsFunc(d.Goal.purchases(), func(b *Purchase) bool { return b.Color == r.color })
	return slices.DeleteFunc(feeds(), func(f Feed) bool {
		return !f.def().gives(r) || f == FeedProduct && said.Product != "" || f == FeedColor && saysColor ||
			f == FeedQuantity && said.Quantity > 0 || f == FeedBrand && (said.hides(hidesModel) || HasWords(said.Product+" "+said.Query, r.product.Brand))
	})
}

// chooseFeed returns a way to feed a goal from the last one, with the products to draw it around, or no kind.
func (d *draft) chooseFeed(last *draft, feedsNext bool) (Kind, Feed, []*catalog.Product) {
	source := last.result(d.catalog, last.feedsBy())
	var taken []*catalog.Kind
	for _, part := range d.parts {
		taken = append(taken, part.resolved().productKinds(d.catalog)...)
	}
	for options := last.hiddenFeeds(); len(options) > 0; {
		i := d.below(len(options))
		if options[i] == FeedMinPrice {
			i = d.below(len(options)) // It nearly always succeeds, and would crowd out the others.
		}
		if fit := slices.Index(options, FeedWorksWith); fit >= 0 && d.level > 2 && d.percent(60) {
			i = fit // Few products have accessories, and it would hardly ever be seen.
		}
		feed, def := options[i], options[i].def()
		options = slices.Delete(options, i, i+1)
		kinds := slices.DeleteFunc(def.kinds, func(kind Kind) bool {
			// A product that has been added or ordered can only be asked about, and that ends the chain.
			return !d.mayUse(kind) || kind.HasLevels() && d.level < 3 || feed == FeedProduct && (!last.Kind.Asks() && !kind.Asks() || feedsNext && kind.Asks())
		})
		var around []*catalog.Product
		for _, kind := range shuffledBy(d.dice, slices.Clone(d.catalog.Kinds)...) {
			// A few kinds give choice enough, and the catalog may be large.
			if len(kinds) > 0 && len(around) < 200 && (feed == FeedProduct || !slices.Contains(taken, kind)) {
				around = append(around, slices.DeleteFunc(slices.Clone(kind.Products), func(p *catalog.Product) bool { return !def.suits(p, source) })...)
			}
		}
		if len(around) > 0 {
			return pick(d.dice, kinds...), feed, around
		}
	}
	return "", "", nil
}

// drawFed draws and solves a goal that takes something from a result. It returns the goal with that left out.
func (d *draft) drawFed(feed Feed, source result, anchor *catalog.Product) (Goal, error) {
	def := feed.def()
	if d.anchor = anchor; feed == FeedWorksWith {
		return d.drawAccessory(source.product)
	}
	said := d.Kind.def().firstItem(d, anchor)
	if feed == FeedBrand {
		said.Query = queryFor(anchor, false, d.percent(50))
	}
	if said.Product != "" && feed != FeedProduct {
		said.Variant = d.variant(anchor)
	}
	def.leaveOut(&said)
	it := said
	def.fill(&it, source)
	d.Goal.Items = []Item{it}
	if err := d.drawAroundFed(); err != nil {
		return Goal{}, err
	}
	unfed := d.Spec
	unfed.Goal.Items = []Item{said}
	if def.describes {
		// What is taken must decide the product.
		without, err := solveGoal(d.catalog, unfed)
		if err != nil || without.Impossible != "" || d.Admits(0, d.catalog.Product(without.Targets[0].SKU)) {
			return Goal{}, errUnsuitable
		}
	}
	return unfed.Goal, nil
}

// drawAccessory draws a search for what works with a product, and returns its goal less that product.
func (d *draft) drawAccessory(host *catalog.Product) (Goal, error) {
	d.host = host
	err := d.drawGoal()
	said := d.Goal
	said.Owns = nil
	return said, err
}

// drawAroundFed leaves a named item as it is, where its kind would add to it or name it again.
func (d *draft) drawAroundFed() error {
	switch d.Kind {
	case Checkout:
		d.Goal.Confirm = d.percent(30)
		d.setTerms(d.percent(50), false)
	case ExactCart:
	default:
		return d.drawGoal()
	}
	d.stock(d.anchor)
	return d.solveDrawn()
}

// spoilErrand puts an obstacle in the way of one part, as its own kind would.
func (d *draft) spoilErrand(Item, *catalog.Product) {
	for range partAttempts / 4 {
		i := d.below(len(d.parts))
		part := *d.parts[i]
		part.Spec = d.with(d.Solution.Parts[i])
		part.Setup = clone(d.Setup)
		part.spoil()
		twin := d.Spec
		twin.Setup = part.Setup
		if solution, err := solve(d.catalog, twin); err == nil && solution.Impossible != "" {
			d.Setup = part.Setup
			return
		}
	}
}
