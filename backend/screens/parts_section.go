package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// section is a titled part of a page. An interface hides it by a panel of the same name.
type section struct {
	name, title string
	// summary stands beside the title while the section is closed.
	summary string
	draw    func(*stack)
}

// sections adds a card for each section: in the open, folded, behind a row that opens a
// sheet, or as one of several tabs. Of steps it draws the current one, and no way to another.
func (p *painter) sections(list *stack, sections ...section) {
	view, hasTabs := &p.State.View, false
	for _, sec := range sections {
		var kind shop.PanelKind
		if panel := view.Panel(sec.name); panel != nil {
			kind = panel.Kind
		}
		s, isOpen := inCard(), view.IsOpen(sec.name)
		switch {
		case kind == "" || kind == shop.Step && isOpen:
			s.row(6, p.heading("", sec.title, regular+1))
			sec.draw(s)
		case kind == shop.Step || kind == shop.Tab && hasTabs:
			continue
		case kind == shop.Tab:
			hasTabs = true
			p.addTabs(s, sections)
		case kind == shop.Sheet:
			s.y = 2
			s.row(2-gap, p.foldRow(sec.name, sec.title, sec.summary))
			p.sheet(sec.name, sec.title, fromBottom, func(content, _ *stack) { sec.draw(content) })
		default:
			s.y = 2
			if s.row(2, p.foldRow(sec.name, sec.title, sec.summary)); isOpen {
				sec.draw(s)
			} else {
				s.y -= gap
			}
		}
		s.y += gap
		list.row(gap, p.cardOf(s))
	}
}

// foldRow opens and closes a fold, or opens a sheet.
func (p *painter) foldRow(name, title, summary string) wire.Node {
	op, mark := show(name), chevronDownIcon()
	switch panel := p.State.View.Panel(name); {
	case panel.Kind == shop.Sheet:
		mark = chevronRightIcon()
	case p.State.View.IsOpen(name):
		op, mark, summary = hide(name), chevronUpIcon(), ""
	}
	if summary != "" {
		title += ": " + summary
	}
	n := aligned(wire.Start, p.link(IDFold, title, op))
	n.Box[3], n.Ink, n.Bold, n.Size = touchSize, p.ink, true, p.size(regular+1)
	return trailing(p.symbol(mark, p.faint), 18, n)
}

// addTabs draws the row of those sections that are tabs, and the one that is open.
func (p *painter) addTabs(s *stack, sections []section) {
	view := &p.State.View
	sections = slices.DeleteFunc(slices.Clone(sections), func(sec section) bool { return view.Panel(sec.name) == nil || view.Panel(sec.name).Kind != shop.Tab })
	tabs, lines := make([]wire.Node, len(sections)), make([]wire.Node, len(sections))
	for i, sec := range sections {
		tabs[i], lines[i] = p.link(IDTab, sec.title, show(sec.name)), group(p.line, wire.Box{3: 1})
		tabs[i].Box[3], tabs[i].Ink = 40, p.faint
		if view.IsOpen(sec.name) {
			tabs[i].Ink, tabs[i].Bold, tabs[i].Selected, lines[i] = p.accent, true, true, group(p.accent, wire.Box{3: 3})
		}
	}
	s.y = 2
	s.row(0, tabs...)
	s.row(gap, lines...)
	for _, sec := range sections {
		if view.IsOpen(sec.name) {
			sec.draw(s)
		}
	}
}

// leading puts art of that size before a node's text.
func leading(art []wire.Shape, size int, n wire.Node) wire.Node {
	n.Art, n.ArtBox, n.PadStart = art, &wire.Box{n.Pad, (n.Box[3] - size) / 2, size, size}, size+10
	return n
}

// trailing puts art of that size at a node's far end. The row that gives the node its width finds that end.
func trailing(art []wire.Shape, size int, n wire.Node) wire.Node {
	n.Art, n.ArtBox, n.PadEnd = art, &wire.Box{-size - n.Pad, (n.Box[3] - size) / 2, size, size}, size+4
	return n
}

// strip lays nodes, which must have their widths, in a row that scrolls sideways.
func strip(name string, width, between int, nodes ...wire.Node) wire.Node {
	n, x := wire.Node{Kind: wire.Strip, ID: IDStrip, Name: name, Box: wire.Box{2: width}, Children: nodes}, 0
	for i := range nodes {
		nodes[i].Box[0], nodes[i].Box[1] = x, 0
		anchorArt(&nodes[i])
		x, n.Box[3] = x+nodes[i].Box[2]+between, max(n.Box[3], nodes[i].Box[3])
	}
	return n
}
