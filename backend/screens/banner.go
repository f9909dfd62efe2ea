package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

type bannerStyle int

const (
	classicBanner bannerStyle = iota
	// heroBanner is in the accent colour and tintedBanner in its tint, each beside a product.
	heroBanner
	tintedBanner
	// mastheadBanner centres the logo and the name, and slimBanner has them on one line.
	mastheadBanner
	slimBanner
	bannerStyles
)

// banner opens the home page.
func (p *painter) banner() wire.Node {
	offer := freeShipping()
	fill, ink, second := p.tint, p.ink, p.accent
	// So much of the accent would glare on a dark page.
	onLight := lightness(p.page) > brightness/2
	if onLight && (p.banners == heroBanner || p.banners == slimBanner) {
		fill, ink, second = p.accent, p.onAccent, p.onAccent
	}
	s := newStack(16, 16, cardWidth-32, 4)
	switch p.banners {
	case classicBanner:
		s.width = 240
		s.row(2, bold(p.text("", "Welcome to "+p.shopName, large+1, ink)))
		s.row(16, p.text("", offer, regular, second))
		s.nodes = append(s.nodes, drawing(parcelIcon().in(second), wire.Box{276, s.y/2 - 24, 48, 48}))
	case mastheadBanner:
		s.row(4, drawing(p.logo(second, fill), wire.Box{3: 40}))
		s.row(2, aligned(wire.Center, bold(p.text("", p.shopName, huge+2, ink))))
		s.row(16, aligned(wire.Center, p.text("", offer, regular, second)))
	case slimBanner:
		s.x, s.y, s.width = 62, inset, cardWidth-78
		s.row(0, bold(p.text("", p.shopName, large+2, ink)))
		s.row(inset, p.text("", offer, regular-1, second))
		s.nodes = slices.Insert(s.nodes, 0, drawing(p.logo(ink, fill), wire.Box{14, inset, 36, s.y - 2*inset}))
	default:
		s.width = 200
		s.row(4, bold(p.text("", p.shopName, regular, second)))
		s.row(6, bold(p.paragraph("", p.slogan(), huge, ink, 2)))
		s.row(16, p.text("", offer, regular-1, second))
		// It has no id and no tap, as it is not an offer.
		art, backdrop := p.Catalog.Products[p.showcase%len(p.Catalog.Products)].Picture("", catalog.Pastel, p.well)
		s.nodes = append(s.nodes, wire.Node{Kind: wire.Image, Box: wire.Box{cardWidth - 116, inset, 104, s.y - 2*inset}, Fill: backdrop, Radius: gap, Art: art})
	}
	n := p.cardOf(s)
	n.Fill = fill
	return n
}

func freeShipping() string { return "Free shipping from " + shop.FreeShippingFrom.String() }

func (p *painter) slogan() string {
	slogans := [...]string{
		"Good things for every room", "Fresh finds for the new season", "Well made and fairly priced", "All you need, sent to your door",
		"Small upgrades for every day", "Find your next favorite thing", "Picked with care, built to last",
	}
	return slogans[p.showcase%len(slogans)]
}
