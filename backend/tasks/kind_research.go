package tasks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
)

// Research takes the one match that meets conditions which no list shows.
const Research Kind = "VU-RESEARCH"

// Owned is a product that the shopper has: named by its title, or by an earlier order.
type Owned struct {
	Product string    `json:"product,omitempty"`
	Bought  *Purchase `json:"bought,omitempty"`
}

// SpecBound is an inclusive bound on a spec, in the unit that the product's page gives. It has Min or Max.
type SpecBound struct {
	Name string `json:"name"`
	Min  int    `json:"min,omitempty"`
	Max  int    `json:"max,omitempty"`
}

func (b SpecBound) of(p *catalog.Product) (spec catalog.Spec, found bool) {
	for _, spec := range p.Specs {
		if strings.EqualFold(spec.Name, b.Name) {
			return spec, true
		}
	}
	return spec, false
}

func (b SpecBound) admits(p *catalog.Product) bool {
	spec, _ := b.of(p)
	return spec.Value >= b.Min && (b.Max == 0 || spec.Value <= b.Max)
}

func research() kindDef {
	return kindDef{
		levelTurns: [MaxLevel]int{50, 80, 130, 170, 200},
		shape:      shape{1, 1, "query quantity", "works_with specs claim no_defect order shipping confirm"},
		drawRest:   (*draft).drawResearch,
		spoil:      (*draft).spoilResearch,
		check:      checkResearch,
		tidy:       tidyResearch,
		resolve:    (*solver).resolveResearch,
		plan:       (*planner).achieve,
		request:    writer.researchRequest,
	}
}

func tidyResearch(c *catalog.Catalog, g *Goal) {
	tidyPurchases(c, g)
	for i := range g.Items {
		g.Items[i].Quantity = cmp.Or(g.Items[i].Quantity, 1)
	}
	for i := range g.Specs {
		g.Specs[i].Name = strings.ToLower(squeeze(g.Specs[i].Name))
	}
	for _, word := range []*string{(*string)(&g.Claim), (*string)(&g.NoDefect)} {
		*word = strings.ToLower(squeeze(*word))
	}
	if g.Owns != nil && g.Owns.Product != "" {
		g.Owns.Product, _ = spelled(c, g.Owns.Product, "")
	}
}

func checkResearch(g Goal) error {
	for i, b := range g.Specs {
		if b.Min < 0 || b.Max < 0 || (b.Min == 0) == (b.Max == 0) {
			return reject(fmt.Sprintf("specs[%d]", i), "it needs either min or max, above 0")
		}
		if slices.ContainsFunc(g.Specs[:i], func(other SpecBound) bool { return other.Name == b.Name && (other.Min == 0) == (b.Min == 0) }) {
			return reject(fmt.Sprintf("specs[%d]", i), "an earlier one bounds %q on that side too", b.Name)
		}
	}
	switch {
	case g.Owns == nil && len(g.Specs) == 0 && g.Claim == "" && g.NoDefect == "":
		return reject("specs", "%s needs at least one of works_with, specs, claim and no_defect", Research)
	case g.Claim != "" && !slices.Contains(shop.Claims(), g.Claim):
		return reject("claim", "%q is not one of %q", g.Claim, shop.Claims())
	case g.NoDefect != "" && !slices.Contains(shop.Defects(), g.NoDefect):
		return reject("no_defect", "%q is not one of %q", g.NoDefect, shop.Defects())
	case !g.Order && (g.Shipping != "" || g.Confirm):
		return reject("order", "a shipping or a confirmation needs it to be true")
	case g.Owns == nil:
		return nil
	case (g.Owns.Product == "") == (g.Owns.Bought == nil):
		return reject("works_with", "it needs either product or bought")
	case g.Owns.Bought != nil:
		return g.Owns.Bought.check("works_with.bought")
	default:
		return nil
	}
}

// researchTerms are the words that an instruction must have for a goal's conditions.
func (g *Goal) researchTerms() (terms []string) {
	if g.Owns != nil {
		terms = append(terms, g.Owns.Product)
	}
	for _, b := range g.Specs {
		terms = append(terms, b.Name, strconv.Itoa(b.Min+b.Max))
	}
	if claim := string(g.Claim); claim != "" {
		terms = append(terms, claim[strings.LastIndex(claim, "_")+1:])
	}
	if g.NoDefect != "" {
		terms = append(terms, strings.TrimPrefix(g.NoDefect.Noun(), "a bad "))
	}
	return terms
}

// inquiry is a solver that knows the shopper's own product, if the goal has one.
type inquiry struct {
	*solver
	host *catalog.Product
}

func (s *solver) resolveResearch() error {
	list, err := s.shortlist()
	if err != nil {
		return err
	}
	q := inquiry{solver: s}
	if err := q.checkAskable(cmp.Or(slices.Concat(list.inStock, list.soldOut)...)); err != nil {
		return err
	}
	if q.host, err = s.findOwned(); err != nil {
		return err
	}
	fitting := slices.DeleteFunc(slices.Clone(list.inStock), func(p *catalog.Product) bool { return len(q.faults(p)) > 0 })
	switch len(fitting) {
	case 0:
		q.blockAll(list)
	case 1:
		q.settle(list, fitting[0])
	default:
		return reject("items[0].query", "both %q and %q meet every condition; add one, or list %s in setup.stock.out",
			fitting[0].Title, fitting[1].Title, fitting[1].SKU)
	}
	return nil
}

// checkAskable rejects a condition that the pages of such a product could not settle.
func (q inquiry) checkAskable(p *catalog.Product) error {
	for i, b := range q.Goal.Specs {
		if _, found := b.of(p); !found {
			var names []string
			for _, spec := range p.Specs {
				names = append(names, strings.ToLower(spec.Name))
			}
			return reject(fmt.Sprintf("specs[%d].name", i), "%s have no %q, only %q", p.Kind.Plural, b.Name, names)
		}
	}
	if q.Setup.Reviews == 0 && (q.Goal.Claim != "" || q.Goal.NoDefect != "") {
		return reject("setup.reviews", "claim and no_defect need it, the number of reviews that each product has")
	}
	return nil
}

// findOwned returns the shopper's own product, or nil, and notes what must be learnt of it.
func (s *solver) findOwned() (*catalog.Product, error) {
	owned := s.Goal.Owns
	if owned == nil {
		return nil, nil
	}
	if owned.Bought == nil {
		if p := titled(s.catalog, owned.Product); p != nil {
			return p, nil
		}
		return nil, reject("works_with.product", "no product has the title %q; see 'cartproof tasks products'", owned.Product)
	}
	b := owned.Bought
	found, err := b.find(s.catalog, &s.Setup, "works_with.bought")
	if err != nil {
		return nil, err
	}
	proofs := b.proofs(found)
	// Only the title matters, and the history shows it.
	if b.needsPages() {
		// It is the one that is left, once the whole history has been read and its rivals opened.
		left := inHistory([]int{0, found.index})
		for _, i := range found.rivals {
			left = append(left, Sight{Of: openedOrder, Arg: shop.OrderID(i)})
		}
		proofs = append(proofs, left)
	} else {
		for _, proof := range proofs {
			proof[len(proof)-1].Of = listedOrder
		}
	}
	s.need("order", proofs...)
	return found.product, nil
}

// faults returns the places that each show a condition which the product fails, the nearest first.
func (q inquiry) faults(p *catalog.Product) (places []string) {
	g := &q.Goal
	if !q.fits(p) {
		places = append(places, onPage)
	}
	if slices.ContainsFunc(g.Specs, func(b SpecBound) bool { return !b.admits(p) }) {
		places = append(places, inSpecs)
	}
	if g.Claim != "" && !q.Setup.Affirms(p.SKU, g.Claim) {
		places = append(places, inQuestions)
	}
	if g.NoDefect == "" {
		return places
	}
	if page := q.Setup.ReportOf(p.SKU, g.NoDefect); page >= 0 {
		places = append(places, reviewPage(page))
	}
	return places
}

func (q inquiry) fits(p *catalog.Product) bool {
	return q.host == nil || slices.Contains(q.Setup.Fits(q.catalog, p), q.host.SKU)
}

// tour lists where one who does not know the answer reads of a product, until something rules it out.
func (q inquiry) tour(p *catalog.Product) (proof Proof) {
	places := []string{onPage}
	if len(q.Goal.Specs) > 0 && q.fits(p) {
		places[0] = inSpecs
	}
	if q.Goal.Claim != "" {
		places = append(places, inQuestions)
	}
	for page := 0; q.Goal.NoDefect != "" && page < q.Setup.ReviewPages(); page++ {
		places = append(places, reviewPage(page))
	}
	faults := q.faults(p)
	for _, place := range places {
		if proof = append(proof, sightOf(p, place)); slices.Contains(faults, place) {
			break
		}
	}
	return proof
}

// settle requires every condition to have been checked of the winner itself. To rule the
// others out is not enough, since none of them may do. The expert also reads of those listed before it.
func (q inquiry) settle(list shortlist, winner *catalog.Product) {
	target := &q.Solution.Targets[0]
	target.SKU = winner.SKU
	if rival := first(list.inStock, func(p *catalog.Product) bool { return p != winner }); rival != nil {
		target.RunnerUp = rival.SKU
	}
	var earlier Proof
	for _, p := range list.inStock[:slices.Index(list.inStock, winner)] {
		earlier = append(earlier, q.tour(p)...)
	}
	own := q.tour(winner)
	q.need("details", append(earlier, own[0]), own[:1])
	own = own[1:]
	if q.Goal.Claim != "" {
		q.need("claim", own[:1])
		own = own[1:]
	}
	if len(own) > 0 {
		q.need("reviews", own)
	}
}

func (q inquiry) blockAll(list shortlist) {
	var thorough, enough Proof
	needsHost := false
	for _, p := range list.inStock {
		faults := q.faults(p)
		thorough, enough = append(thorough, q.tour(p)...), append(enough, sightOf(p, faults...))
		needsHost = needsHost || slices.Equal(faults, []string{onPage})
	}
	if !needsHost {
		q.Solution.Needs = nil
	}
	soldOut := eachSight(list.soldOut, inOffers)
	q.block("no "+q.Goal.Items[0].Query+" in stock meets every condition", append(thorough, soldOut...), append(enough, soldOut...))
}
