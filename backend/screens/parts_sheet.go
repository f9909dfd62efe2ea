package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// placement is where a sheet lies over the page.
type placement int

const (
	fromBottom placement = iota
	fromLeft
	fromRight
	fullScreen
	centred
)

const (
	sheetMargin = 16
	sheetRadius = 18
	touchSize   = 44
)

func show(name string) shop.Op { return shop.Op{Verb: shop.Show, Arg: name} }

func hide(name string) shop.Op { return shop.Op{Verb: shop.Hide, Arg: name} }

// sheet draws the panel of that name over the page, if it is the one in front. The
// content scrolls if it must, between the title and the foot, which may stay empty.
func (p *painter) sheet(name, title string, where placement, draw func(content, foot *stack)) {
	if front := p.State.View.Sheet(); front == nil || front.Name != name {
		return
	}
	box := wire.Box{0, 0, wire.Width, wire.Height}
	switch where {
	case fromLeft, fromRight, centred:
		box[2] = 288 + 8*p.draw("sheet width", 4)
	case fromBottom:
		box[3] = 620
	}
	content, foot := newStack(sheetMargin, 4, box[2]-2*sheetMargin, 12), newStack(sheetMargin, inset, box[2]-2*sheetMargin, 4)
	draw(content, foot)
	header, notice := p.sheetHeader(name, title, box[2]), wide(box[2], p.notice())
	footer := group(p.card, wire.Box{0, 0, box[2], max(foot.y+4, 24)}, foot.nodes...)
	room := box[3] - header.Box[3] - notice.Box[3] - footer.Box[3]
	if where == fromBottom || where == centred {
		room = min(room, content.y+4, 520)
	}
	bands := newStack(0, 0, box[2], 4)
	bands.bands(header, wire.Node{Kind: wire.Scroll, ID: IDSheetList, Name: name, Box: wire.Box{3: room}, Children: content.nodes}, notice, footer)
	box[3] = bands.y
	n := group(p.card, box, bands.nodes...)
	switch n.ID = IDSheet; where {
	case fromBottom:
		n.Box[1], n.Radius = wire.Height-box[3], sheetRadius
	case fromRight:
		n.Box[0] = wire.Width - box[2]
	case centred:
		n.Box[0], n.Box[1], n.Radius = (wire.Width-box[2])/2, (wire.Height-box[3])/2, sheetRadius
		n.Children[len(n.Children)-1].Fill = 0 // The foot squares the corners only at the window's edge.
	}
	p.overlay = &n
}

func (p *painter) sheetHeader(name, title string, width int) wire.Node {
	s := newStack(sheetMargin, gap, width-sheetMargin-4, 2)
	heading, closer := p.heading(IDSheetTitle, title, large+1), p.iconButton(IDSheetClose, "Close", closeIcon(), p.ink, hide(name))
	if p.draw("close side", 3) == 0 {
		s.x = 4
		s.row(4, closer, heading)
	} else {
		s.row(4, heading, closer)
	}
	return group(0, wire.Box{0, 0, width, s.y}, s.nodes...)
}

// iconButton is an icon alone, in a box that a finger can hit.
func (p *painter) iconButton(id, description string, mark icon, ink wire.Color, op shop.Op) wire.Node {
	n := described(description, drawing(p.symbol(mark, ink), wire.Box{0, 0, touchSize, touchSize}))
	n.ID, n.Tap, n.ArtBox = id, op.String(), &wire.Box{10, 10, 24, 24}
	return n
}
