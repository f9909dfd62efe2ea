package paint

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"slices"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/cartproof/cartproof/backend/typeface"
)

const (
	// phases is how many horizontal positions a glyph has within a pixel.
	phases = 4
	// maxGlyphs bounds the cache, as an agent can type any character.
	maxGlyphs = 1 << 17
)

// Fonts is a cache of the glyphs of every typeface, and of other figures. It is safe for
// concurrent use, and many phones should share one. It costs nothing until text
// is drawn or measured.
type Fonts struct {
	mu     sync.RWMutex
	faces  map[faceKey]font.Face
	glyphs map[glyphKey]glyph
	masks  masks
}

type faceKey struct {
	size float64
	font *typeface.Font
}

func (s TextStyle) face() faceKey { return faceKey{s.Size, typeface.Of(s.Face, s.Bold)} }

// glyphKey has no float and no padding, which would make it several times slower to hash.
type glyphKey struct {
	font        *typeface.Font
	sizeBits    uint64
	char, phase int32
}

// glyph is a character's coverage, relative to its origin on the baseline.
type glyph struct {
	mask    *image.Alpha
	advance float64
}

// NewFonts returns an empty cache.
func NewFonts() *Fonts {
	return &Fonts{faces: map[faceKey]font.Face{}, glyphs: map[glyphKey]glyph{}}
}

func (f *Fonts) glyph(char rune, face faceKey, phase int) glyph {
	key := glyphKey{face.font, math.Float64bits(face.size), char, int32(phase)}
	f.mu.RLock()
	g, ok := f.glyphs[key]
	f.mu.RUnlock()
	if ok {
		return g
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.glyphs) >= maxGlyphs {
		clear(f.glyphs)
		clear(f.faces)
	}
	g = f.render(char, face, phase)
	f.glyphs[key] = g
	return g
}

func (f *Fonts) render(char rune, key faceKey, phase int) glyph {
	if figure := symbol(char); figure != nil {
		origin := point{float64(phase) / phases, -0.86 * key.size}
		reach := int(2*key.size) + 1
		figure = place(figure, key.size/artSize, origin)
		return glyph{rasterize(&vector.Rasterizer{}, figure, image.Rect(0, -reach, reach, reach)), key.size}
	}
	if !key.font.Has(char) {
		key.font = key.font.Fallback // What that lacks too comes back as its empty box.
	}
	dot := fixed.Point26_6{X: fixed.Int26_6(phase * 64 / phases)}
	bounds, coverage, from, advance, _ := f.face(key).Glyph(dot, char)
	mask := image.NewAlpha(bounds)
	if coverage != nil {
		draw.Draw(mask, bounds, coverage, from, draw.Src) // the face reuses its buffer
	}
	return glyph{mask, float64(advance) / 64}
}

func (f *Fonts) face(key faceKey) font.Face {
	if face, ok := f.faces[key]; ok {
		return face
	}
	face, err := opentype.NewFace(key.font.Parsed(), &opentype.FaceOptions{Size: key.size, DPI: 72})
	if err != nil {
		panic(fmt.Sprintf("paint: the built-in font is damaged: %v", err))
	}
	f.faces[key] = face
	return face
}

// symbol returns, on a square of artSize, the signs that shops use and that
// Android's fonts have but ours lack.
func symbol(char rune) []outline {
	switch char {
	case '★':
		return []outline{star(48)}
	case '☆':
		hole := star(31)
		slices.Reverse(hole)
		return []outline{star(48), hole}
	case '✓', '✔':
		return stroke(11, []point{{16, 54}, {39, 77}, {84, 24}})
	case '✕', '✖':
		return append(stroke(10, []point{{22, 22}, {78, 78}}), stroke(10, []point{{78, 22}, {22, 78}})...)
	}
	return nil
}

func star(radius float64) outline {
	o := make(outline, 10)
	for i := range o {
		reach := radius
		if i%2 == 1 {
			reach *= 0.45
		}
		sin, cos := math.Sincos(float64(i) * math.Pi / 5)
		o[i] = point{50 + reach*sin, 53 - reach*cos}
	}
	return o
}
