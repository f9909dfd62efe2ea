package shop

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

// Offered lists the operations that the current screen has a control for. Do
// refuses all others, so a client can do nothing that a finger could not.
func (s Session) Offered() []Op {
	switch {
	case s.State.Hazards.Dialog:
		return []Op{{Verb: Dismiss}, {Dismiss, Accept}}
	case s.State.Popup && s.Setup.Popup().Lures:
		return []Op{{Verb: Dismiss}, {Dismiss, Lure}}
	case s.State.Popup:
		return []Op{{Verb: Dismiss}}
	case s.Setup.UI.IsClassic():
		return s.available()
	}
	view, offered := &s.State.View, make([]Op, 0, 48)
	offer := func(op Op) {
		if !slices.Contains(offered, op) {
			offered = append(offered, op)
		}
	}
	sheet := view.Sheet()
	// offerPanels offers the controls of nested panels as far as they are open, and reports whether all are.
	offerPanels := func(nested []*Panel) bool {
		if sheet != nil {
			i := slices.Index(nested, sheet)
			if i < 0 {
				return false
			}
			nested = nested[i:]
		}
		for _, panel := range nested {
			switch isOpen := view.IsOpen(panel.Name); {
			case !isOpen:
				offer(view.opener(panel))
				return false
			case panel.Kind == Tab:
				offer(Op{Show, panel.Name})
			case panel.Kind != Step:
				offer(Op{Hide, panel.Name})
			}
		}
		return true
	}
	for _, op := range s.withControls() {
		if offerPanels(s.Holders(op)) || sheet != nil && s.matchesAny(sheet.Repeats, op) {
			offer(op)
			for _, field := range s.Form(op) {
				offer(Op{Fill, field})
			}
		}
	}
	for _, part := range s.Parts() {
		offerPanels(view.Showing(part))
	}
	return offered
}

// withControls lists the page's operations that have a control, whether or not a panel hides it.
func (s *Session) withControls() []Op {
	ops := slices.DeleteFunc(s.available(), s.Lacks)
	if s.State.View.Staging() {
		ops = append(ops, Op{Verb: Apply})
	}
	return ops
}

// Lacks reports whether the interface has no control for the operation on this screen.
func (s *Session) Lacks(op Op) bool { return s.LacksOn(s.State.Page.Screen, op) }

// LacksOn is Lacks for another screen.
func (s *Session) LacksOn(screen Screen, op Op) bool {
	return slices.ContainsFunc(s.Setup.UI.Rules.Absent, func(a Absence) bool { return (a.On == "" || a.On == screen) && s.matchesAny(a.Ops, op) })
}

// Holders returns the page's panels that an operation's control lies in, the outermost first.
func (s *Session) Holders(op Op) (nested []*Panel) {
	for _, panel := range s.State.View.panels {
		if s.matchesAny(panel.Holds, op) || panel.Stages && op.Verb == Apply {
			nested = append(nested, panel)
		}
	}
	return nested
}

// Showing returns the page's panels that a part lies in, the outermost first.
func (v *View) Showing(part Part) []*Panel {
	return slices.DeleteFunc(slices.Clone(v.panels), func(p *Panel) bool { return !p.shows(part) })
}

func (p *Panel) shows(part Part) bool {
	return slices.Contains(p.Shows, part) || slices.Contains(p.Holds, Pattern(part)) ||
		strings.HasPrefix(string(part), optionPrefix) && slices.Contains(p.Holds, Pattern(Select))
}

// Way returns what to do next in order to make an operation: that itself, once it is on offer.
func (s *Session) Way(op Op) Op {
	if sheet := s.State.View.Sheet(); op.MovesView() || op.Verb == Fill || sheet != nil && s.matchesAny(sheet.Repeats, op) {
		return op
	}
	switch next := s.State.View.wayInto(s.Holders(op)); {
	case s.Lacks(op) && s.State.View.Sheet() == nil:
		return Op{Verb: Back}
	case next != Op{}:
		return next
	default:
		return op
	}
}

// WayTo returns what to do next in order to see a part, or the zero Op if it is in the open.
func (s *Session) WayTo(part Part) Op { return s.State.View.wayInto(s.State.View.Showing(part)) }

func (v *View) wayInto(nested []*Panel) Op {
	if sheet := v.Sheet(); sheet != nil && !slices.Contains(nested, sheet) {
		return Op{Hide, sheet.Name}
	}
	if i := slices.IndexFunc(nested, func(p *Panel) bool { return !v.IsOpen(p.Name) }); i >= 0 {
		return v.opener(nested[i])
	}
	return Op{}
}

// opener opens a closed panel or, for a step that is further on, the next step.
func (v *View) opener(panel *Panel) Op {
	passedCurrent := false
	for _, other := range v.panels {
		if panel.Kind != Step || other == panel {
			break
		}
		if other.Kind == Step && passedCurrent {
			return Op{Show, other.Name}
		}
		passedCurrent = passedCurrent || other.Kind == Step && v.IsOpen(other.Name)
	}
	return Op{Show, panel.Name}
}

// Form returns the fields that an operation's button sends, or nil if Enter sends it.
func (s *Session) Form(op Op) []string {
	for _, form := range s.Setup.UI.Rules.Forms {
		if op == (Op{Verb: form.Verb}) {
			return form.Fields
		}
	}
	return nil
}

// typed returns the text that came with an operation, tidied, and whether its fields could have held it.
func (s *Session) typed(op Op, text string) (tidied string, fits bool) {
	fields := len(s.Form(op))
	if op.Verb == Apply && text != "" {
		fields = 2
	}
	if fields == 0 {
		if op.takesText() || op.Verb == Fill || s.takesQuantity(op) {
			tidied = tidy(text)
		}
		return tidied, len(utf16.Encode([]rune(text))) <= wire.MaxFieldLength
	}
	texts := wire.SplitFields(text, fields)
	for i := range texts {
		texts[i] = tidy(texts[i])
	}
	return wire.JoinFields(texts...), wire.FitsFields(text, fields)
}

// Typings counts the fields that a button sends with other text than the view has for them.
func (s *Session) Typings(op Op, text string) (changed int) {
	tidied, _ := s.typed(op, text)
	for i, name := range s.Form(op) {
		if wire.SplitFields(tidied, i+1)[i] != s.State.View.Fields[name] {
			changed++
		}
	}
	if filter := s.State.Query().Filter; op.Verb == Apply && text != "" {
		for i, bound := range []catalog.Cents{filter.MinPrice, filter.MaxPrice} {
			if amount, understood := parseDollars(wire.SplitFields(tidied, 2)[i]); amount != bound || !understood {
				changed++
			}
		}
	}
	return changed
}

const optionPrefix = string(Select) + "#"

// OptionPattern matches the operations that change a product's option of that index.
func OptionPattern(option int) Pattern { return Pattern(optionPrefix + strconv.Itoa(option)) }

// Only matches this operation, and no other of its verb.
func (o Op) Only() Pattern { return Pattern(string(o.Verb) + ":" + o.Arg) }

func (s *Session) matchesAny(patterns []Pattern, op Op) bool {
	for _, pattern := range patterns {
		rest, sameVerb := strings.CutPrefix(string(pattern), string(op.Verb))
		if sameVerb && (rest == "" || rest[0] == ':' && rest[1:] == op.Arg || rest[0] == '#' && pattern == s.optionOf(op) ||
			rest[0] == '@' && rest[1:] == op.recounted()) {
			return true
		}
	}
	return false
}

// optionOf tells which option a Select changes. The one that changes nothing belongs
// to the option whose panel is open, or else to the first.
func (s *Session) optionOf(op Op) Pattern {
	current, chosen := catalog.VariantValues(s.State.Page.Pick.Variant), catalog.VariantValues(op.Arg)
	option := 0
	for i := range min(len(current), len(chosen)) {
		if current[i] != chosen[i] {
			return OptionPattern(i)
		}
		if s.State.View.latest(func(p *Panel) bool { return slices.Contains(p.Holds, OptionPattern(i)) }) != nil {
			option = i
		}
	}
	return OptionPattern(option)
}
