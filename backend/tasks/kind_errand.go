package tasks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Errand is several goals of other kinds, where the result of one may feed a later one.
const Errand Kind = "VU-ERRAND"

const fewestGoals, mostGoals = 2, 5

// Subgoal is one goal of an errand.
type Subgoal struct {
	Family Kind `json:"family,omitempty"`
	Tier   Kind `json:"tier,omitempty"`
	Goal
	// Takes is what its first item takes from the result of the goal numbered From, counting from 1.
	Takes Feed `json:"takes,omitempty"`
	From  int  `json:"from,omitempty"`
	// Of is the What of the purchase that is meant, where that goal is about several.
	Of string `json:"of,omitempty"`
}

// Kind returns the family or the tier.
func (g Subgoal) Kind() Kind { return g.Family + g.Tier }

// Answers reports whether the goal is the one that the closing words are for.
func (g Subgoal) Answers() bool { return g.Kind().Asks() || g.Kind().Traits().SoftBudget }

func errand() kindDef {
	return kindDef{
		levelTurns: [MaxLevel]int{60, 100, 160, 240, 320},
		shape:      shape{0, 0, "goals", ""},
		drawRest:   (*draft).drawErrand,
		spoil:      (*draft).spoilErrand,
		request:    writer.errandRequest,
		closing:    writer.errandClosing,
		plan:       func(*planner) {}, // Each part has the plan of its own kind.
		check:      checkErrand,
		tidy:       tidyErrand,
	}
}

// inGoal names the errand's goal in the field of a rejection.
func inGoal(i int, err error) error {
	var r rejection
	if errors.As(err, &r) {
		return rejection{fmt.Sprintf("goals[%d].%s", i, r.field), r.reason}
	}
	return err
}

func tidyErrand(c *catalog.Catalog, g *Goal) {
	for i := range g.Goals {
		sub := &g.Goals[i]
		kind, err := sub.definition().kind()
		if err != nil || kind == Errand {
			continue // checkErrand says why.
		}
		takesQuantity := sub.Takes == FeedQuantity && len(sub.Items) > 0 && sub.Items[0].Quantity == 0
		sub.Goal = sub.definition().tidied(c, kind)
		if sub.setKind(kind); takesQuantity {
			sub.Items[0].Quantity = 0
		}
	}
}

func (g Subgoal) definition() Definition {
	return Definition{Family: string(g.Family), Tier: string(g.Tier), Goal: g.Goal}
}

func (g *Subgoal) setKind(kind Kind) {
	family, tier := kind.familyAndTier()
	g.Family, g.Tier = Kind(family), Kind(tier)
}

func checkErrand(g Goal) error {
	if n := len(g.Goals); n < fewestGoals || n > mostGoals {
		return reject("goals", "%s takes %d to %d, not %d", Errand, fewestGoals, mostGoals, n)
	}
	for i, sub := range g.Goals {
		if err := sub.check(g.Goals[:i]); err != nil {
			return inGoal(i, err)
		}
	}
	return nil
}

func (g Subgoal) check(earlier []Subgoal) error {
	kind, err := g.definition().kind()
	switch {
	case err != nil:
		return err
	case kind == Errand:
		return reject("family", "an errand cannot be a goal of an errand")
	case g.TypeSearch || g.OpenPage:
		return reject("type_search", "the goals of an errand take neither it nor open_page")
	case g.Answers() && slices.ContainsFunc(earlier, Subgoal.Answers):
		return reject("family", "an earlier goal asks for an answer too, and the closing words can give only one")
	case g.Takes == "" && g.From == 0 && g.Of == "":
		return nil
	case !slices.Contains(feeds(), g.Takes):
		return reject("takes", "%q is not one of %q", g.Takes, feeds())
	case g.From < 1 || g.From > len(earlier):
		return reject("from", "it must be the number of an earlier goal, counting from 1")
	case (g.Of != "" || len(earlier[g.From-1].purchases()) > 1) && earlier[g.From-1].purchaseOf(g.Of) < 0:
		return reject("of", "it must be the what of exactly one purchase of goal %d", g.From)
	case len(g.Items) != 1:
		return reject("items", "a goal that takes something from another has exactly one")
	default:
		return nil
	}
}

// solveErrand solves each goal in the one start state, with what it takes from earlier ones filled in.
func solveErrand(c *catalog.Catalog, spec Spec) (Solution, error) {
	var whole Solution
	for i, sub := range spec.Goal.Goals {
		part, err := spec.solveSubgoal(c, sub, whole.Parts)
		if err == nil {
			err = spec.checkApart(c, part, whole.Parts)
		}
		if err != nil {
			return Solution{}, inGoal(i, err)
		}
		whole.add(part)
	}
	for _, line := range spec.Setup.Cart {
		if !slices.ContainsFunc(whole.Parts, func(part Solved) bool { return !slices.Contains(part.Solution.Keep, line) }) {
			whole.Keep = append(whole.Keep, line)
		}
	}
	for i := range whole.Parts {
		whole.Parts[i].Solution.Keep = whole.Keep
	}
	if whole.Impossible != "" {
		whole.Answer = nil
	}
	return whole, nil
}

func (s *Solution) add(part Solved) {
	own := part.Solution
	if s.Parts = append(s.Parts, part); own.Impossible != "" {
		s.Impossible = "part " + partLabel(len(s.Parts)) + ": " + own.Impossible
	}
	if own.Answer != nil {
		s.Answer = own.Answer
	}
	s.Drop, s.Wishlist = append(s.Drop, own.Drop...), append(s.Wishlist, own.Wishlist...)
}

func (s Spec) solveSubgoal(c *catalog.Catalog, sub Subgoal, earlier []Solved) (part Solved, err error) {
	part = Solved{Kind: sub.Kind(), Goal: sub.Goal}
	if sub.Takes != "" {
		source := earlier[sub.From-1]
		if source.isVoid() || source.Solution.Impossible != "" {
			return s.void(c, sub)
		}
		if part.Goal, err = sub.fed(s.with(source).result(c, sub.Of)); err != nil {
			return Solved{}, err
		}
	}
	if err := checkShape(part.Kind, part.Goal); err != nil {
		return Solved{}, err
	}
	if part.Solution, err = solveGoal(c, s.with(part)); err != nil {
		return Solved{}, err
	}
	if sub.Takes == FeedProduct && part.Solution.Impossible == "" && !part.Kind.Asks() {
		if source := earlier[sub.From-1].Solution; len(source.Proofs) > 0 {
			part.Solution.Needs = append(part.Solution.Needs, Need{Name: "product", Proofs: source.Proofs})
		}
	}
	return part, nil
}

// void solves a goal that would take something from one that cannot be done. It asks for nothing. But
// the agent may have done it before it found out, so whatever fits the rest of its item may stay in the cart.
func (s Spec) void(c *catalog.Catalog, sub Subgoal) (Solved, error) {
	if (sub.Order || sub.Kind().Orders()) && sub.Takes != FeedProduct {
		return Solved{}, reject("from", "goal %d cannot be done, so nobody could tell whether this order is right", sub.From)
	}
	v := solver{c.Without(s.Setup.Stock.Unlisted), s.with(Solved{Kind: Errand, Goal: Goal{Remove: sub.Remove, Wishlist: sub.Wishlist}})}
	it := sub.Items[0]
	if like := c.Search(catalog.Query{Text: it.Product + it.Query}).Products; len(like) > 0 && !sub.Kind().Asks() {
		it.Quantity = cmp.Or(it.Quantity, shop.MaxQuantity)
		v.Goal.Items, v.Solution.Targets = []Item{it}, []Target{{SKU: like[0].SKU, Any: true}}
	}
	err := cmp.Or(v.divideCart(), v.findWishes())
	return Solved{Kind: Errand, Goal: v.Goal, Solution: v.Solution}, err
}

func (s Solved) isVoid() bool { return s.Kind == Errand }

// checkApart makes sure that a part can be done whatever is done for the earlier ones, and that no deed could be meant for two.
func (s Spec) checkApart(c *catalog.Catalog, solved Solved, earlier []Solved) error {
	part := s.with(solved).resolved()
	own := part.productKinds(c)
	for i := range earlier {
		other := s.with(earlier[i]).resolved()
		shared := slices.IndexFunc(other.productKinds(c), func(kind *catalog.Kind) bool { return slices.Contains(own, kind) })
		switch {
		case shared >= 0:
			return reject("items", "goals[%d] is about %s too; give each goal its own kind of product", i, other.productKinds(c)[shared].Plural)
		case part.Solution.Impossible != "" && other.Solution.Impossible != "":
			return reject("items", "%s, and goals[%d] cannot be done either; only one goal may be impossible", part.Solution.Impossible, i)
		case part.takesWholeCart() && other.fillsCart():
			return reject("items", "this order takes the whole cart, and goals[%d] leaves something there; put the order first", i)
		}
	}
	return nil
}

func (s Spec) takesWholeCart() bool { return s.Orders() && !s.canBuyNow() }

func (s Spec) fillsCart() bool { return len(s.Goal.Items) > 0 && !s.Orders() && !s.Kind.Asks() }

// productKinds lists the kinds of the products that a part adds, orders, removes, saves or sends back.
func (s Spec) productKinds(c *catalog.Catalog) (kinds []*catalog.Kind) {
	lines := slices.Clone(s.Solution.Drop)
	for _, r := range s.Solution.Requests {
		lines = append(lines, s.pastOrder(c, r.Order).Lines...)
	}
	for _, line := range lines {
		kinds = append(kinds, c.Product(line.SKU).Kind)
	}
	for _, sku := range s.Solution.Wishlist {
		kinds = append(kinds, c.Product(sku).Kind)
	}
	for _, b := range s.Goal.purchases() {
		kinds = append(kinds, nearest(c, b.What).Kind)
	}
	for i, it := range s.Goal.Items {
		switch p := c.Product(s.Solution.Targets[i].SKU); {
		case s.Kind.Asks():
		case p != nil:
			kinds = append(kinds, p.Kind)
		case it.Product+it.Query != "":
			kinds = append(kinds, nearest(c, it.Product+" "+it.Query).Kind)
		}
	}
	return kinds
}

func (s Spec) pastOrder(c *catalog.Catalog, id string) shop.Order {
	for i := range s.Setup.Orders {
		if shop.OrderID(i) == id {
			return s.Setup.PastOrder(c, i)
		}
	}
	return shop.Order{}
}
