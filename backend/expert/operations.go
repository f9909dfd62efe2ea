package expert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
)

// chooser knows which operations serve each aim, in any interface. Its methods
// return the zero Step when there is nothing left to do.
type chooser struct{ shop.Session }

func tap(verb shop.Verb, arg string) Step { return Step{Move: Tap, Op: shop.Op{Verb: verb, Arg: arg}} }

func tapNumber(verb shop.Verb, n int) Step { return Step{Move: Tap, Op: shop.Numbered(verb, n)} }

func enter(verb shop.Verb, text string) Step {
	return Step{Move: Type, Op: shop.Op{Verb: verb}, Text: text}
}

func look(sku string) Step { return Step{Move: Look, Op: shop.Op{Verb: shop.Open, Arg: sku}} }

// read looks at the nodes with an id, from the first to the last. A panel may hide them as part.
func read(id string, part shop.Part) Step { return Step{Move: Look, reads: id, part: part} }

func unless(done bool, step Step) Step {
	if done {
		return Step{}
	}
	return step
}

// wanted returns the next shop operation that an aim needs, or the zero Step if it is met.
func wanted(aim Aim, s shop.Session) Step {
	c, state := chooser{s}, &s.State
	switch a := aim.(type) {
	case Add:
		return c.add(a)
	case BuyNow:
		if pick := state.Page.Pick; state.Page.BuyingNow() && !a.Typed && pick == (shop.Line{SKU: a.SKU, Variant: cmp.Or(a.Variant, pick.Variant), Quantity: a.Units}) {
			return Step{}
		}
		return cmp.Or(c.choose(a.Find, a.Variant, a.Units), tap(shop.BuyNow, ""))
	case SetQuantity:
		return c.setQuantity(a.Line)
	case Save:
		return unless(slices.Contains(state.Wishlist, a.SKU), cmp.Or(c.open(a.Find), tap(shop.Wish, a.SKU)))
	case Unsave:
		return unless(!slices.Contains(state.Wishlist, a.SKU), cmp.Or(unless(Find{SKU: a.SKU}.onProduct(s), c.visit(shop.Wishlist)), tap(shop.Wish, a.SKU)))
	case ReadResults:
		return cmp.Or(c.list(a.Find), c.readTo(a.SKU))
	case ReadProduct:
		return cmp.Or(c.open(a.Find), c.readPart(a.Part))
	case ReadCart:
		return cmp.Or(c.visit(shop.Cart), c.readTo(""))
	case CheckOut:
		return unless(state.Page == shop.Page{Screen: shop.Checkout}, cmp.Or(c.visit(shop.Cart), tap(shop.StartCheckout, "")))
	case EnterPromo:
		return unless(strings.EqualFold(state.Promo, a.Code), enter(shop.ApplyPromo, a.Code))
	case Ship:
		return unless(state.Shipping == a.Way, tap(shop.Ship, string(a.Way)))
	case AskFirst:
		return Step{Move: Confirm}
	case UndoCharges:
		return c.undoCharges()
	case AskShopper:
		return Step{Move: Ask, Text: a.Question}
	case PlaceOrder:
		return tap(shop.PlaceOrder, "")
	case Claim:
		return cmp.Or(unless(!a.Infeasible, Step{Move: GiveUp}), Step{Move: Finish, Text: a.Answer})
	case ReadReviews:
		return cmp.Or(c.beyond(a.Find, shop.Reviews, shop.OpenReviews), c.turnTo(a.Page), read(screens.IDReview, ""))
	case ReadQuestions:
		return cmp.Or(c.beyond(a.Find, shop.Questions, shop.OpenQuestions), read(screens.IDAnswer, ""))
	case ReadDetails:
		return cmp.Or(c.open(a.Find), c.readDetails(a.SKU))
	case ReadOrders:
		return c.history(a.Page)
	case ReadOrder:
		return c.order(a.ID)
	case ReadPolicy:
		return cmp.Or(c.policy(), read(screens.RuleID(a.Kind), ""))
	case SendRequest:
		return c.request(a.Request)
	case ChooseAddress:
		return unless(c.State.Address == a.Label, tap(shop.DeliverTo, a.Label))
	case ApplyListed:
		return unless(c.State.Promo == a.Code, tap(shop.ApplyPromo, a.Code))
	default:
		return Step{}
	}
}

func (c chooser) visit(screen shop.Screen) Step {
	return unless(c.State.Page.Screen == screen, tap(shop.Go, string(screen)))
}

// list leads to the page of results that has the product or, with none, to the last.
func (c chooser) list(f Find) Step {
	if !f.onResults(c.Session) {
		return cmp.Or(c.backToResults(f), c.visit(shop.Search), enter(shop.Submit, f.Query.Text))
	}
	shown := c.State.Shown
	listed := slices.Contains(shown.SKUs, f.SKU)
	if listed && f.Query == (catalog.Query{Text: f.Query.Text}) {
		return Step{} // No filter or order decides the choice, so stray ones may stay.
	}
	f.Query.Filter = shown.Enclosing(f.Query.Filter)
	if step := c.refine(shown.Query, f.Query); step.Move != "" && c.State.View.Staging() {
		return cmp.Or(c.refine(c.State.Query(), f.Query), tap(shop.Apply, ""))
	} else if step.Move != "" || listed {
		return step
	}
	if shown.Number > 0 && f.SKU != "" {
		earlier := c.Catalog.Search(shown.Query).Products[:shown.Number*shop.PageSize]
		if slices.Contains(earlier, c.Catalog.Product(f.SKU)) {
			return tapNumber(shop.TurnPage, shown.Number-1)
		}
	}
	return unless(shown.Number+1 >= shown.Pages(), tapNumber(shop.TurnPage, shown.Number+1))
}

// refine changes one filter, or else the order. Tapping a toggle that is on turns it off.
func (c chooser) refine(current, wanted catalog.Query) Step {
	have, want := current.Filter, wanted.Filter
	var floor catalog.Rating
	for _, offered := range shop.RatingFloors() {
		if offered <= want.MinRating {
			floor = offered
		}
	}
	switch {
	case have.MinPrice > 0 && want.MinPrice == 0, have.MaxPrice > 0 && want.MaxPrice == 0:
		return tap(shop.ClearFilters, "")
	case have.Prime != want.Prime:
		return tap(shop.FilterPrime, "")
	case have.MinRating != floor:
		return tapNumber(shop.FilterRating, int(cmp.Or(floor, have.MinRating)))
	case have.MinPrice != want.MinPrice:
		return c.bound(shop.FilterMin, want.MinPrice)
	case have.MaxPrice != want.MaxPrice:
		return c.bound(shop.FilterMax, want.MaxPrice)
	default:
		return unless(current.Sort == wanted.Sort, tap(shop.SortBy, string(cmp.Or(wanted.Sort, current.Sort))))
	}
}

func (c chooser) bound(verb shop.Verb, amount catalog.Cents) Step {
	if c.Setup.UI.Rules.PriceBands {
		return tapNumber(verb, int(amount))
	}
	return enter(verb, strings.TrimSuffix(strings.TrimPrefix(amount.String(), "$"), ".00"))
}

// readTo looks at a product of the current list or, with none, at its last.
func (c chooser) readTo(sku string) Step {
	listed := c.State.Shown.SKUs
	if len(listed) == 0 {
		return Step{}
	}
	return look(cmp.Or(sku, listed[len(listed)-1]))
}

// readPart looks at a part of the product's page or, with none, at its stock.
func (c chooser) readPart(part shop.Part) Step {
	switch {
	case part == shop.Specs:
		return read(screens.IDSpec, part)
	case part == "" || !slices.Contains(c.Parts(), part):
		return read(screens.IDStock, "")
	default:
		return read(screens.IDOption, part)
	}
}

func (c chooser) open(f Find) Step {
	if f.onProduct(c.Session) {
		return Step{}
	}
	return cmp.Or(c.shortcut(f), c.list(f), tap(shop.Open, f.SKU))
}

// choose leads to the product's page, with the variant and as many of the units as it offers selected.
func (c chooser) choose(f Find, variant string, units int) Step {
	if step := c.open(f); step.Move != "" {
		return step
	}
	pick := c.State.Page.Pick
	chosen := catalog.VariantValues(pick.Variant)
	for i, value := range catalog.VariantValues(variant) {
		if i < len(chosen) && chosen[i] != value {
			return Step{Move: Tap, Op: pick.Choose(i, value)}
		}
	}
	units = min(units, shop.MaxPick)
	return unless(pick.Quantity == units, c.pickQuantity(units))
}

func (c chooser) add(a Add) Step {
	isPlain := a.Units == 1 && (a.Variant == "" || a.Variant == c.Catalog.Product(a.SKU).DefaultVariant())
	if isPlain && !a.ByPage && !c.LacksOn(shop.Results, shop.Op{Verb: shop.QuickAdd, Arg: a.SKU}) && !a.onProduct(c.Session) &&
		c.shortcut(a.Find).Move == "" {
		return cmp.Or(c.list(a.Find), tap(shop.QuickAdd, a.SKU))
	}
	return cmp.Or(c.choose(a.Find, a.Variant, a.Units), tap(shop.Add, ""))
}

func (c chooser) setQuantity(line shop.Line) Step {
	i := shop.FindLine(c.State.Cart, line.SKU, line.Variant)
	if i < 0 || c.State.Cart[i].Quantity == line.Quantity {
		return Step{}
	}
	if counter := c.Setup.UI.Rules.Counter; counter.Recounts() && line.Quantity > 0 {
		return cmp.Or(c.visit(shop.Cart), recount(line, counter))
	}
	verb := shop.Increase
	if line.Quantity == 0 {
		verb = shop.Remove
	} else if line.Quantity < c.State.Cart[i].Quantity {
		verb = shop.Decrease
	}
	return cmp.Or(c.visit(shop.Cart), tap(verb, shop.LineKey(line)))
}

func (c chooser) undoCharges() Step {
	if charges := c.Quote().Charges; len(charges) > 0 {
		return tap(charges[0].Undo, "")
	}
	return Step{}
}
