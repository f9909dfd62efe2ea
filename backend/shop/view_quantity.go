package shop

import (
	"slices"
	"strconv"
	"strings"
)

// Counter is how an interface sets a quantity. The zero value lists the quantities on a
// product's page, and steps in the cart.
type Counter string

// The counters, each the same on a product's page and in the cart.
const (
	// Stepped goes up or down by one.
	Stepped Counter = "stepped"
	// Listed has a control for every quantity.
	Listed Counter = "listed"
	// Typed has a field. On a product's page, Add and BuyNow send its text too.
	Typed Counter = "typed"
)

// Recounts reports whether the cart has Recount in place of Increase and Decrease.
func (c Counter) Recounts() bool { return c == Listed || c == Typed }

// RecountTo is the operation that gives a line of the cart a quantity or, with 0, the one that is typed.
func RecountTo(line Line, quantity int) Op {
	if quantity == 0 {
		return Op{Recount, LineKey(line)}
	}
	return Op{Recount, LineKey(line) + "=" + strconv.Itoa(quantity)}
}

// LinePanel names a line's copy of the Panel that has EachLine. It is also the pattern of that line's Recounts.
func LinePanel(line Line) string { return string(Recount) + "@" + LineKey(line) }

// panels returns the interface's panels, with a copy for each line of the cart of one that has EachLine.
func (s *Session) panels() []Panel {
	all := s.Setup.UI.Rules.Panels
	i := slices.IndexFunc(all, func(p Panel) bool { return p.EachLine })
	if i < 0 || s.State.Page.Screen != Cart {
		return all
	}
	copies := make([]Panel, len(s.State.Cart))
	for n, line := range s.State.Cart {
		own := []Pattern{Pattern(LinePanel(line))}
		copies[n] = Panel{Name: LinePanel(line), Kind: all[i].Kind, Holds: own, Closes: own}
	}
	return slices.Concat(all[:i], copies, all[i+1:])
}

// recounted returns the LineKey of a Recount.
func (o Op) recounted() string {
	key, _, _ := strings.Cut(o.Arg, "=")
	return key
}

func (s *Session) offerQuantities(ops []Op) []Op {
	counter, current := s.Setup.UI.Rules.Counter, s.State.Page.Pick.Quantity
	if counter == Typed {
		return append(ops, Op{Verb: Quantity})
	}
	for n := 1; n <= MaxPick; n++ {
		if counter != Stepped || n == current-1 || n == current+1 {
			ops = append(ops, Numbered(Quantity, n))
		}
	}
	return ops
}

func (s *Session) offerLineQuantities(ops []Op, line Line) []Op {
	switch s.Setup.UI.Rules.Counter {
	case Typed:
		return append(ops, RecountTo(line, 0))
	case Listed:
		for n := 1; n <= MaxQuantity; n++ {
			ops = append(ops, RecountTo(line, n))
		}
		return ops
	}
	if line.Quantity < MaxQuantity {
		ops = append(ops, Op{Increase, LineKey(line)})
	}
	if line.Quantity > 1 {
		ops = append(ops, Op{Decrease, LineKey(line)})
	}
	return ops
}

// takesQuantity reports whether the operation comes with the text of a quantity's field.
func (s *Session) takesQuantity(op Op) bool {
	return s.Setup.UI.Rules.Counter == Typed && (op.Verb == Quantity || op.Verb == Add || op.Verb == BuyNow || op.Verb == Recount)
}

// readQuantity complains of a text that is no number from 1 to most. An empty one leaves the quantity as it is.
func (st *State) readQuantity(text string, current, most int) (quantity int, understood bool) {
	if text == "" {
		return current, true
	}
	quantity, err := strconv.Atoi(text)
	if err != nil || quantity < 1 || quantity > most {
		st.complain("Enter a quantity from 1 to %d", most)
		return current, false
	}
	return quantity, true
}

// pickQuantity sets the quantity on a product's page, and reports whether the text was understood.
func (st *State) pickQuantity(text string) (understood bool) {
	st.Page.Pick.Quantity, understood = st.readQuantity(text, st.Page.Pick.Quantity, MaxPick)
	return understood
}

// recount returns the line as it has become.
func (st *State) recount(op Op, typed string) *Line {
	key, text, isListed := strings.Cut(op.Arg, "=")
	if !isListed {
		text = typed
	}
	i := st.lineAt(key)
	quantity, _ := st.readQuantity(text, st.Cart[i].Quantity, MaxQuantity)
	if quantity != st.Cart[i].Quantity {
		st.changeQuantity(i, quantity-st.Cart[i].Quantity)
		st.Notice = Notice{Text: "Quantity changed to " + strconv.Itoa(quantity)}
	}
	return new(st.Cart[i])
}
