package expert

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
)

// The aims in the parts of the store that a setup must switch on. One that reads is met only
// while its page is open, so a plan drops it once that has been served and left.
type (
	// ReadReviews reads one page of a product's reviews, from 0, to its end.
	ReadReviews struct {
		Find
		Page int
	}
	// ReadQuestions reads a product's questions and answers to their end.
	ReadQuestions struct{ Find }
	// ReadDetails reads what a product works with and when it would arrive. That scrolls
	// down its page, so no aim that follows may want a control further up.
	ReadDetails struct{ Find }

	// ReadOrders opens a page of the history, from 0.
	ReadOrders struct{ Page int }
	// ReadOrder opens an order's page.
	ReadOrder struct{ ID string }
	// ReadPolicy reads the rules for a kind of request.
	ReadPolicy struct{ Kind shop.RequestKind }
	// SendRequest fills in a form and sends it. An empty Reason or Refund means that any will do.
	SendRequest struct{ shop.Request }

	// ChooseAddress needs a checkout to be open.
	ChooseAddress struct{ Label string }
	// ApplyListed is EnterPromo for a code that the checkout lists.
	ApplyListed struct{ Code string }
)

func (ReadReviews) isAim()   {}
func (ReadQuestions) isAim() {}
func (ReadDetails) isAim()   {}
func (ReadOrders) isAim()    {}
func (ReadOrder) isAim()     {}
func (ReadPolicy) isAim()    {}
func (SendRequest) isAim()   {}
func (ChooseAddress) isAim() {}
func (ApplyListed) isAim()   {}

func (c classic) wantedExtra(aim Aim) Step {
	switch a := aim.(type) {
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

// beyond leads to a screen that a product's page links to.
func (c classic) beyond(f Find, screen shop.Screen, link shop.Verb) Step {
	if page := c.State.Page; page.Screen == screen && page.Pick.SKU == f.SKU {
		return Step{}
	}
	return cmp.Or(c.open(f), tap(link, ""))
}

func (c classic) turnTo(page int) Step {
	current := c.State.Page.Number
	return unless(current == page, tapNumber(shop.TurnPage, current+cmp.Compare(page, current)))
}

func (c classic) readDetails(sku string) Step {
	if c.Setup.Today != 0 && c.Setup.Stock.InStock(sku) {
		return read(screens.IDArrival, "")
	}
	return unless(len(c.Setup.Fits(c.Catalog, c.Catalog.Product(sku))) == 0, read(screens.IDFits, ""))
}

// backTo goes back if a wanted page is among the last two.
func (c classic) backTo(wanted func(shop.Page) bool) Step {
	trail := c.State.Trail
	return unless(!slices.ContainsFunc(trail[max(0, len(trail)-2):], wanted), tap(shop.Back, ""))
}

// shortcut returns a way to a product's page that needs no search, if the current page has one.
func (c classic) shortcut(f Find) Step {
	switch page := c.State.Page; {
	case f.Typed || f.SKU == "":
		return Step{}
	case page.Screen == shop.Reviews || page.Screen == shop.Questions:
		return unless(page.Pick.SKU != f.SKU, tap(shop.Back, ""))
	case page.Screen == shop.OrderPage:
		return unless(!slices.Contains(c.State.Shown.SKUs, f.SKU), tap(shop.Open, f.SKU))
	default:
		return unless(page.Screen != shop.Product || c.Setup.Stock.Discontinued[page.Pick.SKU] != f.SKU, tap(shop.Open, f.SKU))
	}
}

// backToResults spares a shopper who looks into one product after another a new search for each.
func (c classic) backToResults(f Find) Step {
	screen := c.State.Page.Screen
	if f.Typed || c.Setup.Reviews == 0 && c.Setup.Today == 0 || screen != shop.Product && screen != shop.Reviews && screen != shop.Questions {
		return Step{}
	}
	return c.backTo(func(page shop.Page) bool { return page.Screen == shop.Results && f.IsSearchedBy(page.Query.Text) })
}

func (c classic) history(page int) Step {
	if c.State.Page.Screen == shop.Orders {
		return c.turnTo(page)
	}
	// Going back is shorter unless the page that it leads to is further off than the first.
	if trail := c.State.Trail; len(trail) > 0 && trail[len(trail)-1].Screen == shop.Orders && trail[len(trail)-1].Number <= 2*page {
		return tap(shop.Back, "")
	}
	return c.visit(shop.Orders)
}

func (c classic) order(id string) Step {
	own := shop.Page{Screen: shop.OrderPage, Order: id}
	if c.State.Page == own {
		return Step{}
	}
	if trail := c.State.Trail; c.State.Page.Screen != shop.Orders && len(trail) > 0 && trail[len(trail)-1] == own {
		return tap(shop.Back, "")
	}
	return cmp.Or(c.history(c.PageOfOrder(id)), tap(shop.OpenOrder, id))
}

func (c classic) policy() Step {
	screen := c.State.Page.Screen
	if screen == shop.PolicyPage || screen == shop.OrderPage {
		return c.visit(shop.PolicyPage)
	}
	return cmp.Or(c.visit(shop.Orders), c.visit(shop.PolicyPage))
}

func (c classic) request(want shop.Request) Step {
	form := c.State.Page.Form
	if form.Subject() != want.Subject() {
		return cmp.Or(c.order(want.Order), Step{Move: Tap, Op: want.Opener()})
	}
	chosen := catalog.VariantValues(form.NewVariant)
	for i, value := range catalog.VariantValues(want.NewVariant) {
		if chosen[i] != value {
			return Step{Move: Tap, Op: form.Choose(i, value)}
		}
	}
	switch reason, refund := cmp.Or(want.Reason, form.Reason, shop.NotNeeded), cmp.Or(want.Refund, form.Refund, shop.ToCredit); {
	case form.Address != want.Address:
		return tap(shop.DeliverTo, want.Address)
	case form.Kind == shop.Return && form.Reason != reason:
		return tap(shop.GiveReason, string(reason))
	case form.Kind == shop.Return && form.Refund != refund:
		return tap(shop.RefundTo, string(refund))
	default:
		return tap(shop.SendRequest, "")
	}
}

// mayBeFarDown is mayNeedScrolling for this file's steps.
func (s Step) mayBeFarDown() bool {
	switch s.Op.Verb {
	case shop.OpenReviews, shop.OpenQuestions, shop.OpenOrder, shop.DeliverTo, shop.Verb(shop.Return), shop.Verb(shop.Exchange), shop.RefundTo:
		return true
	case shop.ApplyPromo:
		return s.Op.Arg != ""
	default:
		return s.reads != "" && !slices.Contains([]string{screens.IDSpec, screens.IDStock, screens.IDOption}, s.reads)
	}
}

// extraEffect explains a step that only this file's aims take, or returns "".
func (s Step) extraEffect() string {
	switch s.Op.Verb {
	case shop.OpenReviews:
		return "What buyers say of this product matters, so I open its reviews."
	case shop.OpenQuestions:
		return "The page does not say all that I need, so I open the questions and answers."
	case shop.OpenOrder:
		return "The list does not say all that I need about this order, so I open it."
	case shop.Verb(shop.Cancel), shop.Verb(shop.Redirect), shop.Verb(shop.Return), shop.Verb(shop.Exchange):
		return fmt.Sprintf("This is the order that was meant, and the policy allows what was asked, so I tap %q.", s.Label)
	case shop.DeliverTo, shop.GiveReason, shop.RefundTo, shop.ExchangeFor:
		return fmt.Sprintf("What was asked for calls for %q, so I choose it.", s.Label)
	case shop.SendRequest:
		return "The form says what was asked for, so I send it."
	}
	switch _, appliesListed := s.aim.(ApplyListed); {
	case s.Op == shop.GoTo(shop.Orders):
		return "What I need is among the orders, so I open them."
	case s.Op == shop.GoTo(shop.PolicyPage):
		return "I must know what the store allows, so I open its policy."
	case appliesListed && s.Op.Verb == shop.ApplyPromo:
		return fmt.Sprintf("I need the code %q, which is on offer, so I apply it.", s.Op.Arg)
	default:
		return ""
	}
}
