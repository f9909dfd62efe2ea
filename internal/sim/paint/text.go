package paint

import (
	"image"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cartproof/cartproof/backend/wire"
)

// Proportions of the em. The line's height is that of Android's Roboto.
const (
	LineHeight = 1.172
	ascent     = 0.928
	strikeRise = 0.3
)

const ellipsis = '…'

// Align places text across its box.
type Align = wire.Align

// The alignments.
const (
	Start  = wire.Start
	Center = wire.Center
	End    = wire.End
)

// TextStyle says how text is set.
type TextStyle struct {
	Face   string  // one of typeface.Names, or empty
	Size   float64 // the em
	Color  Color
	Bold   bool
	Strike bool
	Align  Align
	Lines  int // text wraps to so many, then ends in an ellipsis; 0 is 1
}

// Measure returns the width of text on one line.
func (f *Fonts) Measure(text string, style TextStyle) float64 {
	width, face := 0.0, style.face()
	for _, char := range text {
		width += f.glyph(char, face, 0).advance
	}
	return width
}

// Wrap breaks text into lines no wider than width, between words where it can
// and at each newline. It reports whether an ellipsis replaced the end.
func (f *Fonts) Wrap(text string, width float64, style TextStyle) (lines []string, cut bool) {
	for text != "" {
		end := f.fit(text, width, style)
		if end == len(text) {
			return append(lines, text), false
		}
		if len(lines)+1 >= style.Lines {
			end = f.fit(text, width-f.glyph(ellipsis, style.face(), 0).advance, style)
			return append(lines, strings.TrimRight(text[:end], " ")+string(ellipsis)), true
		}
		end = lineBreak(text, end)
		lines = append(lines, strings.TrimRight(text[:end], " "))
		text = strings.TrimPrefix(strings.TrimLeft(text[end:], " "), "\n")
	}
	return lines, false
}

// fit returns the length of the longest start of text's first line that fits.
func (f *Fonts) fit(text string, width float64, style TextStyle) int {
	face := style.face()
	for i, char := range text {
		width -= f.glyph(char, face, 0).advance
		if char == '\n' || width < 0 {
			return i
		}
	}
	return len(text)
}

// lineBreak moves a break at end back to the end of a word, if there is one.
func lineBreak(text string, end int) int {
	if text[end] == ' ' || text[end] == '\n' {
		return end
	}
	if gap := strings.LastIndexAny(text[:end], " -"); gap > 0 {
		return gap + 1
	}
	_, first := utf8.DecodeRuneInString(text)
	return max(end, first)
}

// Text sets text in r, centred vertically and clipped to it.
func (c Canvas) Text(r image.Rectangle, text string, style TextStyle) {
	c = c.Clip(r)
	if c.clip.Empty() || style.Size <= 0 {
		return
	}
	lines, _ := c.fonts.Wrap(text, float64(r.Dx()), style)
	pitch := style.Size * LineHeight
	top := float64(r.Min.Y) + (float64(r.Dy())-pitch*float64(len(lines)))/2
	for i, line := range lines {
		x := float64(r.Min.X)
		switch style.Align {
		case Center:
			x += (float64(r.Dx()) - c.fonts.Measure(line, style)) / 2
		case End:
			x += float64(r.Dx()) - c.fonts.Measure(line, style)
		}
		c.line(x, top+pitch*float64(i)+style.Size*ascent, line, style)
	}
}

// line takes measures of the screen. Its glyphs are made at the picture's size, which
// keeps small text sharp, while lines break as they do on the screen.
func (c Canvas) line(left, base float64, text string, style TextStyle) {
	scaleX, scaleY := c.frame.scale()
	c = c.inPicture()
	left, baseline := left*scaleX, int(math.Round(base*scaleY))
	style.Size *= min(scaleX, scaleY)
	spacing := scaleX / min(scaleX, scaleY)
	x, face := left, style.face()
	for _, char := range text {
		whole := math.Floor(x)
		g := c.fonts.glyph(char, face, int((x-whole)*phases))
		if !unicode.IsSpace(char) {
			c.stamp(g.mask, image.Pt(int(whole), baseline), style.Color)
		}
		x += g.advance * spacing
	}
	if style.Strike {
		y := baseline - int(math.Round(style.Size*strikeRise))
		thickness := max(1, int(math.Round(style.Size/16)))
		c.fill(image.Rect(int(left), y-thickness, int(math.Ceil(x)), y), style.Color)
	}
}
