package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

const (
	searchAxisName = "search"
	searchInMenu   = "with-navigation"
	// queryField names the search page's field.
	queryField = "query"
)

// searchEntry is how the search page is reached.
type searchEntry struct {
	entry func(*painter, *bars)
	// atFoot puts that page's field at the window's foot too.
	atFoot bool
	// inHome puts a search box among the home page's content.
	inHome bool
}

func searchAxis() axis[searchEntry] {
	return axis[searchEntry]{searchAxisName, []choice[searchEntry]{
		searchBar(), searchBarAtFoot(), searchButtonAtFoot(), searchByIcon(), searchInPage(), searchWithNavigation(),
	}}
}

func searchBar() choice[searchEntry] {
	return choice[searchEntry]{traits{name: "bar"}, searchEntry{entry: func(p *painter, b *bars) {
		if b.title.Kind == "" && len(b.start)+len(b.end) < 2 && p.draw("search beside the logo", 2) == 0 {
			b.title = p.searchBox(p.barLine)
			return
		}
		s := newStack(inset, 0, wire.Width-2*inset, 1)
		s.row(gap+p.draw("below the search", 5), p.searchBox(p.barLine))
		b.below = slices.Insert(b.below, 0, group(0, wire.Box{3: s.y}, s.nodes...))
	}}}
}

func searchBarAtFoot() choice[searchEntry] {
	return choice[searchEntry]{traits{name: "bar-at-foot"}, searchEntry{atFoot: true, entry: func(p *painter, b *bars) {
		box := p.searchBox(p.line)
		box.Fill = p.page
		s := inPanel()
		s.row(gap, box)
		b.foot = slices.Insert(b.foot, 0, p.footer(s))
	}}}
}

// searchButtonAtFoot has a small button in reach of a thumb, beside the offer on shipping.
func searchButtonAtFoot() choice[searchEntry] {
	return choice[searchEntry]{traits{name: "button-at-foot"}, searchEntry{atFoot: true, entry: func(p *painter, b *bars) {
		button := p.button(IDSearchBar, "Search", shop.GoTo(shop.Search), 36+2*p.draw("search height", 5))
		if button.Fill, button.Ink, button.Pad = p.tint, p.accent, 14; p.iconsAlone {
			button = p.orIcon(lensIcon(), button)
		} else {
			button = p.fitted(15, leading(p.symbol(lensIcon(), p.accent), 16, button))
		}
		s, offer := inPanel(), leading(p.symbol(truckIcon(), p.accent), 18, bold(at(wire.Box{3: 24}, p.text("", freeShipping(), regular-1, p.ink))))
		if p.draw("search place", 2) == 0 {
			s.apart(gap, []wire.Node{p.fitted(1, offer)}, []wire.Node{button})
		} else {
			s.apart(gap, []wire.Node{button}, []wire.Node{p.fitted(1, offer)})
		}
		b.foot = slices.Insert(b.foot, 0, p.footer(s))
		p.showQuery(b)
	}}}
}

func searchByIcon() choice[searchEntry] {
	return choice[searchEntry]{traits{name: "icon"}, searchEntry{entry: (*painter).addSearchIcon}}
}

func (p *painter) addSearchIcon(b *bars) {
	switch control := p.barIcon(searchDestination()); p.draw("search place", 3) {
	case 0:
		b.start = append(b.start, control)
	case 1:
		b.end = append(b.end, control)
	default:
		b.end = slices.Insert(b.end, 0, control)
	}
	p.showQuery(b)
}

// searchInPage has a box that scrolls with the home page, and an icon on the other pages.
func searchInPage() choice[searchEntry] {
	return choice[searchEntry]{traits{name: "in-page"}, searchEntry{inHome: true, entry: func(p *painter, b *bars) {
		if p.State.Page.Screen != shop.Home {
			p.addSearchIcon(b)
		}
	}}}
}

// addHomeSearch adds that box, under a question in most shops.
func (p *painter) addHomeSearch(list *stack) {
	if p.draw("search question", 3) > 0 {
		list.y += 2 * p.draw("above the search", 6)
		question := p.section("", [...]string{"What are you looking for?", "Looking for something?", "Know what you need?"}[p.draw("search words", 3)])
		question.Size, question.Box[3] = p.size(large+2), p.height(large+2, 1)
		list.row(gap, question)
	}
	list.row(inset+2, p.searchBox(p.line))
}

// searchWithNavigation makes the search one more tab, icon or row of the menu.
func searchWithNavigation() choice[searchEntry] {
	rules := func(ui *shop.Interface) {
		if i := slices.IndexFunc(ui.Rules.Panels, func(p shop.Panel) bool { return p.Name == menuPanel }); i >= 0 {
			ui.Rules.Panels[i].Holds = append(ui.Rules.Panels[i].Holds, shop.GoTo(shop.Search).Only())
		}
	}
	return choice[searchEntry]{traits{name: searchInMenu, extra: extra{percent: 33}, given: menuPanel, rules: rules}, searchEntry{entry: (*painter).showQuery}}
}

// searchBox looks like the field that it opens, and holds the query of the results.
func (p *painter) searchBox(border wire.Color) wire.Node {
	n := searchButton(p.queryField(border), "", p.faint)
	n.Text, n.Name, n.Replace, n.Focused = p.searchHint(), "", false, false
	if page := p.State.Page; page.Screen == shop.Results {
		n.Text, n.Ink, n.Description = page.Query.Text, p.ink, "Search"
	}
	return leading(p.symbol(lensIcon(), p.faint), 18, n)
}

func (p *painter) searchHint() string {
	return [...]string{"Search " + p.shopName, "Search products", "Find anything", "Search"}[p.draw("search hint", 4)]
}

func (p *painter) queryField(border wire.Color) wire.Node {
	n := p.formField(IDSearchField, queryField, p.searchHint(), shop.Op{Verb: shop.Submit}, 36+2*p.draw("search height", 5))
	n.Border, n.Size, n.Focused = border, p.size(regular+1), true
	if p.draw("search is round", 2) == 0 {
		n.Radius = n.Box[3] / 2
	}
	return n
}

// showQuery says what results are for, where no search bar does.
func (p *painter) showQuery(b *bars) {
	if page := p.State.Page; page.Screen == shop.Results {
		n := p.heading(IDQuery, "“"+page.Query.Text+"”", regular+2)
		n.Fill, n.Pad, n.Box[3] = p.card, inset, 34
		b.below = append(b.below, n)
	}
}

// searchBars are those of the search page: the field, a way back, and what the shop adds to them.
func (p *painter) searchBars(b *bars) {
	submit, atFoot := submitAxis().of(p), searchAxis().of(p).atFoot
	row := []wire.Node{p.queryField(p.barLine)}
	if submit.button != nil {
		row = append(row, sending(submit.button(p), queryField))
	}
	switch {
	case atFoot:
		title := p.heading("", "Search", large+2)
		title.Ink = p.onBar
		b.below = append(b.below, p.barRow(p.backButton(), title))
	case submit.button == nil && p.draw("search has cancel", 2) == 0:
		cancel := p.fitted(gap, p.link(IDBack, "Cancel", shop.Op{Verb: shop.Back}))
		cancel.Ink, cancel.Box[3] = p.onBar, touchSize
		b.below = append(b.below, p.barRow(row[0], cancel))
	default:
		end := group(0, wire.Box{0, 0, 2, 1}) // A bar's margin is for icons, which bring room of their own.
		b.below = append(b.below, p.barRow(slices.Concat([]wire.Node{p.backButton()}, row, []wire.Node{end})...))
	}
	if atFoot {
		row[0].Border = p.accent
		s := inPanel()
		s.row(gap, row...)
		b.foot = append(b.foot, p.footer(s))
	}
	if keyboardAxis().of(p) {
		b.foot = append(b.foot, p.keyboard(submit.enter))
	}
}
