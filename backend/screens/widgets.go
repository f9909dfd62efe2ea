package screens

import (
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/typeface"
	"github.com/cartproof/cartproof/backend/wire"
)

// Distances, in units.
const (
	gap        = 8
	inset      = 12
	cardWidth  = wire.Width - 2*gap
	innerWidth = cardWidth - 2*inset
	cardRadius = 12
	chipHeight = 32
)

// Text sizes before the font scale.
const (
	small   = 11
	regular = 13
	large   = 16
	huge    = 20
)

// painter lays out one session's screen in its look.
type painter struct {
	shop.Session
	theme
	vocabulary
	scale      int
	iconsAlone bool
	// head and foot are the shop's bars, and overlay is the sheet in front once its page has drawn it.
	head, foot wire.Node
	overlay    *wire.Node
}

// draw returns a number below n that is the same on every screen of the interface.
func (p *painter) draw(purpose string, n int) int { return p.Setup.UI.Draw(purpose, n) }

// fitted makes a node as wide as its text needs, in the shop's typeface, with a margin on each side.
func (p *painter) fitted(margin int, n wire.Node) wire.Node {
	return wide(typeface.Width(p.face, n.Text, n.Size, n.Bold)+2*max(margin, n.Pad)+n.PadStart+n.PadEnd, n)
}

func (p *painter) size(base int) int { return (base*p.scale + 50) / 100 }

// height is what so many lines of text need, in any front end's font.
func (p *painter) height(base, lines int) int { return lines*p.size(base)*6/5 + 3 }

func (p *painter) product(sku string) *catalog.Product { return p.Catalog.Product(sku) }

// text is one line, as high as it needs to be.
func (p *painter) text(id, text string, base int, ink wire.Color) wire.Node {
	return wire.Node{Kind: wire.Text, ID: id, Text: text, Size: p.size(base), Ink: ink, Box: wire.Box{3: p.height(base, 1)}}
}

func (p *painter) paragraph(id, text string, base int, ink wire.Color, lines int) wire.Node {
	n := p.text(id, text, base, ink)
	n.Lines, n.Box[3] = lines, p.height(base, lines)
	return n
}

func (p *painter) heading(id, text string, base int) wire.Node {
	n := bold(p.text(id, text, base, p.ink))
	n.Heading = true
	return n
}

// button is filled with the colour that calls to action.
func (p *painter) button(id, text string, op shop.Op, height int) wire.Node {
	return wire.Node{
		Kind: wire.Button, ID: id, Text: text, Tap: op.String(), Box: wire.Box{3: height},
		Fill: p.action, Ink: p.onAction, Radius: height / 2, Size: p.size(regular), Bold: true, Align: wire.Center,
	}
}

// link is a button that is only words.
func (p *painter) link(id, text string, op shop.Op) wire.Node {
	n := p.button(id, text, op, chipHeight)
	n.Fill, n.Ink, n.Radius, n.Bold = 0, p.accent, 0, false
	return n
}

func (p *painter) outlined(n wire.Node) wire.Node {
	n.Fill, n.Border, n.Ink = p.card, p.line, p.ink
	return n
}

func (p *painter) chip(id, text string, op shop.Op, on bool) wire.Node {
	n := p.outlined(p.button(id, text, op, chipHeight))
	n.Kind, n.Checked, n.Bold, n.Radius, n.Size = wire.Toggle, on, false, gap, p.size(regular-1)
	if on {
		n.Fill, n.Border, n.Ink = p.accent, 0, p.onAccent
	}
	return n
}

func (p *painter) field(id, hint string, op shop.Op, height int) wire.Node {
	return p.outlined(wire.Node{
		Kind: wire.Field, ID: id, Hint: hint, Submit: op.String(), Box: wire.Box{3: height},
		Radius: gap, Size: p.size(regular), Pad: inset,
	})
}

func (p *painter) picture(product *catalog.Product, variant string, box wire.Box) wire.Node {
	art, backdrop := product.Picture(variant, p.pictures, p.well)
	return wire.Node{Kind: wire.Image, ID: IDPicture, Box: box, Fill: backdrop, Radius: gap, Art: art}
}

func (p *painter) disabled(n wire.Node) wire.Node {
	n.Tap, n.Disabled, n.Fill, n.Border, n.Ink = "", true, p.page, 0, p.faint
	return n
}

func drawing(art []wire.Shape, box wire.Box) wire.Node {
	return wire.Node{Kind: wire.Image, Box: box, Art: art}
}

func group(fill wire.Color, box wire.Box, children ...wire.Node) wire.Node {
	return wire.Node{Kind: wire.Group, Fill: fill, Box: box, Children: children}
}

func bold(n wire.Node) wire.Node {
	n.Bold = true
	return n
}

func aligned(align wire.Align, n wire.Node) wire.Node {
	n.Align = align
	return n
}

func described(description string, n wire.Node) wire.Node {
	n.Description = description
	return n
}

func at(box wire.Box, n wire.Node) wire.Node {
	n.Box = box
	return n
}

// wide fixes a node's width within a row.
func wide(width int, n wire.Node) wire.Node {
	n.Box[2] = width
	return n
}

// count returns "1 item" or "1,200 items".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return catalog.Thousands(n) + " " + noun
}

func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
