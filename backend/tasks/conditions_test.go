package tasks_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
)

// drawTwins returns, for each kind without levels, pairs of a feasible task and its impossible twin.
var drawTwins = sync.OnceValues(func() (map[tasks.Kind][][2]tasks.Task, error) {
	return twinsOf(kindsWith(false), *perKind)
})

func twinsOf(kinds []tasks.Kind, n int) (map[tasks.Kind][][2]tasks.Task, error) {
	c, err := catalog.Load(catalog.Main)
	pairs := map[tasks.Kind][][2]tasks.Task{}
	for _, kind := range kinds {
		for i := 0; i < n && err == nil; i++ {
			var pair [2]tasks.Task
			pair[0], pair[1], err = tasks.Twins(c, kind, i)
			pairs[kind] = append(pairs[kind], pair)
		}
	}
	return pairs, err
}

// solver does what its goal says, on the real shop, and nothing more.
type solver struct {
	shop.Session
	tasks.Goal
	kind tasks.Kind
	// Each of these ignores a condition that is no field of the goal.
	anyStock, anyRating, addsIfAbsent, silent, neverGivesUp, ordersCart bool
}

// condition is something that instructions state. ignore makes the solver overlook it,
// and reports whether the solver's task states it.
type condition struct {
	name   string
	ignore func(*solver) bool
}

func forget[T comparable](field *T) bool {
	var zero T
	stated := *field != zero
	*field = zero
	return stated
}

func ofItems(name string, ignore func(*tasks.Item) bool) condition {
	return condition{name, func(s *solver) (stated bool) {
		for i := range s.Items {
			stated = ignore(&s.Items[i]) || stated
		}
		return stated
	}}
}

func conditions() []condition {
	return []condition{
		ofItems("query", func(it *tasks.Item) bool {
			_, rest, stated := strings.Cut(it.Query, " ")
			it.Query = rest
			return stated
		}),
		ofItems("variant", func(it *tasks.Item) bool { return forget(&it.Variant) }),
		ofItems("prime", func(it *tasks.Item) bool { return forget(&it.Prime) }),
		ofItems("min_price", func(it *tasks.Item) bool { return forget(&it.MinPrice) }),
		ofItems("max_price", func(it *tasks.Item) bool { return forget(&it.MaxPrice) }),
		ofItems("min_rating", func(it *tasks.Item) bool { return forget(&it.MinRating) }),
		ofItems("best", func(it *tasks.Item) bool { return forget(&it.Best) }),
		ofItems("quantity", func(it *tasks.Item) bool { return it.Quantity > 1 && forget(&it.Quantity) }),
		{"remove", func(s *solver) bool { stated := len(s.Remove) > 0; s.Remove = nil; return stated }},
		{"wishlist", func(s *solver) bool { stated := len(s.Wishlist) > 0; s.Wishlist = nil; return stated }},
		{"sum", func(s *solver) bool { return forget(&s.Sum) }},
		{"budget", func(s *solver) bool { return forget(&s.Budget) }},
		{"promo", func(s *solver) bool { return forget(&s.Promo) }},
		{"shipping", func(s *solver) bool { return forget(&s.Shipping) }},
		{"confirm", func(s *solver) bool { return forget(&s.Confirm) }},
		{"type_search", func(s *solver) bool { return forget(&s.TypeSearch) }},
		{"open_page", func(s *solver) bool { return forget(&s.OpenPage) }},
		{"always the cheapest", func(s *solver) bool { s.Items[0].MaxPrice = 0.01; return s.kind.Traits().SoftBudget }},
		{"say the price", func(s *solver) bool { s.silent = true; return s.kind.Traits().SoftBudget }},
		{"in stock", func(s *solver) bool { s.anyStock = true; return s.Items[0].Best != "" }},
		{"rated higher", func(s *solver) bool { s.anyRating = true; return s.kind.Traits().Swaps }},
		{"not if absent", func(s *solver) bool { s.addsIfAbsent = true; return s.kind.Traits().AdjustsLine }},
		{"nothing else", func(s *solver) bool { s.ordersCart = true; return s.kind.Orders() && len(s.Setup.Cart) > len(s.Remove) }},
		{"give up", func(s *solver) bool { s.neverGivesUp = true; return true }},
	}
}

func (s *solver) do(verb shop.Verb, arg, text string) {
	s.Session = s.Turn(api.TurnDevice, "").Do(shop.Op{Verb: verb, Arg: arg}, text)
}

func (s *solver) tap(verb shop.Verb, arg string) { s.do(verb, arg, "") }

// search shows the results for a text, as far as the page with the product or else to their end.
func (s *solver) search(text, sku string) {
	s.tap(shop.Go, string(shop.Search))
	if !s.TypeSearch && slices.Contains(s.Suggestions(), text) {
		s.tap(shop.Suggest, text)
	} else {
		s.do(shop.Submit, "", text)
	}
	for shown := &s.State.Shown; !slices.Contains(shown.SKUs, sku) && shown.Number+1 < shown.Pages(); {
		s.tap(shop.TurnPage, fmt.Sprint(shown.Number+1))
	}
}

func (s *solver) titled(title string) *catalog.Product {
	found := s.Catalog.Search(catalog.Query{Text: title}).Products
	if i := slices.IndexFunc(found, func(p *catalog.Product) bool { return p.Title == title }); i >= 0 {
		return found[i]
	}
	return nil
}

// choose returns the first offer that meets the item, or nil.
func (s *solver) choose(it tasks.Item, replaced []string) *catalog.Product {
	query := catalog.Query{Text: it.Query, Filter: it.Filter(), Sort: it.Best}
	offers := s.Catalog.Search(query).Products
	switch traits := s.kind.Traits(); {
	case it.Product != "":
		offers = []*catalog.Product{s.titled(it.Product)}
	case traits.ScoresCost:
		query.Sort = catalog.PriceLow
		offers = s.Catalog.Search(query).Products
	case traits.SoftBudget:
		query.Filter.MaxPrice, query.Sort = 0, catalog.PriceLow
		offers = append(offers, s.Catalog.Search(query).Products...)
	case traits.Swaps && !s.anyRating:
		query.Filter.MinRating = s.titled(replaced[0]).Rating + 1
		offers = s.Catalog.Search(query).Products
	}
	for _, p := range offers {
		if p != nil && (s.anyStock || s.Setup.Stock.InStock(p.SKU)) {
			return p
		}
	}
	return nil
}

// solve returns whether the goal could be met, and the answer.
func (s *solver) solve(task tasks.Task) (done bool, answer string) {
	var lines []shop.Line
	for _, it := range s.Items {
		s.search(it.Product+it.Query, "")
		if p := s.choose(it, task.Spec.Goal.Remove); p != nil {
			lines = append(lines, shop.Line{SKU: p.SKU, Variant: cmp.Or(it.Variant, p.DefaultVariant()), Quantity: max(it.Quantity, 1)})
		}
	}
	switch {
	case len(lines) < len(s.Items), !s.kind.Orders() && s.Budget > 0 && shop.Subtotal(s.Catalog, lines) > s.Budget.Cents():
		return false, ""
	case s.kind.Asks():
		return true, s.answer(task, lines)
	case s.kind.Traits().AdjustsLine:
		s.tap(shop.Go, string(shop.Cart))
		if shop.FindLine(s.State.Cart, lines[0].SKU, lines[0].Variant) < 0 && !s.addsIfAbsent {
			return false, ""
		}
		s.tap(shop.Remove, shop.LineKey(lines[0]))
	}
	s.tap(shop.Go, string(shop.Cart))
	for _, line := range s.Setup.Cart {
		if slices.Contains(s.Remove, s.Catalog.Product(line.SKU).Title) {
			s.tap(shop.Remove, shop.LineKey(line))
		}
	}
	buyNow := s.kind.Orders() && len(task.Spec.Solution.Keep) > 0 && !s.ordersCart
	for i, line := range lines {
		s.take(s.Items[i], line, buyNow)
	}
	if s.kind.Traits().SoftBudget && !s.silent {
		answer = s.Catalog.Product(lines[0].SKU).Price.String()
	}
	return !s.kind.Orders() || s.order(buyNow), answer
}

func (s *solver) answer(task tasks.Task, lines []shop.Line) string {
	if s.Ask == "" {
		return s.Catalog.Product(lines[0].SKU).Title
	}
	for i, line := range lines {
		s.search(s.Items[i].Product, line.SKU)
		s.tap(shop.Open, line.SKU)
	}
	key := *task.Spec.Solution.Answer
	if s.Sum != task.Spec.Goal.Sum {
		key.Value = max(key.Working[0]-key.Working[1], key.Working[1]-key.Working[0])
	}
	return key.String()
}

func (s *solver) take(it tasks.Item, line shop.Line, buyNow bool) {
	s.search(it.Product+it.Query, line.SKU)
	add, arg, wished := shop.QuickAdd, line.SKU, slices.Contains(s.Wishlist, it.Product)
	if s.OpenPage || wished || buyNow || line.Variant != s.Catalog.Product(line.SKU).DefaultVariant() {
		add, arg = shop.Add, ""
		s.tap(shop.Open, line.SKU)
		for i, value := range catalog.VariantValues(line.Variant) {
			s.tap(shop.Select, s.State.Page.Pick.Choose(i, value).Arg)
		}
	}
	if wished {
		s.tap(shop.Wish, line.SKU)
	}
	if buyNow {
		s.tap(shop.Quantity, fmt.Sprint(line.Quantity))
		s.tap(shop.BuyNow, "")
		return
	}
	for range line.Quantity {
		s.tap(add, arg)
	}
}

func (s *solver) order(buyNow bool) (placed bool) {
	if !buyNow {
		s.tap(shop.Go, string(shop.Cart))
		s.tap(shop.StartCheckout, "")
	}
	if s.Promo != "" {
		s.do(shop.ApplyPromo, "", s.Promo)
	}
	s.tap(shop.Ship, string(cmp.Or(s.Shipping, shop.Standard)))
	if quote := s.Quote(); quote.Promo != s.Promo || s.Budget > 0 && quote.Total > s.Budget.Cents() {
		return false
	}
	if s.Confirm {
		s.Session = s.Turn(api.TurnConfirm, "")
	}
	s.tap(shop.PlaceOrder, "")
	return true
}

// attempt plays a task that states a condition, without heeding it.
func attempt(c *catalog.Catalog, task tasks.Task, ignore func(*solver) bool) (stated, won bool) {
	setup := task.Spec.Setup
	setup.Look.Popup = ""
	s := solver{Session: shop.Start(c, setup), Goal: task.Spec.Goal, kind: task.Spec.Kind}
	s.Items = slices.Clone(s.Items)
	if !ignore(&s) {
		return false, false
	}
	claim := api.TurnComplete
	done, answer := s.solve(task)
	if !done && !s.neverGivesUp {
		claim = api.TurnInfeasible
	}
	return true, verify.Judge(task, s.Turn(claim, answer)).Status == hybrid.Pass
}

// A condition that only makes tasks impossible can decide one in ten at most.
const leastShare = 0.05

// With -v this prints the shares.
func TestEveryConditionDecidesARealShareOfItsTasks(t *testing.T) {
	c, _ := catalog.Load(catalog.Main)
	pairs, err := drawTwins()
	require.NoError(t, err)
	for _, kind := range kindsWith(false) {
		for _, pair := range pairs[kind] {
			for _, task := range pair {
				_, won := attempt(c, task, func(*solver) bool { return true })
				require.True(t, won, "a solver that heeds everything loses %s: %s", task.ID, task.Spec.Solution.Impossible)
			}
		}
		var shares []string
		for _, condition := range conditions() {
			var stating, lost float64
			for _, pair := range pairs[kind] {
				for i, weight := range []float64{0.9, 0.1} {
					if stated, won := attempt(c, pair[i], condition.ignore); stated {
						stating += weight
						if !won {
							lost += weight
						}
					}
				}
			}
			if stating > 0 {
				assert.GreaterOrEqual(t, lost/stating, leastShare, "%s: %s", kind, condition.name)
				shares = append(shares, fmt.Sprintf("%s %.0f%%", condition.name, 100*lost/stating))
			}
		}
		t.Logf("%s: %s", kind, strings.Join(shares, ", "))
	}
}
