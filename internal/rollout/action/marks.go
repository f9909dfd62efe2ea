package action

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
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
	boxes := make([]image.Rectangle, len(view.Elements))
	for i, element := range view.Elements {
		b := Space(size).Rect(element.Bounds, view.Size)
		boxes[i] = image.Rect(b.Left, b.Top, b.Right, b.Bottom)
		drawOutline(picture, boxes[i], max(1, em/leastLabel), markInk(element.Index))
	}
	// Labels come last, so that no line crosses one.
	var labels []image.Rectangle
	for i, element := range view.Elements {
		digits, margin := strconv.Itoa(element.Index), em/8
		text := image.Pt(font.MeasureString(face, digits).Ceil(), em*4/5)
		label := placeLabel(text.Add(image.Pt(2*margin, 2*margin)), boxes[i], picture.Rect, labels)
		labels = append(labels, label)
		draw.Draw(picture, label, markInk(element.Index), image.Point{}, draw.Src)
		writer := font.Drawer{Dst: picture, Src: image.White, Face: face, Dot: fixed.P(label.Min.X+margin, label.Max.Y-margin)}
		writer.DrawString(digits)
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

// placeLabel returns the first place at a corner of a box that is free of other labels, or else
// the freest. A box no taller than a line of text has its label outside, to keep the text in sight.
func placeLabel(size image.Point, box, picture image.Rectangle, taken []image.Rectangle) (best image.Rectangle) {
	left, right, top, bottom := box.Min.X, box.Max.X-size.X, box.Min.Y, box.Max.Y-size.Y
	inside := []image.Point{{left, top}, {right, top}, {left, bottom}, {right, bottom}}
	outside := []image.Point{{left - size.X, top}, {box.Max.X, top}, {left, top - size.Y}, {left, box.Max.Y}}
	places := slices.Concat(inside, outside)
	if box.Dy() < 3*size.Y {
		places = slices.Concat(outside, inside)
	}
	least := math.MaxInt
	for _, at := range places {
		at = image.Pt(max(0, min(at.X, picture.Max.X-size.X)), max(0, min(at.Y, picture.Max.Y-size.Y)))
		label, covered := image.Rectangle{at, at.Add(size)}, 0
		for _, other := range taken {
			// With a gap, or 1 and 2 would read as 12.
			overlap := other.Inset(-1).Intersect(label)
			covered += overlap.Dx() * overlap.Dy()
		}
		if covered < least {
			best, least = label, covered
		}
	}
	return best
}
