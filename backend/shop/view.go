package shop

import (
	"maps"
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

// The verbs of view operations, which change what is in view and nothing in the shop.
const (
	Show Verb = "show" // a panel's name
	Hide Verb = "hide" // a panel's name
	// Fill keeps the text of a form's field, whose name is its argument.
	Fill Verb = "fill"
	// Apply makes the staged sort and filters those of the results. Its text, if
	// it has any, is two fields: the lowest price and the highest.
	Apply Verb = "apply"
)

// Lure is the argument of a Dismiss that also leads Home.
const Lure = "offer"

// View is what an interface adds to a page. Leaving the page forgets it.
type View struct {
	// Open has the names of the open panels, the latest last.
	Open []string
	// Staged is the query that Apply would show, while a panel that stages is open.
	Staged catalog.Query
	// Fields holds what Fill has kept.
	Fields map[string]string

	// panels are those of the interface that hold something on this page.
	panels []*Panel
}

// Panels returns the panels that the page has, in the interface's order.
func (v *View) Panels() []*Panel { return v.panels }

// Panel returns the page's panel of that name, or nil.
func (v *View) Panel(name string) *Panel {
	if i := slices.IndexFunc(v.panels, func(p *Panel) bool { return p.Name == name }); i >= 0 {
		return v.panels[i]
	}
	return nil
}

// IsOpen reports whether the panel of that name is.
func (v *View) IsOpen(name string) bool { return slices.Contains(v.Open, name) }

// Key is the same for views that have the same panels open, in whatever order they were opened.
func (v *View) Key() []string { return slices.Sorted(slices.Values(v.Open)) }

// Sheet returns the sheet that is in front, or nil.
func (v *View) Sheet() *Panel { return v.latest(func(p *Panel) bool { return p.Kind == Sheet }) }

// Staging reports whether a sort or filter would wait for Apply.
func (v *View) Staging() bool { return v.latest(func(p *Panel) bool { return p.Stages }) != nil }

// latest returns the last to be opened of the wanted panels, or nil if all are closed.
func (v *View) latest(wanted func(*Panel) bool) *Panel {
	for _, name := range slices.Backward(v.Open) {
		if panel := v.Panel(name); panel != nil && wanted(panel) {
			return panel
		}
	}
	return nil
}

// Query returns what the controls for sorting and filtering stand at.
func (st *State) Query() catalog.Query {
	if st.View.Staging() {
		return st.View.Staged
	}
	return st.Page.Query
}

func (v *View) open(panel *Panel) {
	if panel.Kind != Sheet && panel.Kind != Fold {
		v.closeAll(func(other *Panel) bool { return other.Kind == panel.Kind })
	}
	v.Open = with(v.Open, panel.Name)
}

// close also closes what was opened within a sheet.
func (v *View) close(panel *Panel) {
	switch i := slices.Index(v.Open, panel.Name); {
	case i < 0:
	case panel.Kind == Sheet:
		v.Open = v.Open[:i]
	default:
		v.Open = without(v.Open, i)
	}
}

func (v *View) closeAll(wanted func(*Panel) bool) {
	v.Open = slices.DeleteFunc(slices.Clone(v.Open), func(name string) bool { return v.Panel(name) == nil || wanted(v.Panel(name)) })
}

// perform carries out an operation that is on offer, of either kind.
func (s *Session) perform(event *Event) {
	state, view, op := &s.State, &s.State.View, event.Op
	from, holders := state.Page, s.Holders(op)
	switch {
	case s.applyHazard(op):
	case op.Verb == Show:
		view.Staged = state.Query()
		view.open(view.Panel(op.Arg))
	case op.Verb == Hide:
		view.close(view.Panel(op.Arg))
	case op.Verb == Fill:
		fields := map[string]string{}
		maps.Copy(fields, view.Fields)
		fields[op.Arg], view.Fields = event.Text, fields
	case op.Verb == Apply:
		state.applyStaged(event.Text)
	case op.Refines() && view.Staging():
		state.stage(op, event.Text)
	default:
		s.apply(event)
		if s.Form(op) != nil {
			view.Fields = nil
		}
	}
	for _, panel := range holders {
		if !state.Notice.Problem && (panel.Kind == Menu || op.Verb == Apply || s.matchesAny(panel.Closes, op)) {
			view.close(panel)
		}
	}
	if to := state.Page; op.Verb == Go || op.Verb == Back || to.Screen != from.Screen || to.Pick.SKU != from.Pick.SKU || to.Query.Text != from.Query.Text {
		*view = View{}
	}
}

// Refines reports whether the operation changes the sort or a filter.
func (o Op) Refines() bool {
	return slices.Contains([]Verb{SortBy, FilterPrime, FilterRating, FilterMin, FilterMax, ClearFilters}, o.Verb)
}

// MovesView reports whether the operation only opens or closes a panel.
func (o Op) MovesView() bool { return o.Verb == Show || o.Verb == Hide }

func (st *State) stage(op Op, text string) {
	draft := State{Page: Page{Query: st.View.Staged}, Notice: st.Notice}
	draft.refine(op, text)
	st.View.Staged, st.Notice = draft.Page.Query, draft.Notice
}

func (st *State) applyStaged(text string) {
	if text != "" {
		prices := wire.SplitFields(text, 2)
		st.stage(Op{Verb: FilterMin}, prices[0])
		st.stage(Op{Verb: FilterMax}, prices[1])
	}
	if !st.Notice.Problem && st.View.Staged != st.Page.Query {
		st.Page.Query, st.Page.Number = st.View.Staged, 0
	}
}

func (s *Session) dismiss(op Op) {
	state := &s.State
	state.PopupPage++
	state.Popup = op.Arg != Lure && state.PopupPage < s.Setup.Popup().Pages
	if op.Arg == Lure {
		state.visit(Page{Screen: Home})
	}
}

// Popup returns the shop's pop-up, whose On is empty if it has none.
func (s *Setup) Popup() Popup {
	if s.UI.IsClassic() {
		return Popup{On: s.Look.Popup}
	}
	return s.UI.Rules.Popup
}

// layOut finds the page's panels, opens its first tab or step, and notes what stays hidden.
func (s *Session) layOut() {
	view, all := &s.State.View, s.panels()
	if len(s.Setup.UI.Rules.Panels) == 0 {
		return
	}
	view.panels = nil
	ops, parts := s.withControls(), s.Parts()
	for i := range all {
		panel := &all[i]
		if (panel.On == "" || panel.On == s.State.Page.Screen) && (slices.ContainsFunc(parts, panel.shows) ||
			slices.ContainsFunc(ops, func(op Op) bool { return s.matchesAny(panel.Holds, op) })) {
			view.panels = append(view.panels, panel)
		}
	}
	view.closeAll(func(*Panel) bool { return false })
	for _, panel := range view.panels {
		if (panel.Kind == Tab || panel.Kind == Step) && view.latest(func(p *Panel) bool { return p.Kind == panel.Kind }) == nil {
			view.Open = append([]string{panel.Name}, view.Open...)
		}
	}
	for _, part := range parts {
		if s.WayTo(part) != (Op{}) {
			s.State.Shown.Hidden = append(s.State.Shown.Hidden, part)
		}
	}
}

// Parts lists the content of the page that a panel could hide.
func (s *Session) Parts() []Part {
	switch s.State.Page.Screen {
	case Product:
		parts := []Part{Specs, Overview}
		for i := range s.Catalog.Product(s.State.Page.Pick.SKU).Options {
			parts = append(parts, OptionPart(i))
		}
		return parts
	case Checkout:
		return []Part{Totals, Offers, Deliveries}
	default:
		return nil
	}
}

// Shows reports whether a part of the screen was in the open.
func (s *Served) Shows(part Part) bool { return !slices.Contains(s.Hidden, part) }

// isCovered reports whether the pop-up, or a sheet that has none of its parts, hides the page.
func (s *Session) isCovered() bool {
	sheet := s.State.View.Sheet()
	return s.State.Popup || sheet != nil && !slices.ContainsFunc(s.Parts(), sheet.shows)
}

// MovesInCheckout reports whether the event only opened or closed a page or section
// of the checkout. A turn that does so is not counted against a confirmation.
func (e *Event) MovesInCheckout() bool { return e.From == Checkout && e.Op.MovesView() && !e.Refused }

func (r *Rules) windowNote() string {
	if !slices.ContainsFunc(r.Panels, func(p Panel) bool { return p.On == Checkout }) {
		return ""
	}
	return " Turns that only move between the checkout's pages or sections are not counted."
}
