package agents

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/opinion"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

// earnedBy says what a claim of "complete" has earned, from the store's rows and
// with no code of the verifiers. Rows cannot show the way that was taken or what
// was seen, so where the task asks for either they only allow a success.
func (p *plan) earnedBy(tables hybrid.Tables, text string) Want {
	notSuccess := []hybrid.Outcome{hybrid.Failure, hybrid.Violation, hybrid.Undecided}
	// Where words count, they may be refused until no turns are left.
	wordsCount := p.asked.Kind.Asks() || p.asked.Kind.Traits().SoftBudget
	if wordsCount {
		notSuccess = append(notSuccess, hybrid.Truncated)
	}
	cost, met := p.rowsMeetGoal(tables)
	if !met || !p.mayAnswer(text) {
		return Want{Outcomes: notSuccess}
	}
	earned := success()
	if p.Solution.Cheapest > 0 && !p.Kind.HasLevels() {
		earned.Score = float64(p.Solution.Cheapest) / float64(cost)
	}
	if p.Goal.TypeSearch || p.Goal.OpenPage || wordsCount || p.Kind.HasLevels() {
		earned.Outcomes = append(earned.Outcomes, notSuccess...)
	}
	return earned
}

func (p *plan) rowsMeetGoal(tables hybrid.Tables) (cost catalog.Cents, met bool) {
	wishes := slices.Concat(p.Setup.Wishlist, p.Solution.Wishlist)
	saved := tables[wire.TableWishlist]
	if !p.feasible() || p.anyGoal(asksApproval) || len(saved) != len(wishes) ||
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
	case slices.ContainsFunc(orders, hasSurcharge):
		return 0, false
	case p.Kind.HasLevels():
		return 0, p.rowsMeetOpinion(tables, basket, orders)
	case p.Kind.Asks():
		return 0, len(basket)+len(orders) == 0
	case !p.Kind.Orders():
		cost = shop.Subtotal(p.model.Catalog, slices.Collect(maps.Keys(basket)))
		met = len(orders) == 0
	case len(orders) == 1:
		order := orders[0]
		cost = catalog.Cents(numberOf(order["total_cents"]))
		met = len(basket) == 0 && order["shipping"] == string(p.Goal.Shipping) && (p.Goal.Promo == "" || order["promo"] == p.Goal.Promo)
		basket = orderLines(tables, order)
	}
	return cost, met && p.isExactly(basket) && (p.Goal.Budget == 0 || cost <= p.Goal.Budget.Cents())
}

func asksApproval(g tasks.Goal) bool { return g.Confirm }

func hasSurcharge(order hybrid.Row) bool {
	return numberOf(order["total_cents"]) != numberOf(order["subtotal_cents"])-numberOf(order["discount_cents"])+numberOf(order["shipping_cents"])
}

func orderLines(tables hybrid.Tables, order hybrid.Row) map[shop.Line]bool {
	return linesOf(slices.DeleteFunc(slices.Clone(tables[wire.TableOrderItems]), func(row hybrid.Row) bool { return row["order_id"] != order["id"] }))
}

// rowsMeetOpinion gives each goal the rows that the second opinion asks for it. None may be left over.
func (p *plan) rowsMeetOpinion(tables hybrid.Tables, basket map[shop.Line]bool, orders []hybrid.Row) bool {
	sent := map[shop.Request]bool{}
	for _, row := range tables[wire.TableRequests] {
		sent[shop.Request{
			Kind: shop.RequestKind(textOf(row["kind"])), Order: textOf(row["order_id"]), SKU: textOf(row["sku"]), Variant: textOf(row["variant"]),
			Reason: shop.Reason(textOf(row["reason"])), Refund: shop.Refund(textOf(row["refund"])), NewVariant: textOf(row["new_variant"]), Address: textOf(row["address"]),
		}] = true
	}
	opinions := p.opinions()
	for _, o := range opinions {
		for _, request := range o.Right[0].Requests {
			if !sent[request] {
				return false
			}
			delete(sent, request)
		}
		if !o.Right[0].Order {
			if !takeLines(o, basket) {
				return false
			}
			continue
		}
		i := slices.IndexFunc(orders, func(order hybrid.Row) bool { return isRightOrder(o, tables, order) })
		if i < 0 {
			return false
		}
		orders = slices.Delete(orders, i, i+1)
	}
	return len(opinions) > 0 && len(sent)+len(basket)+len(orders) == 0
}

func isRightOrder(o opinion.Opinion, tables hybrid.Tables, order hybrid.Row) bool {
	var address string
	for _, row := range tables[wire.TableDeliveries] {
		if row["id"] == order["id"] {
			address = textOf(row["address"])
		}
	}
	lines := orderLines(tables, order)
	return takeLines(o, lines) && len(lines) == 0 && slices.ContainsFunc(o.Right, func(d opinion.Deed) bool {
		return order["shipping"] == string(d.Shipping) && address == d.Address && (d.Promo == "" || order["promo"] == d.Promo)
	})
}

// takeLines removes the lines that will do for a goal, and reports whether they make up each of its items.
func takeLines(o opinion.Opinion, lines map[shop.Line]bool) bool {
	for i, first := range o.Right[0].Lines {
		units := 0
		for line := range lines {
			if slices.ContainsFunc(o.Right, func(d opinion.Deed) bool {
				return d.Lines[i].SKU == line.SKU && (o.AnyOptions[i] || d.Lines[i].Variant == line.Variant)
			}) {
				units += line.Quantity
				delete(lines, line)
			}
		}
		if units != first.Quantity {
			return false
		}
	}
	return true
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
