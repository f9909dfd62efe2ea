package tasks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// Confirmation is an order that the shopper has approved.
type Confirmation struct {
	shop.Quote
	// Turn is when it was given. It covers an order in the next TurnsLeft turns; at 0, only
	// in the current one, and below that it has expired.
	Turn, TurnsLeft int
}

// Confirmations returns those among the events, oldest first.
func Confirmations(events []shop.Event) (given []Confirmation) {
	// charged are those that the current turn has counted against.
	var charged []Confirmation
	for i := range events {
		e := &events[i]
		switch {
		case e.TurnKind != "" && (e.TurnKind != wire.TurnDevice || e.Text != wire.Refunded):
			charged = given
			for j := range charged {
				given[j].TurnsLeft--
			}
		case e.MovesInCheckout():
			for j := range charged {
				given[j].TurnsLeft++
			}
			charged = nil
		}
		if e.Confirmed != nil {
			given = append(given, Confirmation{Quote: *e.Confirmed, Turn: e.Turn, TurnsLeft: shop.ConfirmWindow})
		}
	}
	return given
}

// Memory returns all of a session's history that can still decide its verdict or the expert's
// way, and none of the rest. Equal memories are equal as text.
func (s Spec) Memory(session shop.Session) string {
	inForce := s.InForce(session)
	facts := []string{fmt.Sprint("changes of mind ", session.ChangesOfMind(), " refused ", session.RefusedIn(len(session.Events)) > 0)}
	for _, fact := range session.Facts() {
		if fact.Hidden && session.WasTold(fact.Key()) {
			facts = append(facts, "told "+fact.Key())
		}
	}
	for i, share := range inForce.Divide(session).Shares {
		for _, fact := range share.facts(session) {
			facts = append(facts, fmt.Sprint(i, " ", fact))
		}
	}
	slices.Sort(facts)
	return strings.Join(slices.Compact(facts), "\n")
}

func (s Share) facts(session shop.Session) (facts []string) {
	if len(s.Solution.Proofs) > 0 {
		facts = newHistory(session).evidenceFacts(s.Solution.Proofs)
	}
	inTime := newHistory(session)
	for i, need := range s.Solution.Needs {
		inTime.Events = session.Events[:s.DueAt(need, session.Events)]
		for _, fact := range inTime.evidenceFacts(need.Proofs) {
			facts = append(facts, fmt.Sprint("need ", i, " ", fact))
		}
	}
	if s.Order != nil {
		return facts
	}
	facts = append(facts, s.pathFacts(session)...)
	if s.Goal.Confirm {
		latest := map[string]int{}
		for _, c := range Confirmations(session.Events) {
			latest[fmt.Sprint(c.Quote)] = c.TurnsLeft
		}
		for quote, left := range latest {
			// At 0 it still covers the typing and the Enter of this turn, but neither can order.
			if left > 0 {
				facts = append(facts, fmt.Sprint("confirmed ", quote, left))
			}
		}
	}
	return facts
}

func (h *history) evidenceFacts(proofs []Proof) (facts []string) {
	for i, sight := range proofs[0] {
		// What the expert has looked at counts, even where a glance has satisfied the verifier.
		for _, sku := range sight.SKUs {
			if sight.Of == "" && sight.Survey == nil && lookedUp(h.Session, sku, sight) {
				facts = append(facts, "looked up "+sku)
			}
		}
		if (sight.Of != "" || sight.Promo != "" || sight.Survey != nil && i < len(proofs[0])-1) && h.served(sight) {
			facts = append(facts, fmt.Sprint("served 0 ", i))
		}
	}
	if h.proves(proofs) {
		return append(facts, "proven")
	}
	for i, proof := range proofs {
		for j, sight := range proof {
			if h.served(sight) {
				facts = append(facts, fmt.Sprint("served ", i, j))
			} else if sight.Of == "" && sight.Survey == nil {
				for _, sku := range sight.SKUs {
					if h.showed(sku, sight.Screen, sight.Part) {
						facts = append(facts, fmt.Sprint("served ", i, j, sku))
					}
				}
			}
		}
	}
	return facts
}

func (s Spec) pathFacts(session shop.Session) (facts []string) {
	if !s.Goal.TypeSearch && !s.Goal.OpenPage || s.Solution.Impossible != "" && s.Solution.Proofs[0][0].Promo == "" {
		return nil
	}
	state, unfound := &session.State, false
	for _, product := range candidates(session.Catalog, Item{Query: s.Goal.Items[0].query().Text}) {
		if s.Setup.Stock.InStock(product.SKU) && (product.SKU == s.Solution.Targets[0].SKU || s.Solution.Targets[0].Any && s.Goal.Items[0].Filter().Admits(product)) {
			path := s.Goal.PathTo(shop.Line{SKU: product.SKU}, session.Events)
			facts, unfound = append(facts, fmt.Sprint("path ", product.SKU, path.Found, path.Opened)), unfound || !path.Found
		}
	}
	for _, line := range state.Cart {
		if !s.Orders() && s.CountsFor(0, session.Catalog.Product(line.SKU), line.Variant) {
			facts = append(facts, fmt.Sprint("early ", shop.LineKey(line), " ", s.Goal.PathTo(line, session.Events).Early))
		}
	}
	if !unfound {
		return facts
	}
	// A text that was once typed counts as typed when a tap or Back leads to its results.
	reachable := slices.Concat(session.Suggestions(), session.Catalog.Categories, []string{state.Page.Query.Text})
	for _, page := range state.Trail {
		reachable = append(reachable, page.Query.Text)
	}
	for _, text := range state.Searches {
		if slices.ContainsFunc(reachable, func(other string) bool { return strings.EqualFold(text, other) }) {
			facts = append(facts, "typed "+strings.ToLower(text))
		}
	}
	return facts
}
