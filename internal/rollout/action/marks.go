package action

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A label's text is a share of the picture's longer side, but never too small to read.
const (
	labelsPerSide = 72
	leastLabel    = 10 // pixels
)

// markInk is dark enough for white digits, and differs between neighbours so that a label
// can be matched with its box.
func markInk(index int) image.Image {
	inks := [...]color.RGBA{{200, 0, 40, 255}, {0, 70, 200, 255}, {0, 110, 50, 255}, {130, 20, 170, 255}, {160, 70, 0, 255}, {0, 100, 120, 255}}
	return image.NewUniform(inks[index%len(inks)])
}

// drawMarks draws on the picture as it is served, so that shrinking never blurs a label.
func drawMarks(picture *image.RGBA, view View) error {
	size := Size{Width: picture.Rect.Dx(), Height: picture.Rect.Dy()}
	em := max(leastLabel, max(size.Width, size.Height)/labelsPerSide)
	bold, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(bold, &opentype.FaceOptions{Size: float64(em), DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return err
	}
	layout, margin := labelLayout{picture: picture}, em/8
	for _, element := range view.Elements {
		b := Space(size).Rect(element.Bounds, view.Size)
		layout.boxes = append(layout.boxes, image.Rect(b.Left, b.Top, b.Right, b.Bottom))
	}
	for i, element := range view.Elements {
		width := font.MeasureString(face, strconv.Itoa(element.Index)).Ceil()
		layout.place(image.Pt(width+2*margin, em*4/5+2*margin), layout.boxes[i])
	}
	for i, element := range view.Elements {
		drawOutline(picture, layout.boxes[i], max(1, em/leastLabel), markInk(element.Index))
	}
	// Labels come last, so that no line crosses one.
	for i, element := range view.Elements {
		label := layout.labels[i]
		draw.Draw(picture, label, markInk(element.Index), image.Point{}, draw.Src)
		writer := font.Drawer{Dst: picture, Src: image.White, Face: face, Dot: fixed.P(label.Min.X+margin, label.Max.Y-margin)}
		writer.DrawString(strconv.Itoa(element.Index))
	}
	return nil
}

func drawOutline(picture *image.RGBA, box image.Rectangle, width int, ink image.Image) {
	inner := box.Inset(width)
	for _, edge := range []image.Rectangle{
		{box.Min, image.Pt(box.Max.X, inner.Min.Y)}, {image.Pt(box.Min.X, inner.Max.Y), box.Max},
		{box.Min, image.Pt(inner.Min.X, box.Max.Y)}, {image.Pt(inner.Max.X, box.Min.Y), box.Max},
	} {
		draw.Draw(picture, edge, ink, image.Point{}, draw.Src)
	}
}

// labelLayout places labels on a picture that has no marks yet.
type labelLayout struct {
	picture       *image.RGBA
	boxes, labels []image.Rectangle
}

// place adds a label at the corner of a box, inside or out, where it does the least harm.
func (l *labelLayout) place(size image.Point, box image.Rectangle) {
	left, right, top, bottom := box.Min.X, box.Max.X-size.X, box.Min.Y, box.Max.Y-size.Y
	limit, least := l.picture.Rect.Max.Sub(size), math.MaxInt
	var best image.Rectangle
	for _, at := range []image.Point{
		{left, top}, {left - size.X, top}, {right, top}, {left, bottom}, {right, bottom},
		{box.Max.X, top}, {left, top - size.Y}, {left, box.Max.Y},
	} {
		at = image.Pt(max(0, min(at.X, limit.X)), max(0, min(at.Y, limit.Y)))
		label := image.Rectangle{at, at.Add(size)}
		if harm := l.harm(label, box); harm < least {
			best, least = label, harm
		}
	}
	l.labels = append(l.labels, best)
}

// harm weighs what a label would hide, and how far it would seem to be another element's.
func (l *labelLayout) harm(label, box image.Rectangle) int {
	overlap := func(other image.Rectangle) int { return other.Intersect(label).Dx() * other.Intersect(label).Dy() }
	// One edge from top to bottom is only a border.
	harm := 4 * max(0, l.edges(label)-label.Dy())
	for _, other := range l.labels {
		harm += 8 * overlap(other.Inset(-1)) // With a gap, or 1 and 2 would read as 12.
	}
	for _, other := range l.boxes {
		if !box.In(other) {
			harm += overlap(other)
		}
	}
	return harm
}

// edges counts the pixels that differ clearly from the one to their left, as those of text do.
func (l *labelLayout) edges(r image.Rectangle) (count int) {
	const clearly = 32
	r = r.Intersect(l.picture.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := l.picture.Pix[l.picture.PixOffset(r.Min.X, y):][:4*r.Dx()]
		for green := 5; green < len(row); green += 4 {
			if a, b := row[green-4], row[green]; max(a, b)-min(a, b) > clearly {
				count++
			}
		}
	}
	return count
}
