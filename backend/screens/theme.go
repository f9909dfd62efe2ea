package screens

import (
	"cmp"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// theme is how one shop looks. Beyond its name and palette, the zero values are classic's.
type theme struct {
	palette
	shopName string
	// face is the typeface, and textScale the size of text in percent.
	face      string
	textScale int
	emblem    emblem
	icons     iconStyle
	corners   corners
	cards     cardStyle
	buttons   buttonStyle
	// pills keeps the ends of buttons round, whatever the corners.
	pills bool
	// air is the units that are added between rows of cards.
	air      int
	pictures catalog.Style
	banners  bannerStyle
	// showcase picks the products and the slogan that decorate the home page.
	showcase int
}

// themeOf returns the look of a session's shop.
func themeOf(setup *shop.Setup) theme {
	if !setup.UI.IsClassic() {
		return shopTheme(&setup.UI)
	}
	t := themeNamed(setup.Look.Theme)
	t.textScale = cmp.Or(setup.Look.FontScale, 100)
	return t
}

// shopTheme draws the look of any shop but classic. Unseen shops share no name and no brand colour with the others.
func shopTheme(ui *shop.Interface) theme {
	roll := func(what string, n int) int { return ui.Draw("look/"+what, n) }
	brands := brandsOf(ui.Unseen)
	t := theme{
		shopName: shopName(roll("name", shopNames), ui.Unseen),
		emblem:   emblem{roll("frame", emblemFrames), roll("motif", len(motifs))},
		icons:    iconStyle(roll("icons", int(iconStyles))),
		corners:  corners(roll("corners", int(cornerStyles))),
		cards:    cardStyle(roll("cards", int(cardStyles))),
		buttons:  buttonStyle(roll("buttons", int(buttonStyles))),
		banners:  bannerStyle(1 + roll("banner", int(bannerStyles)-1)),
		showcase: roll("showcase", 1<<20),
		air:      densityAxis().in(ui),
		pictures: catalog.Styles()[roll("pictures", len(catalog.Styles()))],
	}
	letters := typefaceAxis().in(ui)
	t.face, t.textScale = letters.face, letters.scale+5*roll("text", 2)
	t.pills = t.corners == roundCorners || t.corners != squareCorners && roll("pills", 2) == 0
	t.palette = brands[roll("brand", len(brands))].palette(scheme{
		dark: schemeAxis().in(ui), bar: barStyle(roll("bar", int(barStyles))),
		plainPage: t.cards != filledCards, oneColor: roll("action", 3) == 0,
	})
	return t
}

// symbol draws an icon in the shop's style.
func (t *theme) symbol(i icon, color wire.Color) []wire.Shape { return i.styled(t.icons, color) }

// palette is a shop's colours. Each "on" colour is for text and icons over its namesake. Ink, faint,
// accent, star, prime, good and warn can be read on page, card and tint, and card can on them.
// Well lies behind pictures, and takes no text.
type palette struct {
	page, card, well, line  wire.Color
	ink, faint              wire.Color
	bar, onBar              wire.Color
	accent, onAccent, tint  wire.Color
	action, onAction        wire.Color
	star, prime, good, warn wire.Color
	// barLine borders a field on the bar. It is zero where the bar itself sets the field off.
	barLine wire.Color
}

// themeNamed returns classic's look in one of its palettes.
func themeNamed(name string) theme {
	return theme{palette: classicPalette(name), shopName: "Cartproof", pills: true}
}

func classicPalette(name string) palette {
	t := palette{
		page: 0xFFEFF2F6, card: 0xFFFFFFFF, well: 0xFFF3F5F8, line: 0xFFD5DBE3,
		ink: 0xFF161C26, faint: 0xFF5B6575,
		bar: 0xFF14315C, onBar: 0xFFFFFFFF,
		accent: 0xFF1A5FC8, onAccent: 0xFFFFFFFF, tint: 0xFFE1ECFC,
		action: 0xFFFFC83D, onAction: 0xFF241C05,
		star: 0xFFA15C00, prime: 0xFF0B6FA8, good: 0xFF17753C, warn: 0xFFBF2B2B,
	}
	switch name {
	case "meadow":
		t.page, t.well, t.line = 0xFFF0F3EC, 0xFFF4F6F0, 0xFFD3DBCD
		t.bar, t.accent, t.tint = 0xFF1F5138, 0xFF21704A, 0xFFDFF0E3
		t.action, t.onAction = 0xFFC9E86B, 0xFF17260A
	case "coral":
		t.page, t.well, t.line = 0xFFFBF2EE, 0xFFFAF5F2, 0xFFE8D7D0
		t.bar, t.accent, t.tint = 0xFFC4402F, 0xFFB53727, 0xFFFDE6E0
		t.action, t.onAction = 0xFF2E2633, 0xFFFFFFFF
	case "midnight":
		t = palette{
			page: 0xFF0F1219, card: 0xFF1C212C, well: 0xFFCDD3DE, line: 0xFF394153,
			ink: 0xFFEEF1F6, faint: 0xFFA3ADBE,
			bar: 0xFF2A2552, onBar: 0xFFFFFFFF,
			accent: 0xFFB0A4FF, onAccent: 0xFF17123A, tint: 0xFF2F2B57,
			action: 0xFF5FE0C0, onAction: 0xFF06261E,
			star: 0xFFFFC857, prime: 0xFF6CC7FF, good: 0xFF6BDB96, warn: 0xFFFF8F87,
		}
	}
	return t
}
