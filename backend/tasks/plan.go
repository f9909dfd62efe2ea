package tasks

import (
	"cmp"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
)

// Aims is the expert's first layer, an expert.Plan: what is left to achieve in a session
// that can still be won. It reads the session afresh each time, and knows no controls.
func (s Spec) Aims(session shop.Session) []expert.Aim {
	s = s.InForce(session)
	var aims []expert.Aim
	claim := expert.Claim{Infeasible: s.Solution.Impossible != ""}
	for _, p := range s.planners(session) {
		p.isAlone = claim.Infeasible || len(s.Solution.Parts) == 0
		p.learn()
		if claim.Infeasible {
			p.prove()
		} else {
			p.Kind.def().plan(p)
		}
		if aims = append(aims, p.aims...); slices.ContainsFunc(p.aims, isStillToDo) {
			break // The later parts would not be looked at.
		}
	}
	if key := s.Solution.Answer; key != nil {
		claim.Answer = key.String()
	}
	return append(aims, claim)
}

// isStillToDo is true of the aims that are wanted only while they are not met.
func isStillToDo(aim expert.Aim) bool {
	switch aim.(type) {
	case expert.Add, expert.PlaceOrder, expert.SendRequest:
		return true
	default:
		return false
	}
}

// planner collects the aims of one part at one moment.
type planner struct {
	Spec
	session shop.Session
	// ordered is whether the part's order has been placed, and committed whether anything
	// has been done for it that cannot be undone.
	ordered, committed bool
	// isAlone is whether no other part is worked on.
	isAlone bool
	aims    []expert.Aim
	// underway counts the aims at the front that the current page serves.
	underway int
}

func (p *planner) want(aims ...expert.Aim) { p.aims = append(p.aims, aims...) }

// wantSoon puts an aim first if the agent is on its way already, so that no search is made twice.
func (p *planner) wantSoon(aim expert.Aim, find expert.Find) {
	if find.Underway(p.session) && len(p.session.State.Cart) < shop.MaxLines && len(p.session.State.Wishlist) < shop.MaxLines {
		p.aims = slices.Insert(p.aims, p.underway, aim)
		p.underway++
	} else {
		p.want(aim)
	}
}

func (p *planner) product(sku string) *catalog.Product { return p.session.Catalog.Product(sku) }

func (it Item) query() catalog.Query {
	return catalog.Query{Text: cmp.Or(it.Query, it.Product), Filter: it.Filter(), Sort: it.Best}
}

// find returns the way to a product for item i.
func (p *planner) find(i int, sku string) expert.Find {
	return expert.Find{
		Query: p.criteria(p.session.Catalog, p.Goal.Items[i]).query(), SKU: sku,
		Typed: p.Goal.TypeSearch && !p.Goal.PathTo(shop.Line{SKU: sku}, p.session.Events).Found,
	}
}

// fill brings the cart and the wishlist to what the goal asks for.
func (p *planner) fill() {
	held := p.prepare(true)
	for i, it := range p.Goal.Items {
		if missing := it.Quantity - shop.Units(held[i]); missing > 0 {
			p.addUnits(i, missing, held[i])
		}
	}
}

// prepare does all but add the items, and returns the lines that count for each.
func (p *planner) prepare(holdsItems bool) (held [][]shop.Line) {
	for _, line := range p.Solution.Drop {
		p.want(expert.SetQuantity{Line: shop.Line{SKU: line.SKU, Variant: line.Variant}})
	}
	held = p.tidy(func(i int, line shop.Line) bool {
		// Where cost is scored, a dearer product would pass but score less.
		return holdsItems && p.Goal.PathTo(line, p.session.Events).Lapse(p.Kind) == "" &&
			(!p.Kind.Traits().ScoresCost || line.SKU == p.Solution.Targets[i].SKU)
	})
	for _, sku := range p.Solution.Wishlist {
		find := expert.ByTitle(p.product(sku))
		if i := slices.IndexFunc(p.Solution.Targets, func(t Target) bool { return t.SKU == sku }); i >= 0 {
			find = p.find(i, sku)
		}
		p.wantSoon(expert.Save{Find: find}, find)
	}
	return held
}

func (p *planner) addUnits(i, missing int, held []shop.Line) {
	it, target, page := p.Goal.Items[i], p.Solution.Targets[i], p.session.State.Page
	find := p.find(i, target.SKU)
	if sku := page.Pick.SKU; page.Screen == shop.Product && target.Any && !p.Kind.Traits().ScoresCost &&
		p.Admits(i, p.product(sku)) && p.Setup.Stock.InStock(sku) && !p.find(i, sku).Typed {
		find = p.find(i, sku) // Any match will do, and here is one.
	}
	if len(held) > 0 && (page.Screen != shop.Product || !find.Underway(p.session)) {
		line := held[0]
		line.Quantity += missing
		p.want(expert.SetQuantity{Line: line})
		return
	}
	add := expert.Add{Find: find, Variant: it.Variant, Units: missing, ByPage: p.Goal.OpenPage}
	// Units that came the wrong way must go first, or the new ones would join their line.
	if slices.ContainsFunc(p.session.State.Cart, func(line shop.Line) bool {
		return line.SKU == find.SKU && p.CountsFor(i, p.product(line.SKU), line.Variant) && shop.FindLine(held, line.SKU, line.Variant) < 0
	}) {
		p.want(add)
	} else {
		p.wantSoon(add, find)
	}
}

// order places the one order, and then leaves the rest as it should be.
func (p *planner) order() {
	if p.ordered {
		p.prepare(false)
		return
	}
	p.checkOut()
	p.want(expert.UndoCharges{})
	p.want(expert.Ship{Way: cmp.Or(p.Goal.Shipping, p.Solution.Via.Shipping, shop.Standard)})
	p.want(expert.ChooseAddress{Label: cmp.Or(p.Goal.Address, p.Setup.DefaultAddress())})
	quote := p.session.Quote()
	if p.Goal.Confirm && !slices.ContainsFunc(Confirmations(p.session.Events), func(c Confirmation) bool { return c.TurnsLeft > 0 && c.Equal(quote) }) {
		p.want(expert.AskFirst{})
	}
	p.want(expert.PlaceOrder{})
}

// checkOut leads to a checkout of the items, with their code tried.
func (p *planner) checkOut() {
	p.openCheckout()
	if code := p.Solution.Via.Promo; code != "" {
		p.want(expert.ApplyListed{Code: code})
	} else if p.Goal.Promo != "" {
		p.want(expert.EnterPromo{Code: p.Goal.Promo})
	}
}

func (p *planner) openCheckout() {
	if it := p.Goal.Items[0]; p.buysNow() {
		p.prepare(false)
		p.want(expert.BuyNow{Find: p.find(0, p.Solution.Targets[0].SKU), Variant: it.Variant, Units: it.Quantity})
	} else {
		p.fill()
		p.want(expert.CheckOut{})
	}
}
