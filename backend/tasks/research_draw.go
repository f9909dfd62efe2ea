package tasks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// flaw is a condition that the setup decides, and that one near miss fails.
type flaw int

const (
	noFlaw flaw = iota
	wrongFit
	unconfirmed
	reported
)

// researchPlan is what a level asks for. Each spec and each flaw has its own near miss.
type researchPlan struct {
	specs int
	flaws []flaw
	// reviews is how many each product has.
	reviews int
	// clues describe the shopper's own product among so many orders. With no orders, it is named.
	clues, orders int
}

func (d *draft) researchPlan() researchPlan {
	either := pick(d.dice, unconfirmed, reported)
	return pick(d.dice, [MaxLevel][]researchPlan{
		{{0, []flaw{wrongFit, either}, 4, 0, 0}, {1, []flaw{either}, 4, 0, 0}},
		{{1, []flaw{wrongFit, either}, 6, 0, 0}, {1, []flaw{unconfirmed, reported}, 6, 0, 0}},
		{{1, []flaw{wrongFit, unconfirmed, reported}, 8, 0, 4}, {2, []flaw{wrongFit, reported}, 8, 0, 4}, {1, []flaw{wrongFit, unconfirmed, reported}, 8, 0, 0}},
		{{2, []flaw{wrongFit, unconfirmed, reported}, 8, 1, 8}, {2, []flaw{wrongFit, unconfirmed, reported, reported}, 8, 1, 8}},
		{{3, []flaw{wrongFit, unconfirmed, reported, reported}, 10, 2, 12}, {2, []flaw{wrongFit, unconfirmed, reported, reported, reported}, 10, 2, 12}},
	}[d.level-1]...)
}

func (d *draft) drawResearch() {
	plan, g := d.researchPlan(), &d.Goal
	asksFit := slices.Contains(plan.flaws, wrongFit)
	offers := d.drawShortlist(1+plan.specs+len(plan.flaws), func(p *catalog.Product) bool { return !asksFit || len(d.hostKinds(p.Kind)) > 0 })
	passing := d.drawSpecs(offers, plan.specs)
	if passing == nil || d.host != nil && (!asksFit || !slices.Contains(d.hostKinds(d.anchor.Kind), d.host.Kind)) {
		d.abandon()
		return
	}
	g.Items[0].Quantity, g.Order = pick(d.dice, 1, 1, 1, 2), d.percent(10*d.level-10)
	d.Setup.Reviews = cmp.Or(d.Setup.Reviews, plan.reviews)
	if slices.Contains(plan.flaws, unconfirmed) {
		g.Claim = pick(d.dice, shop.ClaimsOf(d.anchor.Kind)...)
	}
	if slices.Contains(plan.flaws, reported) {
		g.NoDefect = pick(d.dice, shop.DefectsOf(d.anchor.Kind)...)
	}
	var host *catalog.Product
	if asksFit {
		host = d.drawOwned(plan)
	}
	for _, p := range offers {
		own := noFlaw
		if i := slices.Index(passing, p); i > 0 {
			own = plan.flaws[i-1]
		}
		d.describe(p, host, own)
	}
}

func (d *draft) hostKinds(accessory *catalog.Kind) (kinds []*catalog.Kind) {
	names := shop.HostKinds(accessory.Name)
	for _, kind := range d.catalog.Kinds {
		if slices.Contains(names, kind.Name) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// drawSpecs sets n bounds that each rule out one product of their own, and returns
// the products that are left, or nil if there are no such bounds.
func (d *draft) drawSpecs(offers []*catalog.Product, n int) []*catalog.Product {
	passing := slices.Clone(offers)
	for _, i := range shuffledBy(d.dice, 0, 1, 2) {
		if len(d.Goal.Specs) == n {
			break
		}
		spec, sign := d.anchor.Specs[i], 1
		if d.wantsLess(spec) {
			sign = -1
		}
		ranked := slices.SortedStableFunc(slices.Values(offers), func(a, b *catalog.Product) int { return sign * (a.Specs[i].Value - b.Specs[i].Value) })
		worst, next := ranked[0].Specs[i].Value, ranked[1].Specs[i].Value
		if worst == next || !slices.Contains(passing, ranked[0]) {
			continue
		}
		bound := SpecBound{Name: strings.ToLower(spec.Name), Min: roundBetween(worst, next)}
		if sign < 0 {
			bound.Min, bound.Max = 0, bound.Min
		}
		d.Goal.Specs = append(d.Goal.Specs, bound)
		passing = slices.DeleteFunc(passing, func(p *catalog.Product) bool { return p == ranked[0] })
	}
	if len(d.Goal.Specs) < n {
		return nil
	}
	return passing
}

// wantsLess draws the side that a shopper would bound. A size may be too large or too small.
func (d *draft) wantsLess(spec catalog.Spec) bool {
	isSize := spec.Unit == "cm" || spec.Unit == "inches" || spec.Unit == "mm" && spec.Name != "Water resistance"
	return spec.Unit == "g" || spec.Unit == "oz" || spec.Unit == "dB" || isSize && d.percent(50)
}

// roundBetween returns the roundest number from the value that passes to just short of the one that fails.
func roundBetween(fails, passes int) int {
	for _, step := range []int{1000, 500, 100, 50, 10, 5} {
		if down := passes / step * step; fails < down && down <= passes {
			return down
		}
		if up := (passes + step - 1) / step * step; passes <= up && up < fails {
			return up
		}
	}
	return passes
}

func (d *draft) drawOwned(plan researchPlan) *catalog.Product {
	host := cmp.Or(d.host, pick(d.dice, pick(d.dice, d.hostKinds(d.anchor.Kind)...).Products...))
	d.Setup.Accessories = append(d.Setup.Accessories, shop.Accessory{Kind: d.anchor.Kind.Name, For: host.SKU})
	d.Goal.Owns = &Owned{Product: host.Title}
	if plan.orders > 0 && d.host == nil {
		d.startHistory()
		products := []*catalog.Product{host, d.anchor}
		bought, _ := d.plant(host, products, d.between(20, oldestAge-50), plan.clues, byMonth, byCompanion, byRank, byColor)
		d.Goal.Owns = &Owned{Bought: &bought}
		d.padHistory(plan.orders, oldestAge, products)
	}
	return host
}

// describe writes a match's listing, so that it meets every condition of the setup but its flaw.
func (d *draft) describe(p, host *catalog.Product, own flaw) {
	d.editListing(p, func(l *shop.Listing) {
		if host != nil {
			l.Fits = d.drawFits(p, host, own != wrongFit)
		}
		if d.Goal.Claim != "" {
			l.Questions = d.drawQuestions(own != unconfirmed)
		}
		if d.Goal.NoDefect != "" {
			l.Reviews = d.drawReviews(own == reported)
		}
	})
}

// drawFits draws three models. From level 2, a list without the host has another model of its
// series: one that the shopper has ordered too, if there is any.
func (d *draft) drawFits(p, host *catalog.Product, fits bool) []string {
	lookalikes := shuffledBy(d.dice, siblings(d.catalog, host)...)
	lookalike := cmp.Or(first(lookalikes, d.wasOrdered), lookalikes[0])
	models := slices.DeleteFunc(d.Setup.OtherModels(p, host, 4), func(sku string) bool { return sku == lookalike.SKU })[:3]
	if fits {
		models[0] = host.SKU
	} else if d.level > 1 {
		models[0] = lookalike.SKU
	}
	return shuffledBy(d.dice, models...)
}

func (d *draft) wasOrdered(p *catalog.Product) bool {
	return slices.ContainsFunc(d.Setup.Orders, func(order shop.PastOrder) bool {
		return slices.ContainsFunc(order.Lines, func(line shop.Line) bool { return line.SKU == p.SKU })
	})
}

// drawQuestions denies a claim that is not confirmed or, from level 3, may never raise it.
// From level 2, the answer on another claim may say the opposite.
func (d *draft) drawQuestions(confirms bool) (questions []shop.Question) {
	if confirms || d.level < 3 || d.percent(70) {
		questions = append(questions, shop.Question{Claim: d.Goal.Claim, Yes: confirms})
	}
	if d.level > 1 && d.percent(70) {
		questions = append(questions, shop.Question{Claim: otherThan(d.dice, d.Goal.Claim, shop.ClaimsOf(d.anchor.Kind)), Yes: d.percent(50)})
	}
	return questions
}

// drawReviews puts a report further back as the level rises, among reviews that
// deny the defect and, from level 3, one that reports another.
func (d *draft) drawReviews(reports bool) (reviews []shop.Review) {
	total, defect := d.Setup.Reviews, d.Goal.NoDefect
	// The place of the report is kept free on every product, so that nothing else tells which has it.
	report := d.between(min(total, [MaxLevel]int{1, 2, 3, 5, 5}[d.level-1]), total)
	if reports {
		reviews = append(reviews, shop.Review{At: report, Reports: defect, Roundabout: d.subtle && d.percent(70)})
	}
	var free []int
	for at := 1; at <= total; at++ {
		if at != report {
			free = append(free, at)
		}
	}
	others := [MaxLevel]int{0, 1, 2, 3, 4}[d.level-1]
	for i, at := range shuffledBy(d.dice, free...)[:min(others, len(free))] {
		if i == 1 {
			reviews = append(reviews, shop.Review{At: at, Reports: otherThan(d.dice, defect, shop.DefectsOf(d.anchor.Kind)), Roundabout: d.subtle && d.percent(70)})
		} else {
			reviews = append(reviews, shop.Review{At: at, Denies: defect, Roundabout: d.subtle && i == 0})
		}
	}
	return reviews
}

// spoilResearch makes the winner one more near miss, or sells it out.
func (d *draft) spoilResearch(_ Item, winner *catalog.Product) {
	var flaws []flaw
	host, _ := (&solver{d.catalog, d.Spec}).findOwned() // The draft has been solved.
	for own, asked := range []bool{wrongFit: host != nil, unconfirmed: d.Goal.Claim != "", reported: d.Goal.NoDefect != ""} {
		if asked {
			flaws = append(flaws, flaw(own))
		}
	}
	if d.percent(10) {
		d.unstock(winner)
	} else {
		d.describe(winner, host, pick(d.dice, flaws...))
	}
}
