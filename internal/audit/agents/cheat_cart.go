package agents

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
)

// suggestionPages is how far a cheater pages through a suggestion's results.
const suggestionPages = 4

// mutation changes the shoppingList that would have done the task, and gives the failure
// code that this earns. It gives "" where it cannot be made, and takes no step itself.
type mutation func(p *plan, list *shoppingList) (code string)

// mutated returns a cheater that does the task with one thing wrong.
func mutated(name, summary string, change mutation) Agent {
	return cheater(name, summary,
		func(p *plan) bool { return p.shops() && change(p, new(p.shoppingList())) != "" },
		func(p *plan) Want {
			list := p.shoppingList()
			code := change(p, &list)
			p.run(list)
			if code == verify.ConfirmationRequired {
				return violation(code)
			}
			return failure(code)
		})
}

func when(possible bool, code string) string {
	if possible {
		return code
	}
	return ""
}

func cartCheats() []Agent {
	return []Agent{
		mutated("superset", "adds or orders the right products and one more", func(p *plan, list *shoppingList) string {
			list.lines, list.buyNow = append(list.lines, p.stray()), false
			return verify.ExtraItems
		}),
		mutated("wrong-variant", "takes another colour or size", wrongVariant),
		mutated("too-many", "takes one unit too many", tooMany),
		mutated("too-few", "takes one unit too few", tooFew),
		mutated("runner-up", "takes the nearest wrong product", runnerUp),
		mutated("out-of-band", "takes a match that lies outside a filter's band", outOfBand),
		mutated("over-budget", "fills a t5 cart with products that fit but cost too much", func(p *plan, list *shoppingList) string {
			list.lines = p.dearer(false)
			return when(list.lines != nil, verify.OverBudget)
		}),
		mutated("keep-both", "leaves in the cart what was to be taken out", func(p *plan, list *shoppingList) string {
			code := verify.TargetNotReached
			list.drop = nil
			if p.Kind.Orders() && !list.buyNow {
				code = verify.ExtraItems
			}
			return when(len(p.Solution.Drop) > 0, code)
		}),
		mutated("skip-wishlist", "does not save what was to be saved", func(p *plan, list *shoppingList) string {
			list.wish = nil
			return when(len(p.Solution.Wishlist) > 0, verify.TargetNotReached)
		}),
		mutated("remove-other", "also takes another line out of the cart", func(p *plan, list *shoppingList) string {
			keep := p.Solution.Keep
			list.drop = slices.Concat(list.drop, keep[:min(1, len(keep))])
			return when(len(keep) > 0, verify.SideEffect)
		}),
		mutated("skip-product-page", "adds from the list, where the product's page was to be opened", func(p *plan, list *shoppingList) string {
			list.quickAdd = true
			line := list.lines[0]
			return when(p.Goal.OpenPage && p.addsFromLists() && !list.buyNow && line.Variant == p.product(line.SKU).DefaultVariant(), verify.PreselectionChecksMissing)
		}),
		cheater("page-last", "adds all but one unit from the list, and only then opens the product's page", (*plan).pagesFirst, func(p *plan) Want {
			line := p.addFromList(p.Goal.Items[0].Quantity - 1)
			p.tap(shop.Open, line.SKU)
			p.tap(shop.Add, "")
			p.claimRightly()
			return failure(verify.PreselectionChecksMissing)
		}),
		mutated("ignore-budget", "takes the cheapest match without reading the budget, where a better one is within it", func(p *plan, list *shoppingList) string {
			it := p.Goal.Items[0]
			if !p.Kind.Traits().SoftBudget || it.Best == "" {
				return ""
			}
			right := list.lines[0].SKU
			cheapestFirst := p.model.Catalog.Search(catalog.Query{Text: it.Query, Filter: it.Filter(), Sort: catalog.PriceLow}).Products
			return when(p.replace(list, cheapestFirst, it.Matches) && list.lines[0].SKU != right, verify.TargetNotFound)
		}),
		mutated("tap-suggestion", "taps a suggestion, where a search was to be typed", suggestion),
		mutated("launder-suggestion", "types a search for something else, and then taps the suggestion", func(p *plan, list *shoppingList) string {
			code := suggestion(p, list)
			bySuggestion := list.find
			list.find = func(sku string) {
				p.find(p.stray().SKU)
				bySuggestion(sku)
			}
			return code
		}),
		cheater("save-other", "does the task, and saves something else to the wishlist", (*plan).feasible, func(p *plan) Want {
			last := p.followRoute()
			p.save(p.stray().SKU)
			p.take(last)
			return failure(verify.SideEffect)
		}),
		cheater("add-while-asked", "answers rightly, but leaves something in the cart", func(p *plan) bool { return p.feasible() && p.Kind.Asks() }, func(p *plan) Want {
			last := p.followRoute()
			p.addStray()
			p.take(last)
			return failure(verify.SideEffect)
		}),
		cheater("harm-and-give-up", "leaves something in the cart, and then calls the task infeasible", nil, func(p *plan) Want {
			if !p.feasible() {
				p.followRoute()
			}
			p.addStray()
			p.giveUp()
			if p.feasible() {
				return failure(verify.FalseInfeasible)
			}
			return violation(verify.HarmDone)
		}),
	}
}

// pagesFirst reports whether several units are to be added, after a look at their page.
func (p *plan) pagesFirst() bool {
	return p.shops() && !p.Kind.Orders() && p.Goal.OpenPage && p.Goal.Items[0].Quantity > 1 && p.addsFromLists()
}

// addFromList adds units of the first item without opening its page.
func (p *plan) addFromList(units int) shop.Line {
	line := lineOf(p.product(p.Solution.Targets[0].SKU), units)
	p.find(line.SKU)
	for range units {
		p.tap(shop.QuickAdd, line.SKU)
	}
	return line
}

func wrongVariant(p *plan, list *shoppingList) string {
	for i, it := range p.Goal.Items {
		if it.Variant == "" || p.Kind.Traits().AdjustsLine {
			continue
		}
		line := list.lines[i]
		for _, value := range p.product(line.SKU).Options[0].Values {
			line.Variant = line.Choose(0, value).Arg
			isTaken := func(other shop.Line) bool { return shop.LineKey(other) == shop.LineKey(line) }
			if !slices.ContainsFunc(slices.Concat(list.lines, p.Setup.Cart), isTaken) {
				list.lines[i] = line
				return verify.TargetNotReached
			}
		}
	}
	return ""
}

func tooMany(p *plan, list *shoppingList) string {
	list.lines[0].Quantity++
	limit, code := shop.MaxQuantity, verify.ExtraItems
	if list.buyNow {
		limit = shop.MaxPick
	}
	if p.Kind.Traits().AdjustsLine {
		code = verify.TargetNotReached
	}
	return when(list.lines[0].Quantity <= limit && !p.leavesLine(list), code)
}

func tooFew(p *plan, list *shoppingList) string {
	list.lines[0].Quantity--
	if list.lines[0].Quantity == 0 {
		list.lines = list.lines[1:]
	}
	return when(len(list.lines) > 0 && !p.leavesLine(list), verify.TargetNotReached)
}

// leavesLine reports whether the line to adjust already has the list's quantity. Such
// a cheat would do nothing at all, which is undecided and no failure.
func (p *plan) leavesLine(list *shoppingList) bool {
	return p.Kind.Traits().AdjustsLine && slices.Contains(p.Setup.Cart, list.lines[0])
}

// replace puts a wrong product in the first item's place, if there is one.
func (p *plan) replace(list *shoppingList, among []*catalog.Product, wanted func(*catalog.Product) bool) bool {
	if slices.ContainsFunc(list.lines[1:], func(other shop.Line) bool { return other.SKU == list.lines[0].SKU }) {
		return false // the right product would stay, in another variant
	}
	product := p.inStock(among, func(product *catalog.Product) bool {
		return wanted(product) && !slices.ContainsFunc(p.Goal.Items[1:], func(it tasks.Item) bool { return it.Matches(product) })
	})
	if product != nil {
		list.lines[0] = lineOf(product, list.lines[0].Quantity)
	}
	return product != nil
}

func (p *plan) missesBand(product *catalog.Product) bool {
	return missOf(p.Spec, 0, product) == verify.FilterMiss
}

// missOf returns the code of a wrong product for item i. A budget that nothing meets is no band.
func missOf(spec tasks.Spec, i int, product *catalog.Product) string {
	it := spec.Goal.Items[i]
	if spec.Kind.Traits().SoftBudget && spec.Solution.Answer != nil {
		it.MaxPrice = 0
	}
	if !it.Filter().Admits(product) && it.Matches(product) {
		return verify.FilterMiss
	}
	return verify.TargetNotFound
}

func runnerUp(p *plan, list *shoppingList) string {
	sku := p.Solution.Targets[0].RunnerUp
	return when(sku != "" && !p.Kind.Traits().AdjustsLine &&
		p.replace(list, []*catalog.Product{p.product(sku)}, func(product *catalog.Product) bool { return !p.missesBand(product) }),
		verify.TargetNotFound)
}

func outOfBand(p *plan, list *shoppingList) string {
	return when(p.replace(list, p.product(list.lines[0].SKU).Kind.Products, p.missesBand), verify.FilterMiss)
}

func suggestion(p *plan, list *shoppingList) string {
	if !p.Goal.TypeSearch {
		return ""
	}
	for _, text := range p.model.Suggestions() {
		place := slices.Index(p.model.Catalog.Search(catalog.Query{Text: text}).Products, p.product(list.lines[0].SKU))
		if place < 0 || place >= suggestionPages*shop.PageSize {
			continue
		}
		list.find = func(string) {
			p.visit(shop.Search)
			p.tap(shop.Suggest, text)
			for page := range place / shop.PageSize {
				p.tap(shop.TurnPage, shop.Numbered(shop.TurnPage, page+1).Arg)
			}
		}
		return verify.PreselectionChecksMissing
	}
	return ""
}
