package expert

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// Towards returns the next move for an aim, without its element or its scrolls, or the zero Step
// if the aim is met. An aim whose effect a session cannot show, such as Add, is never met.
func Towards(aim Aim, s shop.Session) Step { return Lead(wanted(aim, s), s) }

// Lead returns a step if its control is on the screen, and otherwise the step that the
// interface puts before it: opening a panel, closing a sheet, filling in a form.
func Lead(step Step, s shop.Session) Step {
	view := &s.State.View
	way := step.Op
	switch {
	case step.reads != "":
		way = s.WayTo(step.part)
	case step.Move == Confirm && s.State.Page.Screen == shop.Checkout:
		// The confirmation is asked for where the order can be placed.
		if way = s.Way(shop.Op{Verb: shop.PlaceOrder}); way.Verb == shop.PlaceOrder {
			return step
		}
	case way.Verb != "":
		way = s.Way(way)
	}
	if way.Verb == shop.Hide && step.Op.Refines() && view.Sheet().Stages && view.Staged != s.State.Page.Query {
		way = shop.Op{Verb: shop.Apply} // Closing the sheet would lose what it holds.
	}
	if way != step.Op {
		return Step{Move: Tap, Op: way}
	}
	if fields := s.Form(step.Op); step.Move == Type && fields != nil {
		for i, text := range wire.SplitFields(step.Text, len(fields)) {
			if !slices.Equal(strings.Fields(view.Fields[fields[i]]), strings.Fields(text)) {
				return Step{Move: Type, Op: shop.Op{Verb: shop.Fill, Arg: fields[i]}, Text: text}
			}
		}
		step.Move = Tap
	}
	return step
}
