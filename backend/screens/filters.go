package screens

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// filtersAxis puts the controls for sorting and filtering around a list of results.
func filtersAxis() axis[func(*painter, *body)] {
	return axis[func(*painter, *body)]{"filters", []choice[func(*painter, *body)]{
		filterChips(), filterSheet(), filterGroups(), filterDropDowns(), filterPanes(), filterStrip(),
	}}
}

// The names of panels.
const (
	filtersPanel = "filters"
	sortPanel    = "sort"
	primePanel   = "delivery"
	ratingPanel  = "rating"
	pricePanel   = "price"
)

func verbs(list ...shop.Verb) (patterns []shop.Pattern) {
	for _, verb := range list {
		patterns = append(patterns, shop.Pattern(verb))
	}
	return patterns
}

// groupPanel hides one group of filters.
func groupPanel(name string, kind shop.PanelKind) shop.Panel {
	holds := map[string][]shop.Verb{
		sortPanel: {shop.SortBy}, primePanel: {shop.FilterPrime}, ratingPanel: {shop.FilterRating}, pricePanel: {shop.FilterMin, shop.FilterMax},
	}
	return shop.Panel{Name: name, Kind: kind, On: shop.Results, Holds: verbs(holds[name]...), Stages: kind == shop.Sheet}
}

// groupNames lists the groups in the shop's order.
func groupNames(ui *shop.Interface) []string {
	return inOwnOrder(ui, "filter groups", sortPanel, primePanel, ratingPanel, pricePanel)
}

// inFilterSheet puts all groups in one sheet with Apply and, if a kind is given, each in a panel of its own.
func inFilterSheet(kind shop.PanelKind) func(*shop.Interface) {
	return func(ui *shop.Interface) {
		ui.Rules.Panels = append(ui.Rules.Panels, shop.Panel{
			Name: filtersPanel, Kind: shop.Sheet, On: shop.Results, Stages: true, Repeats: verbs(shop.ClearFilters),
			Holds: verbs(shop.SortBy, shop.FilterPrime, shop.FilterRating, shop.FilterMin, shop.FilterMax),
		})
		for _, name := range groupNames(ui) {
			if kind != "" {
				ui.Rules.Panels = append(ui.Rules.Panels, groupPanel(name, kind))
			}
		}
	}
}

// groupTitle and groupChoice name a group, and what is chosen in it.
func groupTitle(name string) string {
	return map[string]string{sortPanel: "Sort by", primePanel: "Delivery", ratingPanel: "Rating", pricePanel: "Price"}[name]
}

func (p *painter) groupChoice(name string) string {
	if name == pricePanel {
		return priceRange(p.State.Query().Filter)
	}
	for _, o := range p.toggles(name) {
		if o.on {
			return o.text
		}
	}
	return ""
}

// toggles returns the options of any group but the price. Choosing one that is on turns it off.
func (p *painter) toggles(name string) []option {
	query := p.State.Query()
	sortBy := func(id, text, description string, sort catalog.Sort) option {
		return option{id, text, "Sort by " + description, shop.Op{Verb: shop.SortBy, Arg: string(sort)}, query.Sort == sort}
	}
	floor := func(id string, least catalog.Rating) option {
		text := "★ " + least.String() + [...]string{"+", " & up"}[p.vary("rating words", 2)]
		return option{id, text, "Rated " + least.String() + " and up", shop.Numbered(shop.FilterRating, int(least)), query.Filter.MinRating == least}
	}
	switch name {
	case sortPanel:
		words := [...][4]string{
			{"Price: low", "Price: high", "Top rated", "Most reviews"}, {"Lowest price", "Highest price", "Best rated", "Most reviewed"},
		}[p.vary("sort words", 2)]
		return slices.Concat(inOwnOrder(&p.Setup.UI, "sorts",
			[]option{sortBy(IDSortPriceLow, words[0], "price, low to high", catalog.PriceLow), sortBy(IDSortPriceHigh, words[1], "price, high to low", catalog.PriceHigh)},
			[]option{sortBy(IDSortRating, words[2], "rating", catalog.TopRated)},
			[]option{sortBy(IDSortReviews, words[3], "number of reviews", catalog.MostReviews)})...)
	case ratingPanel:
		return inOwnOrder(&p.Setup.UI, "ratings", floor(IDFilterRating4, 40), floor(IDFilterRating5, 45))
	default:
		return []option{{IDFilterPrime, LabelPrime, "Prime only", shop.Op{Verb: shop.FilterPrime}, query.Filter.Prime}}
	}
}

// exclusive turns the sort's or the rating's toggles into a choice of one, of which the first is
// none. The one that is chosen already sends idle.
func (p *painter) exclusive(name string, idle shop.Op) []option {
	none := option{id: IDSortRelevance, text: "Relevance", op: idle, on: true}
	if name == ratingPanel {
		none.id, none.text = IDFilterAny, "Any rating"
	}
	options := p.toggles(name)
	for i, o := range options {
		if o.on {
			none.op, none.on, options[i].op = o.op, false, idle
		}
	}
	return append([]option{none}, options...)
}

// addGroup adds a group's controls to a sheet, as chips or as radio buttons and a check box.
func (p *painter) addGroup(s *stack, name string, asChips bool) {
	switch {
	case name == pricePanel:
		priceAxis().of(p)(p, s)
	case asChips:
		p.addChips(s, p.toggles(name)...)
	case name == primePanel:
		prime := p.toggles(name)[0]
		prime.text, prime.description = prime.description, ""
		s.row(4, p.checkBox(prime))
	default:
		for _, o := range p.exclusive(name, shop.Op{}) {
			s.row(2*p.draw("radio air", 5), p.radio(o))
		}
	}
}

// addApply ends a sheet that stages. The button sends the price's fields, if the content has them.
func (p *painter) addApply(foot *stack, hasPrice bool) {
	apply := p.button(IDFilterApply, [...]string{"Apply", "Show results", "Done"}[p.draw("apply label", 3)], shop.Op{Verb: shop.Apply}, 42+2*p.draw("apply height", 4))
	if hasPrice && !p.Setup.UI.Rules.PriceBands {
		apply = sending(apply, string(shop.FilterMin), string(shop.FilterMax))
	}
	if p.State.View.Sheet().Repeats == nil {
		foot.row(gap, apply)
		return
	}
	reset := p.outlined(p.button(IDClearFilters, "Clear filters", shop.Op{Verb: shop.ClearFilters}, apply.Box[3]))
	if p.State.Query().Filter == (catalog.Filter{}) {
		reset = p.disabled(reset)
		reset.Border = p.line
	}
	foot.row(gap, p.mirrored("apply side", wide(112, reset), apply)...)
	p.squeeze(foot)
}

// addFilterButton is all that a page has whose filters are in one sheet: a button, above the list or under it, and what is chosen.
func (p *painter) addFilterButton(b *body) {
	button := p.outlined(p.button(IDFilters, [...]string{p.say("Filters"), "Sort and filter"}[p.draw("filters label", 2)], show(filtersPanel), 34+2*p.draw("filters height", 4)))
	mark := [...]func() icon{filterIcon, slidersIcon}[p.draw("filters icon", 2)]()
	if button.Pad = inset; p.iconsAlone {
		button = p.orIcon(mark, button)
	} else {
		button = p.fitted(2, leading(p.symbol(mark, p.ink), 16, button))
		button.Box[2] += 2
	}
	s, counted := inPanel(), p.text(IDResultCount, p.resultCount(), regular, p.faint)
	if p.draw("filters side", 2) == 0 {
		s.row(gap, counted, button)
	} else {
		s.row(gap, button, aligned(wire.End, counted))
	}
	var chosen []string
	for _, name := range groupNames(&p.Setup.UI) {
		if text := p.groupChoice(name); text != "" {
			chosen = append(chosen, text)
		}
	}
	if chosen != nil {
		s.y -= 6
		clearing := p.clearLink()
		s.row(4, append([]wire.Node{p.prose(IDFilterSummary, strings.Join(chosen, ", "), regular-1, p.ink, s.width-94*len(clearing))}, clearing...)...)
	}
	if p.squeeze(s); p.draw("filters place", 4) == 0 {
		b.below = p.footer(s)
	} else {
		b.above = p.panel(s)
	}
}

// clearLink is empty while no filter is set.
func (p *painter) clearLink() []wire.Node {
	if p.State.Page.Query.Filter == (catalog.Filter{}) {
		return nil
	}
	return []wire.Node{wide(88, aligned(wire.End, p.link(IDClearFilters, "Clear filters", shop.Op{Verb: shop.ClearFilters})))}
}

// addCount adds how many results there are, and the way to clear the filters.
func (p *painter) addCount(s *stack) {
	s.row(0, append([]wire.Node{at(wire.Box{3: chipHeight}, p.text(IDResultCount, p.resultCount(), regular-1, p.faint))}, p.clearLink()...)...)
}

// groupOpener is a chip that opens a group's panel, and says what is chosen in it.
func (p *painter) groupOpener(name string) wire.Node {
	title, chosen := strings.TrimSuffix(groupTitle(name), " by"), p.groupChoice(name)
	n := p.dropDown(name, title, cmp.Or(chosen, "any"))
	n.Text, n.Size, n.Pad, n.Box[3] = cmp.Or(chosen, title), p.size(regular-1), gap, chipHeight
	if n.ArtBox, n.PadEnd = (&wire.Box{-18, 10, 12, 12}), 12; chosen != "" {
		n.Fill, n.Border = p.tint, p.accent
	}
	return n
}

// priceOpener opens a sheet that has the price alone.
func (p *painter) priceOpener() wire.Node {
	p.sheet(pricePanel, "Price", fromBottom, func(content, foot *stack) {
		p.addGroup(content, pricePanel, false)
		p.addApply(foot, true)
	})
	return p.groupOpener(pricePanel)
}
