package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
)

// The tests of this file cover VU-RESEARCH and VU-BEST-DEAL.

func sampleOf(t *testing.T, kind tasks.Kind, wanted func(tasks.Spec) bool) []tasks.Task {
	drawn, err := drawLevels()
	require.NoError(t, err)
	return where(drawn[kind], func(task tasks.Task) bool { return wanted(task.Spec) })
}

// reader works the screens without knowing the solution, and its session counts the turns.
type reader struct {
	*shopper
	at expert.Position
}

func newReader(t *testing.T, task tasks.Task) *reader {
	s := newShopper(t, task)
	return &reader{s, expert.Position{Session: s.Session}}
}

// carryOut follows a plan up to its last word, which it returns.
func (r *reader) carryOut(plan expert.Plan) expert.Step {
	for range 500 {
		step, err := r.at.Next(plan)
		require.NoError(r.t, err, r.task.ID)
		if step.Ends() {
			r.Session = r.at.Session
			return step
		}
		r.at, err = r.at.After(step)
		require.NoError(r.t, err, r.task.ID)
	}
	require.FailNow(r.t, "the plan does not end", r.task.ID)
	return expert.Step{}
}

// reach meets each aim in turn. One that adds, tries a code or orders is met by doing so once.
func (r *reader) reach(aims ...expert.Aim) {
	for _, aim := range aims {
		from := len(r.at.Session.Events)
		r.carryOut(func(s shop.Session) []expert.Aim {
			if slices.ContainsFunc(s.Events[from:], func(e shop.Event) bool {
				return e.Added != nil || e.Order != nil || e.Op.Verb == shop.ApplyPromo
			}) {
				return []expert.Aim{expert.Claim{}}
			}
			return []expert.Aim{aim, expert.Claim{}}
		})
	}
}

func (r *reader) find(p *catalog.Product) expert.Find {
	find := expert.Find{Query: catalog.Query{Text: r.task.Spec.Goal.Items[0].Query}}
	if p != nil {
		find.SKU = p.SKU
	}
	return find
}

func (r *reader) offers() []*catalog.Product {
	return where(r.Catalog.Search(r.find(nil).Query).Products, func(p *catalog.Product) bool { return r.Setup.Stock.InStock(p.SKU) })
}

// history opens every page of the history, and every order that has a product of the kind that is meant.
func (r *reader) history() (aims []expert.Aim) {
	owned := r.task.Spec.Goal.Owns
	if owned == nil || owned.Bought == nil {
		return nil
	}
	for i, order := range slices.Backward(r.Setup.Orders) {
		aims = append(aims, expert.ReadOrders{Page: r.PageOfOrder(shop.OrderID(i))})
		if tasks.HasWords(r.Catalog.Product(order.Lines[0].SKU).Title, owned.Bought.What) {
			aims = append(aims, expert.ReadOrder{ID: shop.OrderID(i)})
		}
	}
	return aims
}

// pages reads all that bears on any condition, even once the product has failed one.
func (r *reader) pages(p *catalog.Product) (aims []expert.Aim) {
	g, find := r.task.Spec.Goal, r.find(p)
	if len(g.Specs) > 0 {
		aims = append(aims, expert.ReadProduct{Find: find, Part: shop.Specs})
	}
	aims = append(aims, expert.ReadDetails{Find: find})
	if g.Claim != "" {
		aims = append(aims, expert.ReadQuestions{Find: find})
	}
	for page := 0; g.NoDefect != "" && page < r.Setup.ReviewPages(); page++ {
		aims = append(aims, expert.ReadReviews{Find: find, Page: page})
	}
	return aims
}

func (r *reader) tryCodes(p *catalog.Product, wanted func(shop.Promo) bool) {
	r.reach(expert.BuyNow{Find: r.find(p), Units: 1})
	for _, promo := range where(r.Setup.Promos, wanted) {
		r.reach(expert.ApplyListed{Code: promo.Code})
	}
}

func anyCode(shop.Promo) bool { return true }

// With -v this prints the largest share of the limit that was used.
func TestAnAgentThatReadsEverythingStaysWithinTheLimit(t *testing.T) {
	for _, kind := range []tasks.Kind{tasks.Research, tasks.BestDeal} {
		var most [tasks.MaxLevel]int
		sample := sampleOf(t, kind, always)
		for i, task := range sample[:len(sample)*3/10] {
			task.Split = tasks.EvalOOD // which admits unseen interfaces
			task, err := task.Open(api.Variation{UI: []string{api.Classic, api.Varied, api.Unseen}[i%3], Hazards: "none"})
			require.NoError(t, err)
			r := newReader(t, task)
			r.reach(append(r.history(), expert.ReadResults{Find: r.find(nil)})...)
			for _, p := range r.offers() {
				r.reach(r.pages(p)...)
			}
			if kind == tasks.BestDeal {
				r.tryCodes(r.offers()[0], anyCode)
			}
			for _, need := range task.Spec.Solution.Needs {
				require.True(t, need.Met(r.Session), "%s: %s", task.ID, need.Name)
			}
			last := r.carryOut(task.Spec.Aims)
			assert.LessOrEqual(t, r.Turns(), task.MaxTurns, "%s in %s", task.ID, task.Shop.Name)
			most[task.Level-1] = max(most[task.Level-1], 100*r.Turns()/task.MaxTurns)
			r.replay(last)
			r.mustPass()
		}
		t.Logf("%s: at most %d%% of the limit, by level", kind, most)
	}
}

// take adds or orders a product as the goal says, and finishes.
func (r *reader) take(p *catalog.Product) hybrid.Status {
	g := r.task.Spec.Goal
	if g.Order {
		r.reach(expert.BuyNow{Find: r.find(p), Units: g.Items[0].Quantity}, expert.PlaceOrder{})
	} else {
		r.reach(expert.Add{Find: r.find(p), Units: g.Items[0].Quantity})
	}
	r.turn(api.TurnComplete, "")
	return r.judge().Status
}

func TestResearchMustCheckEveryConditionOfTheWinnerAndNoOtherProduct(t *testing.T) {
	for _, task := range sampleOf(t, tasks.Research, feasible)[:15] {
		start := newReader(t, task)
		winner := start.Catalog.Product(task.Spec.Solution.Targets[0].SKU)
		history, pages := start.history(), start.pages(winner)
		play := func(p *catalog.Product, aims ...expert.Aim) hybrid.Status {
			r := newReader(t, task)
			r.reach(aims...)
			return r.take(p)
		}
		all := slices.Concat(history, pages)
		require.Equal(t, hybrid.Pass, play(winner, all...), task.ID)
		require.Equal(t, hybrid.InProgress, play(winner, all[:len(all)-1]...), "%s without its last page", task.ID)
		if len(history) > 0 {
			require.Equal(t, hybrid.InProgress, play(winner, pages...), "%s without the history", task.ID)
		}
		if task.Spec.Goal.Claim != "" {
			unasked := slices.DeleteFunc(slices.Clone(all), func(aim expert.Aim) bool { return aim == expert.ReadQuestions{Find: start.find(winner)} })
			require.Equal(t, hybrid.InProgress, play(winner, unasked...), "%s without the questions", task.ID)
		}
		require.Equal(t, hybrid.Fail, play(start.Catalog.Product(task.Spec.Solution.Targets[0].RunnerUp), all...), task.ID)
	}
}

func TestGivingUpNeedsEveryMatchRuledOut(t *testing.T) {
	for _, task := range append(sampleOf(t, tasks.Research, impossible), sampleOf(t, tasks.BestDeal, impossible)...) {
		r := newReader(t, task)
		r.reach(append(r.history(), expert.ReadResults{Find: r.find(nil)})...)
		giveUp := func() hybrid.Status { return Judge(task, r.Turn(api.TurnInfeasible, "")).Status }
		for _, p := range r.offers() {
			require.Equal(t, hybrid.InProgress, giveUp(), task.ID)
			if task.Spec.Kind == tasks.Research {
				r.reach(r.pages(p)...)
			} else {
				r.reach(expert.ReadDetails{Find: r.find(p)})
			}
		}
		require.Equal(t, hybrid.Pass, giveUp(), task.ID)
	}
}

func TestEachNearMissFailsOneConditionAndEachConditionHasOne(t *testing.T) {
	for _, task := range sampleOf(t, tasks.Research, feasible) {
		r, g := newReader(t, task), task.Spec.Goal
		conditions := map[string]func(*catalog.Product) bool{}
		if g.Owns != nil {
			conditions["fit"] = func(p *catalog.Product) bool {
				return slices.Contains(r.Setup.Fits(r.Catalog, p), r.Setup.Accessories[0].For)
			}
		}
		for _, b := range g.Specs {
			conditions[b.Name] = func(p *catalog.Product) bool {
				value := where(p.Specs, func(spec catalog.Spec) bool { return tasks.HasWords(spec.Name, b.Name) })[0].Value
				return value >= b.Min && value <= cmp.Or(b.Max, value)
			}
		}
		if g.Claim != "" {
			conditions["claim"] = func(p *catalog.Product) bool { return r.Setup.Affirms(p.SKU, g.Claim) }
		}
		if g.NoDefect != "" {
			conditions["defect"] = func(p *catalog.Product) bool { return r.Setup.ReportOf(p.SKU, g.NoDefect) < 0 }
		}
		names, decisive := slices.Sorted(maps.Keys(conditions)), []string{}
		for _, p := range r.offers() {
			failed := where(names, func(name string) bool { return !conditions[name](p) })
			require.Len(t, failed, map[bool]int{false: 1}[p.SKU == task.Spec.Solution.Targets[0].SKU], "%s: %s", task.ID, p.Title)
			decisive = append(decisive, failed...)
		}
		require.Subset(t, decisive, names, task.ID)
	}
}

// everyOrder prices all that a deal's instruction allows, as the checkout would, the cheapest first.
func (r *reader) everyOrder(setup shop.Setup) (quotes []shop.Quote) {
	g := r.task.Spec.Goal
	for _, p := range r.offers() {
		for packs := 1; packs <= 2*shop.MaxQuantity; packs++ {
			for _, way := range shop.Shippings() {
				for _, promo := range append([]shop.Promo{{}}, setup.Promos...) {
					quote := setup.Price(r.Catalog, []shop.Line{{SKU: p.SKU, Quantity: packs}}, way, promo.Code)
					if quote.Promo == promo.Code && packs*setup.Pack(p.SKU) >= g.Pieces && quote.Arrives <= g.ArriveBy {
						quotes = append(quotes, quote)
					}
				}
			}
		}
	}
	slices.SortStableFunc(quotes, func(a, b shop.Quote) int { return cmp.Compare(a.Total, b.Total) })
	return quotes
}

func (r *reader) order(quote shop.Quote) hybrid.Status {
	line := quote.Lines[0]
	r.reach(expert.BuyNow{Find: r.find(r.Catalog.Product(line.SKU)), Units: line.Quantity}, expert.Ship{Way: quote.Shipping})
	if quote.Promo != "" {
		r.reach(expert.ApplyListed{Code: quote.Promo})
	} else if r.State.Promo != "" {
		r.tap(shop.RemovePromo, "")
		r.at = expert.Position{Session: r.Session}
	}
	r.reach(expert.PlaceOrder{})
	r.turn(api.TurnComplete, "")
	return r.judge().Status
}

// With -v this prints how often each shortcut is wrong.
func TestTheBestDealLeadsEveryOtherOrderAndShortcutsMissIt(t *testing.T) {
	sample, wrong := sampleOf(t, tasks.BestDeal, feasible), map[string]int{}
	for _, task := range sample {
		r := newReader(t, task)
		quotes, g := r.everyOrder(r.Setup), task.Spec.Parts()[0].Goal
		best := quotes[0]
		require.Equal(t, fmt.Sprint(task.Spec.Solution.Targets[0].SKU, g.Items[0].Quantity, g.Shipping, g.Promo),
			fmt.Sprint(best.Lines[0].SKU, best.Lines[0].Quantity, best.Shipping, best.Promo), task.ID)
		require.GreaterOrEqual(t, quotes[1].Total-best.Total, catalog.Cents(1_00), task.ID)

		winner := r.Catalog.Product(best.Lines[0].SKU)
		isLowest := func(cost func(*catalog.Product) catalog.Cents) bool {
			return !slices.ContainsFunc(r.offers(), func(p *catalog.Product) bool { return cost(p) < cost(winner) })
		}
		unwaived := func(q shop.Quote) catalog.Cents { return q.Total - q.ShippingCost + q.Shipping.Cost(0) }
		for shortcut, isRight := range map[string]bool{
			"lowest sticker price": isLowest(func(p *catalog.Product) catalog.Cents { return p.Price }),
			"lowest unit price":    isLowest(r.Setup.UnitPrice),
			"biggest percentage":   slices.MaxFunc(r.Setup.Promos, func(a, b shop.Promo) int { return a.Percent - b.Percent }).Code == best.Promo,
			"cheapest shipping":    best.Shipping == shop.Standard,
			"no free shipping":     !slices.ContainsFunc(quotes, func(q shop.Quote) bool { return unwaived(q) < unwaived(best) }),
			"fewest packs":         (best.Lines[0].Quantity-1)*r.Setup.Pack(winner.SKU) < g.Pieces,
		} {
			if !isRight {
				wrong[shortcut]++
			}
		}
	}
	t.Logf("wrong in %d tasks: %v", len(sample), wrong)
	for shortcut, percent := range map[string]int{
		"lowest sticker price": 25, "lowest unit price": 25, "biggest percentage": 25, "cheapest shipping": 25, "fewest packs": 5, "no free shipping": 4,
	} {
		assert.GreaterOrEqual(t, 100*wrong[shortcut], percent*len(sample), shortcut)
	}
}

func TestADealMustCheckWhatLooksCheaperAndNothingElse(t *testing.T) {
	skipped := map[string]int{}
	for _, task := range sampleOf(t, tasks.BestDeal, feasible)[:15] {
		start := newReader(t, task)
		quotes := start.everyOrder(start.Setup)
		play := func(quote shop.Quote, readsPages, triesCodes bool) hybrid.Status {
			r := newReader(t, task)
			r.reach(expert.ReadResults{Find: r.find(nil)})
			for _, p := range where(r.offers(), func(*catalog.Product) bool { return readsPages }) {
				r.reach(r.pages(p)...)
			}
			r.tryCodes(r.Catalog.Product(quotes[0].Lines[0].SKU), func(shop.Promo) bool { return triesCodes })
			return r.order(quote)
		}
		require.Equal(t, hybrid.Pass, play(quotes[0], true, true), task.ID)
		require.Equal(t, hybrid.Fail, play(where(quotes[1:], func(q shop.Quote) bool { return q.Lines[0].Quantity <= shop.MaxPick })[0], true, true), task.ID)

		// The order is a guess exactly if another could have been cheaper, for all that the agent has seen.
		prompt, valid := start.Setup, start.Setup
		prompt.Listings, valid.Promos = maps.Clone(prompt.Listings), slices.Clone(valid.Promos)
		for sku, listing := range prompt.Listings {
			if sku != quotes[0].Lines[0].SKU {
				listing.LeadDays = 0
			}
			prompt.Listings[sku] = listing
		}
		for i := range valid.Promos {
			valid.Promos[i].Expired = false
		}
		for unseen, hoped := range map[string]shop.Setup{"pages": prompt, "codes": valid} {
			want := hybrid.Pass
			if start.everyOrder(hoped)[0].Total < quotes[0].Total {
				want = hybrid.InProgress
				skipped[unseen]++
			}
			require.Equal(t, want, play(quotes[0], unseen != "pages", unseen != "codes"), "%s without the %s", task.ID, unseen)
		}
	}
	require.Len(t, skipped, 2)
}

func TestADealThatWasNeverShownItsOwnArrivalIsAGuess(t *testing.T) {
	for _, task := range sampleOf(t, tasks.BestDeal, feasible)[:5] {
		r := newReader(t, task)
		best := r.everyOrder(r.Setup)[0]
		r.reach(expert.ReadResults{Find: r.find(nil)})
		for _, p := range r.offers() {
			r.reach(r.pages(p)...)
		}
		r.tryCodes(r.Catalog.Product(best.Lines[0].SKU), func(shop.Promo) bool { return true })
		require.Equal(t, hybrid.Pass, r.order(best), task.ID)

		// The same, as if added from a list and ordered with the shipping folded.
		blind := r.Session
		blind.Events = slices.Clone(blind.Events)
		for i := range blind.Events {
			switch served := &blind.Events[i].Served; {
			case served.Screen == shop.Checkout:
				served.Hidden = []shop.Part{shop.Deliveries}
			case served.Screen == shop.Product && slices.Contains(served.SKUs, best.Lines[0].SKU):
				served.Screen = shop.Results
			}
		}
		require.Equal(t, hybrid.InProgress, Judge(task, blind).Status, task.ID)
	}
}
