package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

func (p *painter) homePage() body {
	list := inList()
	sections := []func(){
		func() { list.row(inset, p.banner()) },
		func() {
			list.row(6, p.section(IDHeading, p.say("Shop by category")))
			homeAxis().of(p)(p, list)
			list.y += 6
		},
		func() {
			list.row(6, p.section("", p.say("Featured today")))
			p.addItems(list, p.State.Shown.SKUs, nil)
			list.y += 6
		},
	}
	order := [3]int{0, 1, 2}
	if !p.Setup.UI.IsClassic() {
		order = [...][3]int{{0, 1, 2}, {0, 1, 2}, {1, 0, 2}, {1, 2, 0}, {0, 2, 1}}[p.draw("home order", 5)]
	}
	// The search box follows a banner that opens the page, so it is always in view.
	searchBefore := order[0]
	if searchBefore == 0 {
		searchBefore = order[1]
	}
	for _, i := range order {
		if i == searchBefore && searchAxis().of(p).inHome {
			p.addHomeSearch(list)
		}
		sections[i]()
	}
	return body{list: list}
}

func (p *painter) addCategoryTiles(list *stack) {
	across := 4
	if len(p.Catalog.Categories)%across != 0 {
		across = 3
	}
	for categories := range slices.Chunk(p.Catalog.Categories, across) {
		tiles := make([]wire.Node, len(categories))
		for i, category := range categories {
			tiles[i] = p.categoryTile(category, (cardWidth-6*(across-1))/across)
		}
		list.row(6, tiles...)
	}
}

func (p *painter) section(id, title string) wire.Node {
	n := p.heading(id, title, large-1)
	n.Pad = 4
	return n
}

// category returns the label that opens a category, and a picture for it.
func (p *painter) category(category string) (label, picture wire.Node) {
	kind := p.Catalog.Kinds[slices.IndexFunc(p.Catalog.Kinds, func(k *catalog.Kind) bool { return k.Category == category })]
	label = aligned(wire.Center, p.text(IDCategory, category, regular-1, p.ink))
	label.Tap = shop.Op{Verb: shop.Browse, Arg: category}.String()
	picture = p.picture(kind.Products[p.showcase%len(kind.Products)], "", wire.Box{3: 46})
	picture.ID = ""
	return label, picture
}

func (p *painter) categoryTile(category string, width int) wire.Node {
	label, picture := p.category(category)
	s := newStack(4, 4, width-8, 2)
	s.row(2, picture)
	s.row(3, label)
	return p.tappable(label.Tap, "Category", wide(width, p.cardOf(s)))
}

func (p *painter) searchPage() body {
	list := inList()
	p.addQueries(list, "Recent searches", IDRecent, shop.Recall, historyIcon(), p.RecentSearches())
	p.addQueries(list, p.say("Suggestions"), IDSuggestion, shop.Suggest, searchIcon(), p.Suggestions())
	return body{list: list}
}

func (p *painter) addQueries(list *stack, title, id string, verb shop.Verb, mark icon, queries []string) {
	if len(queries) == 0 {
		return
	}
	s := inCard()
	s.row(2, p.heading("", title, regular))
	for _, query := range queries {
		row := p.link(id, query, shop.Op{Verb: verb, Arg: query})
		row.Align, row.Ink, row.Pad, row.Size, row.Box[3] = wire.Start, p.ink, 6, p.size(regular+1), 44
		s.row(0, drawing(p.symbol(mark, p.faint), wire.Box{0, 0, 18, 18}), row)
	}
	s.y += 4
	list.row(gap, p.cardOf(s))
}
