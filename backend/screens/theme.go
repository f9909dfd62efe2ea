package screens

import "github.com/cartproof/cartproof/backend/wire"

// theme is a palette. Each "on" colour is for text and icons over its namesake.
type theme struct {
	page, card, well, line  wire.Color
	ink, faint              wire.Color
	bar, onBar              wire.Color
	accent, onAccent, tint  wire.Color
	action, onAction        wire.Color
	star, prime, good, warn wire.Color
}

func themeNamed(name string) theme {
	t := theme{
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
		t = theme{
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
