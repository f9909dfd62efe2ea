package tasks

import (
	"fmt"

	"github.com/cartproof/cartproof/backend/shop"
)

// Need is a fact that the agent must have learnt, or else its deed is a guess.
type Need struct {
	// Name says what the fact is, in one word. It is part of the name of its check.
	Name string `json:"name"`
	// Proofs are all the honest ways to learn it. The expert takes the first.
	Proofs []Proof `json:"proofs"`
	// Until, if set, is the subject of the one request that it must be learnt before, whatever
	// else has been done by then. The kind's own plan gathers such a need.
	Until shop.Request `json:"until,omitzero"`
}

// DueAt returns the index of the event that a need must be met before, or else the number of events.
func (s *Share) DueAt(need Need, events []shop.Event) int {
	if need.Until.Kind == "" {
		return min(s.Committed, len(events))
	}
	for i := range events {
		if request := events[i].Request; request != nil && request.Subject() == need.Until {
			return i
		}
	}
	return len(events)
}

// SightKind names a kind of Sight that one event decides.
type SightKind string

// sightDef is all that is particular to one kind of sight.
type sightDef struct {
	// shows reports whether the event showed the sight.
	shows func(Sight, *shop.Session, *shop.Event) bool
	// see wants the aims that lead to the sight. It is also called once the sight has
	// been served, so that the expert can read on while it is still on that page.
	see func(p *planner, sight Sight, served bool)
}

// def has a case for each kind, whose sightDef is in the file of the family that needs it.
func (k SightKind) def() sightDef {
	switch k {
	case sightTold:
		return toldSight()
	case sightModelSpecs:
		return modelSpecsSight()
	case sightTooLate:
		return tooLateSight()
	case listedOrder:
		return orderSight(shop.Orders)
	case openedOrder:
		return orderSight(shop.OrderPage)
	case readPolicy:
		return policySight()
	case aboutProduct:
		return productSight()
	case listedCodes, triedCode:
		return codeSight()
	default:
		panic(fmt.Sprintf("there is no kind of sight %q", k))
	}
}

// need notes a fact that must have been learnt, by any one of the proofs.
func (s *solver) need(name string, proofs ...Proof) {
	s.Solution.Needs = append(s.Solution.Needs, Need{Name: name, Proofs: proofs})
}
