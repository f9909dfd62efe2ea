package screens

import (
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/wire"
)

const (
	nameStems, nameEndings = 24, 10
	shopNames              = nameStems * nameEndings
)

// shopName returns an invented name of at most 14 letters. The stems are not words of any catalog.
func shopName(n int, unseen bool) string {
	stems := [nameStems]string{
		"Brindlo", "Calvery", "Dunnet", "Elbry", "Farlock", "Gilvo", "Hovrel", "Irbeck", "Jorby", "Kelmow", "Lunnet", "Morvick",
		"Nestrow", "Olvin", "Pembry", "Quenlo", "Rulvo", "Selbrin", "Tivrow", "Ulvio", "Varlick", "Wenlo", "Yorvi", "Zelby",
	}
	endings := [nameEndings]string{"", " Market", " & Co.", "mart", " Goods", " Supply", " Store", " Depot", " Direct", " House"}
	if unseen {
		stems = [nameStems]string{
			"Abrisk", "Bexum", "Crondel", "Dwimm", "Eskett", "Frabel", "Grumio", "Huxet", "Imbrel", "Jaspet", "Krindle", "Lathum",
			"Mippet", "Nurrel", "Oddrin", "Plimsy", "Quarm", "Ruskel", "Snerra", "Thrupp", "Umbet", "Vessik", "Whemby", "Zindle",
		}
		endings = [nameEndings]string{" Bazaar", " Outlet", " Lane", " & Sons", " Wares", "'s", " Corner", " Yard", " Hall", " Works"}
	}
	return stems[n%nameStems] + endings[n/nameStems]
}

// emblem is a logo: a motif, in a frame or alone.
type emblem struct{ frame, motif int }

const emblemFrames = 6

// motifs lie within 25 units of the canvas's centre, so that each fits each frame.
var motifs = [...]icon{
	{areas: paths{{55, 25, 33, 55, 47, 55, 44, 75, 67, 44, 53, 44}}},                                                     // bolt
	{areas: paths{{50, 24, 57, 43, 76, 50, 57, 57, 50, 76, 43, 57, 24, 50, 43, 43}}},                                     // spark
	{areas: paths{{31, 69, 31, 50, 37, 38, 50, 31, 69, 31, 69, 50, 63, 62, 50, 69}}},                                     // leaf
	{areas: paths{{26, 67, 44, 32, 54, 52, 61, 43, 74, 67}}},                                                             // peaks
	{areas: paths{{31, 67, 28, 36, 41, 49, 50, 30, 59, 49, 72, 36, 69, 67}}},                                             // crown
	{areas: paths{{26, 47, 72, 29, 57, 73, 48, 55}}},                                                                     // paper plane
	{areas: paths{{31, 31, 48, 31, 48, 48, 31, 48}, {52, 52, 69, 52, 69, 69, 52, 69}, ring(61, 39, 9), ring(39, 61, 9)}}, // tiles
	{areas: paths{ring(50, 37, 11), ring(38, 58, 11), ring(62, 58, 11)}},                                                 // berries
	{areas: paths{{50, 26, 69, 37, 50, 47, 31, 37}, {29, 41, 48, 51, 48, 73, 29, 62}, {71, 41, 71, 62, 52, 73, 52, 51}}}, // cube
	{areas: paths{{33, 43, 67, 43, 70, 71, 30, 71}}, marks: paths{{42, 44, 42, 35, 46, 30, 54, 30, 58, 35, 58, 44}}},     // bag
	{marks: paths{{33, 35, 47, 50, 33, 65}, {54, 35, 68, 50, 54, 65}}},                                                   // chevrons
	{marks: paths{{29, 44, 39, 37, 50, 41, 61, 45, 71, 38}, {29, 62, 39, 55, 50, 59, 61, 63, 71, 56}}},                   // waves
	{marks: paths{{50, 29, 50, 71}, {32, 39, 68, 61}, {68, 39, 32, 61}}},                                                 // asterisk
	{marks: paths{{32, 68, 32, 48, 37, 36, 50, 30, 63, 36, 68, 48, 68, 68}, {50, 52, 50, 68}}},                           // arch
}

// logo draws the shop's logo in ink, for a place whose colour is ground.
func (t *theme) logo(ink, ground wire.Color) []wire.Shape {
	if t.pictures == catalog.Classic {
		return cartIcon().in(ink)
	}
	// A pale bar leaves the brand's colour to the logo.
	if ground == t.bar && t.barLine != 0 {
		ink = t.accent
	}
	fill := int64(ink)
	frames := [emblemFrames]wire.Shape{
		1: {wire.Ellipse, fill, 2, 2, 96, 96},
		2: {wire.RoundRect, fill, 5, 5, 90, 90, 24},
		3: {wire.RoundRect, fill, 6, 6, 88, 88, 4},
		4: {wire.Polygon, fill, 50, 0, 94, 25, 94, 75, 50, 100, 6, 75, 6, 25},
		5: {wire.Polygon, fill, 9, 6, 91, 6, 91, 62, 78, 84, 50, 99, 22, 84, 9, 62},
	}
	motif, frame := motifs[t.emblem.motif], frames[t.emblem.frame]
	motif.lines = motif.marks
	if frame == nil {
		return shrunk(175, motif.styled(solidIcons, ink))
	}
	return append([]wire.Shape{frame}, shrunk(110, motif.styled(solidIcons, ground))...)
}
