// Package typeface holds the typefaces that a screen may name, and measures text in them.
// All are openly licensed and come as Go modules. Front ends set text with no kerning
// or ligatures, so a line is as wide as the sum of its characters.
package typeface

import (
	"fmt"
	"math"
	"strings"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavuserifcondensed"
	"codeberg.org/go-fonts/dejavu/dejavuserifcondensedbold"
	"codeberg.org/go-fonts/latin-modern/lmsans10bold"
	"codeberg.org/go-fonts/latin-modern/lmsans8regular"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-fonts/liberation/liberationserifbold"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"eliasnaur.com/font/roboto/robotobold"
	"eliasnaur.com/font/roboto/robotocondensedbold"
	"eliasnaur.com/font/roboto/robotocondensedregular"
	"eliasnaur.com/font/roboto/robotoregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// The values of wire.Screen.Face. The empty one is measured as Go.
const (
	Go              = "go"
	Roboto          = "roboto"
	RobotoCondensed = "roboto-condensed"
	LiberationSans  = "liberation-sans"
	LiberationSerif = "liberation-serif"
	DejaVuSerif     = "dejavu-serif"
	LatinModernSans = "latin-modern-sans"
)

// Names lists the faces.
func Names() []string {
	return []string{Go, Roboto, RobotoCondensed, LiberationSans, LiberationSerif, DejaVuSerif, LatinModernSans}
}

const (
	// tabled is how many characters, from the first, have their widths in a table.
	tabled = 0x100
	// cached is where the arrows and symbols begin, each of which is given an em.
	cached = 0x2190
)

// Font is one weight of a face. It is safe for concurrent use, and is parsed when first needed.
type Font struct {
	File   []byte
	Parsed func() *sfnt.Font
	// Fallback is Go in the same weight, which has more signs than most.
	Fallback *Font
	widths   func() *[tabled]float64
	rare     sync.Map
}

// families has each face's regular and bold font. It is never changed.
var families = newFamilies(map[string][2][]byte{
	Go:              {goregular.TTF, gobold.TTF},
	Roboto:          {robotoregular.TTF, robotobold.TTF},
	RobotoCondensed: {robotocondensedregular.TTF, robotocondensedbold.TTF},
	LiberationSans:  {liberationsansregular.TTF, liberationsansbold.TTF},
	LiberationSerif: {liberationserifregular.TTF, liberationserifbold.TTF},
	DejaVuSerif:     {dejavuserifcondensed.TTF, dejavuserifcondensedbold.TTF},
	LatinModernSans: {lmsans8regular.TTF, lmsans10bold.TTF},
})

func newFamilies(files map[string][2][]byte) map[string][2]*Font {
	all := map[string][2]*Font{}
	for face, pair := range files {
		all[face] = [2]*Font{newFont(pair[0]), newFont(pair[1])}
	}
	for _, family := range all {
		family[0].Fallback, family[1].Fallback = all[Go][0], all[Go][1]
	}
	return all
}

func newFont(file []byte) *Font {
	f := &Font{File: file}
	f.Parsed = sync.OnceValue(func() *sfnt.Font {
		parsed, err := sfnt.Parse(file)
		if err != nil {
			panic(fmt.Sprintf("typeface: a built-in font is damaged: %v", err))
		}
		return parsed
	})
	f.widths = sync.OnceValue(func() *[tabled]float64 {
		var widths [tabled]float64
		for char := range widths {
			widths[char] = f.advance(rune(char))
		}
		return &widths
	})
	return f
}

// Of returns a face's font. An unknown face is Go.
func Of(face string, bold bool) *Font {
	family, ok := families[face]
	if !ok {
		family = families[Go]
	}
	if bold {
		return family[1]
	}
	return family[0]
}

// File returns the font that has this name below wire.FontPath, or nil.
func File(name string) []byte {
	for i, weight := range []string{"-regular", "-bold"} {
		face, found := strings.CutSuffix(name, weight)
		if family, known := families[face]; found && known {
			return family[i].File
		}
	}
	return nil
}

// Has reports whether the font can draw a character.
func (f *Font) Has(char rune) bool {
	index, err := f.Parsed().GlyphIndex(nil, char)
	return err == nil && index != 0
}

// advance is in ems. A character that another face must draw is given a whole one.
func (f *Font) advance(char rune) float64 {
	const em = 1024
	var buffer sfnt.Buffer
	index, err := f.Parsed().GlyphIndex(&buffer, char)
	if err != nil || index == 0 {
		return 1
	}
	width, err := f.Parsed().GlyphAdvance(&buffer, index, fixed.I(em), font.HintingNone)
	if err != nil {
		return 1
	}
	return float64(width) / 64 / em
}

// rareAdvance keeps its answers, as screens use the same few signs again and again.
func (f *Font) rareAdvance(char rune) float64 {
	if char >= cached {
		return 1
	}
	width, ok := f.rare.Load(char)
	if !ok {
		width, _ = f.rare.LoadOrStore(char, f.advance(char))
	}
	return width.(float64)
}

// slack covers the front ends' rounding of each character's width and of a box's edges.
const slack = 1.02

// Width returns the units that a box needs to hold text on one line, in every front end.
func Width(face, text string, size int, bold bool) int {
	f, ems := Of(face, bold), 0.0
	widths := f.widths()
	for _, char := range text {
		if char < tabled {
			ems += widths[char]
		} else {
			ems += f.rareAdvance(char)
		}
	}
	return int(math.Ceil(ems*float64(size)*slack)) + 1
}

// Lines returns how many lines text needs in a box so wide, if it breaks at spaces.
func Lines(face, text string, size int, bold bool, width int) int {
	lines := 0
	for paragraph := range strings.SplitSeq(text, "\n") {
		lines++
		start, last := 0, 0 // of the line, and of the word that ends at i
		for i := range len(paragraph) + 1 {
			if i < len(paragraph) && paragraph[i] != ' ' {
				continue
			}
			if last > start && Width(face, paragraph[start:i], size, bold) > width {
				lines, start = lines+1, last
			}
			last = i + 1
		}
	}
	return lines
}
