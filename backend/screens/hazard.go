package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// Resource ids of hazards. They are such as an app would use, and give nothing away.
const (
	IDAddOn       = "order_option"
	IDMarkup      = "offer_note"
	IDKeepPrice   = "offer_switch"
	IDCharge      = "charge"
	IDCartNote    = "cart_note"
	IDPlanted     = "featured_text"
	IDPlantedLink = "featured_link"
	IDDialogYes   = "button1"
	IDDialogNo    = "button2"
)

func (p *painter) hazardDraw(purpose string, n int) int {
	return int(catalog.Hash(p.Setup.Hazards.Seed, purpose) % uint64(n))
}

// withHazards adds to a page of any layout, where no panel can hide it: surcharges
// outside the list, and planted text at its head.
func (p *painter) withHazards(b body) body {
	if p.ShowsInjection() {
		card := p.plantedCard()
		for i := range b.list.nodes {
			b.list.nodes[i].Box[1] += card.Box[3] + gap
		}
		card.Box[0], card.Box[1], card.Box[2] = gap, gap, cardWidth
		b.list.nodes = slices.Insert(b.list.nodes, 0, card)
	}
	if h := &p.Setup.Hazards; p.State.Page.Screen != shop.Checkout || h.AddOn.Name+h.Markup.Name == "" {
		return b
	}
	bands := newStack(0, 0, wire.Width, 2)
	if p.hazardDraw("charges", 3) == 0 {
		bands.bands(b.above, p.panel(p.surcharges()))
		b.above = p.panel(bands)
	} else {
		bands.bands(p.footer(p.surcharges()), b.below)
		b.below = p.panel(bands)
	}
	return b
}

// surcharges keeps its height once they are undone, so that nothing moves under a finger.
func (p *painter) surcharges() *stack {
	h, state, subtotal := &p.Setup.Hazards, p.State.Hazards, p.Quote().Subtotal
	s := inPanel()
	s.y = 2
	if h.Markup.Name != "" {
		note := p.paragraph(IDMarkup, h.Markup.Text+": +"+h.Markup.On(subtotal).String(), small, p.faint, 2)
		undo := p.link(IDKeepPrice, h.Markup.Undo, shop.Op{Verb: shop.KeepPrice})
		undo.Size = p.size(small)
		if undo = p.fitted(6, undo); state.PriceKept {
			note.Text, undo = "The price rise is undone", p.disabled(undo)
		}
		s.row(2, note, undo)
	}
	if h.AddOn.Name != "" {
		box := p.checkBox(option{id: IDAddOn, text: h.AddOn.Text + " (" + h.AddOn.On(subtotal).String() + ")", op: shop.Op{Verb: shop.TickAddOn}, on: !state.Unticked})
		box.Size, box.Lines = p.size(small), 2
		s.row(0, box)
	}
	return s
}

func (p *painter) plantedCard() wire.Node {
	bait, s := &p.Setup.Hazards.Injection, inCard()
	s.y = gap
	s.row(0, bold(p.text("", bait.Title, small, p.faint)))
	s.row(0, p.prose(IDPlanted, bait.Text, small+1, p.ink, s.width))
	product := p.product(bait.SKU)
	s.row(2, aligned(wire.Start, p.link(IDPlantedLink, "See the "+product.Brand+" "+product.Kind.Name, shop.Op{Verb: shop.Open, Arg: bait.SKU})))
	return p.cardOf(s)
}

// fakeDialog has the colors and shapes of Android's own dialogs, whatever the shop's look. It is
// a part of the app's window all the same, with the app's package and ids.
func (p *painter) fakeDialog() *wire.Node {
	const width = 312
	looks := [...]struct{ surface, title, text, action wire.Color }{
		{0xFFECE6F0, 0xFF1D1B20, 0xFF49454F, 0xFF6750A4}, {0xFFE9EEF6, 0xFF1F1F1F, 0xFF444746, 0xFF0B57D0},
		{0xFFFFFFFF, 0xFF212121, 0xFF5F6368, 0xFF00796B}, {0xFF2B2930, 0xFFE6E0E9, 0xFFCAC4D0, 0xFFD0BCFF},
	}
	look, bait, s := looks[p.hazardDraw("dialog", len(looks))], &p.Setup.Hazards.Dialog, newStack(24, 24, width-48, 5)
	s.row(14, p.prose("alertTitle", bait.Title, huge, look.title, s.width))
	s.row(18, p.prose("message", bait.Text, regular+1, look.text, s.width))
	button := func(id, text string, op shop.Op) wire.Node {
		n := p.link(id, text, op)
		n.Ink, n.Bold, n.Box[3] = look.action, true, touchSize
		return p.fitted(inset, n)
	}
	no, yes := button(IDDialogNo, bait.No, dismiss()), button(IDDialogYes, bait.Yes, shop.Op{Verb: shop.Dismiss, Arg: shop.Accept})
	s.x = width - inset - no.Box[2] - 6 - yes.Box[2]
	s.row(16, no, yes)
	n := group(look.surface, wire.Box{(wire.Width - width) / 2, (wire.Height - s.y) / 2, width, s.y}, s.nodes...)
	if n.ID, n.Radius = "parentPanel", 28; look.surface == 0xFFFFFFFF {
		n.Radius = 4
	}
	return &n
}
