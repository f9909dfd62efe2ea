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
	for i := range events {
		e := &events[i]
		if e.TurnKind != "" && (e.TurnKind != wire.TurnDevice || e.Text != wire.Refunded) {
			for j := range given {
				given[j].TurnsLeft--
			}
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
	var facts []string
	if len(s.Solution.Proofs) > 0 {
		facts = s.evidenceFacts(session)
	}
	if len(session.NewOrders()) == 0 {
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
	}
	slices.Sort(facts)
	return strings.Join(slices.Compact(facts), "\n")
}

func (s Spec) evidenceFacts(session shop.Session) (facts []string) {
	for i, sight := range s.Solution.Proofs[0] {
		// What the expert has looked at counts, even where a glance has satisfied the verifier.
		for _, sku := range sight.SKUs {
			if sight.Survey == nil && lookedUp(session, sku, sight.Screen) {
				facts = append(facts, "looked up "+sku)
			}
		}
		if (sight.Promo != "" || sight.Survey != nil && i < len(s.Solution.Proofs[0])-1) && sight.Served(session) {
			facts = append(facts, fmt.Sprint("served 0 ", i))
		}
	}
	if s.Solution.Proven(session) {
		return append(facts, "proven")
	}
	served := servedScreens(session)
	for i, proof := range s.Solution.Proofs {
		for j, sight := range proof {
			if sight.isAmong(session, served) {
				facts = append(facts, fmt.Sprint("served ", i, j))
			} else if sight.Survey == nil {
				for _, sku := range sight.SKUs {
					if (Sight{SKUs: []string{sku}, Screen: sight.Screen}).isAmong(session, served) {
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
		if !s.Kind.Orders() && s.CountsFor(0, session.Catalog.Product(line.SKU), line.Variant) {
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
