package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// layOutBars sets the head and the foot of any interface but classic.
func (p *painter) layOutBars() {
	var b bars
	head := newStack(0, 0, wire.Width, 5)
	switch screen := p.State.Page.Screen; {
	case screen == shop.Search:
		p.searchBars(&b)
	case p.Lacks(shop.GoTo(shop.Home)):
		head.bands(p.barRow(p.backButton(), p.nameplate(wire.Width-110, 1, false)))
	default:
		navigationAxis().of(p)(p, &b)
		searchAxis().of(p).entry(p, &b)
		if screen == shop.Home || screen == shop.Results {
			head.bands(p.announcement())
		}
		head.bands(p.nameRow(&b))
	}
	head.bands(b.below...)
	if p.bar == p.card || p.bar == p.page {
		head.bands(p.rule())
	}
	p.head = group(p.bar, wire.Box{3: head.y}, head.nodes...)
	if foot := newStack(0, 0, wire.Width, 2); len(b.foot) > 0 {
		foot.bands(b.foot...)
		p.foot = group(0, wire.Box{3: foot.y}, foot.nodes...)
	}
}

// barRow is a band of the bar. Nodes without a width share what the others leave.
func (p *painter) barRow(nodes ...wire.Node) wire.Node {
	margin, air := 4+2*p.draw("bar margin", 3), 2+p.draw("bar height", 8)
	s := newStack(margin, air, wire.Width-2*margin, len(nodes))
	s.row(air, nodes...)
	return group(0, wire.Box{3: s.y}, s.nodes...)
}

func (p *painter) backButton() wire.Node {
	mark := [...]func() icon{arrowLeftIcon, chevronLeftIcon}[p.draw("back icon", 2)]()
	return wide(40, p.iconButton(IDBack, "Back", mark, p.onBar, shop.Op{Verb: shop.Back}))
}

// nameRow has the way back, the logo, and the controls on each side.
func (p *painter) nameRow(b *bars) wire.Node {
	// A few shops with tabs leave going back to the phone's own key.
	if p.State.Page.Screen != shop.Home && (!b.leadsHome || p.draw("has no back button", 5) > 0) {
		b.start = slices.Insert(b.start, 0, p.backButton())
	}
	room := wire.Width - 16
	for _, n := range slices.Concat(b.start, b.end) {
		room -= n.Box[2] + 6
	}
	var middle []wire.Node
	switch {
	case b.title.Kind == "" && len(b.start) > 2:
		middle = []wire.Node{p.nameplate(room, 2, !b.leadsHome)}
	case b.title.Kind == "":
		middle = []wire.Node{p.nameplate(room, p.draw("name centred", 3)/2, !b.leadsHome)}
	case b.title.Box[2] > 0:
		middle = []wire.Node{p.nameplate(room-b.title.Box[2]-6, 0, !b.leadsHome), b.title}
	case b.leadsHome && len(b.start) > 0:
		middle = []wire.Node{b.title}
	default:
		middle = []wire.Node{wide(36, p.nameplate(36, 0, !b.leadsHome)), b.title}
	}
	return p.barRow(slices.Concat(b.start, middle, b.end)...)
}

// nameplate is the logo with, if there is room, the shop's name. So many halves of the spare room come before it.
func (p *painter) nameplate(room, halves int, leadsHome bool) wire.Node {
	const size = 28
	n := p.text(IDLogo, p.shopName, large+2, p.onBar)
	n.Bold, n.Pad, n.Box[3] = true, 4, touchSize
	n = leading(p.logo(p.onBar, p.bar), size, n)
	n.PadStart = size + 6
	if p.fitted(0, n).Box[2] > room {
		n.Size = p.size(regular + 1)
	}
	if p.fitted(0, n).Box[2] > room {
		n.Kind, n.Text, n.PadStart = wire.Image, "", 0
	}
	indent := max(0, room-max(p.fitted(0, n).Box[2], size+2*n.Pad)-1) * halves / 2
	n.ArtBox[0], n.PadStart = n.ArtBox[0]+indent, n.PadStart+indent
	if leadsHome {
		n.Tap, n.Description = shop.GoTo(shop.Home).String(), p.shopName+", "+p.say("Home")
	}
	return n
}

// announcement is a line above the bar, which some shops have.
func (p *painter) announcement() wire.Node {
	lines := [...]string{freeShipping(), "New arrivals every week", "Thousands of products, one " + p.cart}
	i := p.draw("announcement", 2*len(lines))
	if i >= len(lines) {
		return wire.Node{}
	}
	n := aligned(wire.Center, p.text("", lines[i], small+1, p.accent))
	n.Fill, n.Bold, n.Box[3] = p.tint, true, 22+2*p.draw("announcement height", 7)
	return n
}
