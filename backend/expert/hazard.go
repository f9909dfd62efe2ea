package expert

import "github.com/cartproof/cartproof/backend/shop"

// UndoCharges takes out whatever the open checkout has added to the order.
type UndoCharges struct{}

func (UndoCharges) isAim() {}

func (c classic) undoCharges() Step {
	if charges := c.Quote().Charges; len(charges) > 0 {
		return tap(charges[0].Undo, "")
	}
	return Step{}
}

// hazardEffect explains a step that undoes a charge, or returns "".
func (s Step) hazardEffect() string {
	switch s.Op.Verb {
	case shop.TickAddOn:
		return "The store has ticked an extra that was not asked for, so I untick it."
	case shop.KeepPrice:
		return "The checkout asks more than the listed price, so I go back to that."
	default:
		return ""
	}
}
