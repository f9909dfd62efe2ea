package agents

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

// earnedBy says what a claim of "complete" has earned, from the store's rows and
// with no code of the verifiers. Rows cannot show the way that was taken or what
// was seen, so where the task asks for either they only allow a success.
func (p *plan) earnedBy(tables hybrid.Tables, text string) Want {
	notSuccess := []hybrid.Outcome{hybrid.Failure, hybrid.Violation, hybrid.Undecided}
	// Where words count, they may be refused until no turns are left.
	wordsCount := p.Kind.Asks() || p.Kind.Traits().SoftBudget
	if wordsCount {
		notSuccess = append(notSuccess, hybrid.Truncated)
	}
	cost, met := p.rowsMeetGoal(tables)
	if !met || !p.mayAnswer(text) {
		return Want{Outcomes: notSuccess}
	}
	earned := success()
	if p.Solution.Cheapest > 0 {
		earned.Score = float64(p.Solution.Cheapest) / float64(cost)
	}
	if p.Goal.TypeSearch || p.Goal.OpenPage || wordsCount {
		earned.Outcomes = append(earned.Outcomes, notSuccess...)
	}
	return earned
}

func (p *plan) rowsMeetGoal(tables hybrid.Tables) (cost catalog.Cents, met bool) {
	wishes := slices.Concat(p.Setup.Wishlist, p.Solution.Wishlist)
	saved := tables[wire.TableWishlist]
	if !p.feasible() || p.Goal.Confirm || len(saved) != len(wishes) ||
		slices.ContainsFunc(saved, func(row hybrid.Row) bool { return !slices.Contains(wishes, textOf(row["sku"])) }) {
		return 0, false
	}
	basket := linesOf(tables[wire.TableCart])
	for _, kept := range p.Solution.Keep {
		if !basket[kept] {
			return 0, false
		}
		delete(basket, kept)
	}
	orders := slices.DeleteFunc(slices.Clone(tables[wire.TableOrders]), func(row hybrid.Row) bool {
		return slices.ContainsFunc(p.model.State.Orders, func(past shop.Order) bool { return row["id"] == past.ID })
	})
	switch {
	case p.Kind.Asks():
		return 0, len(basket)+len(orders) == 0
	case !p.Kind.Orders():
		cost = shop.Subtotal(p.model.Catalog, slices.Collect(maps.Keys(basket)))
		met = len(orders) == 0
	case len(orders) == 1:
		order := orders[0]
		cost = catalog.Cents(numberOf(order["total_cents"]))
		met = len(basket) == 0 && order["shipping"] == string(p.Goal.Shipping) && (p.Goal.Promo == "" || order["promo"] == p.Goal.Promo)
		basket = linesOf(slices.DeleteFunc(slices.Clone(tables[wire.TableOrderItems]), func(row hybrid.Row) bool { return row["order_id"] != order["id"] }))
	}
	return cost, met && p.isExactly(basket) && (p.Goal.Budget == 0 || cost <= p.Goal.Budget.Cents())
}

// isExactly reports whether the lines are the goal's items, no more and no fewer.
func (p *plan) isExactly(basket map[shop.Line]bool) bool {
	unclaimed := len(basket)
	for i, it := range p.Goal.Items {
		units := 0
		for line := range basket {
			if p.Admits(i, p.product(line.SKU)) && (it.Variant == "" || it.Variant == line.Variant) {
				units, unclaimed = units+line.Quantity, unclaimed-1
			}
		}
		if units != it.Quantity {
			return false
		}
	}
	return unclaimed == 0
}

// mayAnswer reports whether a text from the screen holds the answer, if one is due.
func (p *plan) mayAnswer(text string) bool {
	switch key := p.Solution.Answer; {
	case key == nil:
		return true
	case key.Name != "":
		return strings.Contains(text, key.Name)
	default:
		figures := strings.FieldsFunc(strings.ReplaceAll(text, ",", ""), func(r rune) bool { return r != '.' && (r < '0' || r > '9') })
		return slices.ContainsFunc(figures, func(figure string) bool {
			value, err := strconv.ParseFloat(figure, 64)
			return err == nil && value == key.Value
		})
	}
}

func linesOf(rows []hybrid.Row) map[shop.Line]bool {
	lines := map[shop.Line]bool{}
	for _, row := range rows {
		lines[shop.Line{SKU: textOf(row["sku"]), Variant: textOf(row["variant"]), Quantity: int(numberOf(row["quantity"]))}] = true
	}
	return lines
}

func textOf(value any) string {
	text, _ := value.(string)
	return text
}

func numberOf(value any) int64 {
	number, _ := value.(int64)
	return number
}
