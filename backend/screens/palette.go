package screens

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

const (
	white wire.Color = 0xFFFFFFFF
	black wire.Color = 0xFF000000
)

// brand is three colours that go together, as 0xRRGGBB: the shop's own, that of its
// buttons, and the one that its greys lean towards.
type brand struct{ main, action, neutral wire.Color }

const (
	coolGrey = 0x4A5F80
	warmGrey = 0x8A6D4A
	pureGrey = 0x666666
	sageGrey = 0x5A7558
	roseGrey = 0x94605F
	plumGrey = 0x6A5A8C
)

func brandsOf(unseen bool) []brand {
	if unseen {
		return []brand{
			{0x5C6B1F, 0xF2C879, warmGrey}, {0x8A1C7C, 0xFFD6A0, plumGrey}, {0x00606B, 0xFF9F80, sageGrey},
			{0x9A6A00, 0x2B2A4C, warmGrey}, {0x3D4F6B, 0xF4A9B8, coolGrey}, {0x5E2A3A, 0xA9D8C4, roseGrey},
			{0x2B2FA8, 0x7CF0D0, plumGrey}, {0xA8452A, 0x1F4D4A, roseGrey}, {0x4A3F38, 0xB9D3F0, warmGrey},
			{0xFFB3A0, 0x4A2545, roseGrey}, {0xB9A7F5, 0x2A2140, plumGrey}, {0x8FE3CF, 0x14403C, sageGrey},
		}
	}
	return []brand{
		{0x0B57D0, 0xFFC220, coolGrey}, {0x12284C, 0xFF8A3D, coolGrey}, {0x0A6EBD, 0x0F2A43, coolGrey},
		{0x1E3A5F, 0xE9B949, warmGrey}, {0x2547D0, 0xC8F169, pureGrey}, {0x0077A8, 0xFFB703, coolGrey},
		{0x4338CA, 0xFBBF24, coolGrey}, {0x5B21B6, 0xD61F69, plumGrey}, {0x3C1A5B, 0xFFD84D, plumGrey},
		{0x6D3FD1, 0x1E1535, pureGrey}, {0xC2185B, 0x2A1520, roseGrey}, {0xD6246E, 0xFFD23F, pureGrey},
		{0xCC1122, 0x1C1C1E, pureGrey}, {0xB3261E, 0xFFC94A, warmGrey}, {0x7A1230, 0xE3B778, warmGrey},
		{0xC8440B, 0x22303C, warmGrey}, {0xFF8A1F, 0x1D2733, pureGrey}, {0x6B4226, 0xE8A552, warmGrey},
		{0xFFD21F, 0x17181C, pureGrey}, {0xFFC933, 0x134A9E, coolGrey}, {0x0B7A3E, 0xFFD43B, sageGrey},
		{0x16402E, 0xB5532A, warmGrey}, {0x2F6B4F, 0x1B2B24, sageGrey}, {0xB5E048, 0x16261A, sageGrey},
		{0x00796B, 0xFFB84D, sageGrey}, {0x0B3C49, 0x3DD6C0, coolGrey}, {0x0E8088, 0xC93A4B, coolGrey},
		{0x16161A, 0xD92D20, pureGrey}, {0x22201D, 0xD9B46A, warmGrey}, {0x232F3A, 0x4ADE80, coolGrey},
		{0x7CC8F8, 0x102A4C, coolGrey}, {0xF9B8D0, 0x3A1428, roseGrey},
	}
}

type barStyle int

const (
	brandBar barStyle = iota
	deepBar
	cardBar
	tintBar
	barStyles
)

// scheme is how a shop uses its brand's colours.
type scheme struct {
	dark bool
	bar  barStyle
	// plainPage gives the page the colour of the cards, which lines then set off.
	plainPage bool
	// oneColor gives buttons the main colour.
	oneColor bool
}

func (b brand) palette(s scheme) palette {
	main, action, neutral := black|b.main, black|b.action, black|b.neutral
	if s.oneColor {
		action = main
	}
	paper, extreme := white, black
	p := palette{page: mixed(white, neutral, 9), card: white, line: mixed(white, neutral, 24), well: mixed(white, neutral, 7)}
	p.tint = mixed(white, main, 11)
	if lightness(main) > brightness/3 {
		p.tint = mixed(white, main, 26)
	}
	if b.neutral == warmGrey && s.plainPage {
		p.card, p.well = 0xFFFFFCF7, mixed(white, neutral, 11)
	}
	if s.dark {
		paper, extreme = mixed(0xFF08090B, neutral, 10), white
		p.page, p.card, p.line = paper, mixed(0xFF16171A, neutral, 15), mixed(0xFF303236, neutral, 25)
		p.tint, p.well = mixed(p.card, brightened(main), 17), mixed(white, neutral, 16)
		// A button too dark to stand out takes the brand's colour.
		if contrast(action, p.card) < 300 {
			action = readable(brightened(main), p.card, white)
		}
	}
	// The text must suit whichever ground is nearest to it.
	ground := p.tint
	if contrast(p.page, extreme) < contrast(ground, extreme) {
		ground = p.page
	}
	if s.plainPage {
		p.page = p.card
	}
	text := func(onLight, onDark wire.Color) wire.Color {
		if s.dark {
			return readable(onDark, ground, extreme)
		}
		return readable(onLight, ground, extreme)
	}
	p.ink, p.faint = text(mixed(0xFF0C0C0E, neutral, 14), mixed(white, neutral, 7)), text(mixed(0xFF6A6A6E, neutral, 35), mixed(0xFFB4B4B8, neutral, 15))
	p.star, p.prime = text(0xFFB26200, 0xFFFFC857), text(0xFF0B6FA8, 0xFF6CC7FF)
	p.good, p.warn = text(0xFF17753C, 0xFF6BDB96), text(0xFFBF2B2B, 0xFFFF8F87)
	p.accent, p.onAccent = text(main, brightened(main)), paper
	// Yellow that is darkened until it can be read is mud.
	if lightness(main) > brightness/3 {
		p.accent = text(black|b.action, main)
	}
	p.action, p.onAction = filled(action)
	p.bar, p.onBar = filled([...]wire.Color{brandBar: main, deepBar: mixed(p.accent, 0xFF0B0C10, 62), cardBar: p.card, tintBar: p.tint}[s.bar])
	if s.dark && s.bar == deepBar {
		p.bar, p.onBar = p.page, p.ink
	}
	if contrast(p.bar, p.card) < 140 {
		p.onBar, p.barLine = p.ink, p.line
	}
	return p
}

// filled returns a fill, moved a little if no text could be read on it, and that text's colour.
func filled(fill wire.Color) (ground, ink wire.Color) {
	if contrast(fill, white) >= 380 {
		return readable(fill, white, black), white
	}
	ink = mixed(fill, black, 88)
	return readable(fill, ink, white), ink
}

// readable moves a colour towards another until it and the ground have WCAG's contrast for
// small text, with a margin for the error of lightness.
func readable(color, ground, towards wire.Color) wire.Color {
	for percent := 0; percent < 100; percent += 4 {
		if moved := mixed(color, towards, percent); contrast(moved, ground) >= 470 {
			return moved
		}
	}
	return towards
}

// brightened returns a colour of the same hue that glows on a dark page.
func brightened(c wire.Color) wire.Color {
	r, g, b := c>>16&0xFF, c>>8&0xFF, c&0xFF
	most := max(r, g, b, 1)
	return mixed(black|r*235/most<<16|g*235/most<<8|b*235/most, white, 28)
}

func mixed(from, to wire.Color, percent int) wire.Color {
	return black | wire.Color(catalog.Blend(int64(from), int64(to), int64(percent)))
}

// brightness is the luminance of white.
const brightness = 1_000_000

// lightness is relative luminance. It follows sRGB's curve with a cubic, as integers are the same on every platform.
func lightness(c wire.Color) int64 {
	linear := func(channel wire.Color) int64 {
		v := int64(channel & 0xFF)
		return v * (v*(v*305_306+682_171*255) + 12_523*255*255) / (255 * 255 * 255)
	}
	return (2126*linear(c>>16) + 7152*linear(c>>8) + 722*linear(c)) / 10_000
}

// contrast is WCAG's ratio, in hundredths.
func contrast(a, b wire.Color) int64 {
	x, y := lightness(a)+brightness/20, lightness(b)+brightness/20
	return 100 * max(x, y) / min(x, y)
}
