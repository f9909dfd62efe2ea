package wiretest

import "image"

// InkIn returns the bounds of the text in a part of a screenshot.
func InkIn(picture image.Image, part image.Rectangle) (bounds image.Rectangle) {
	const dark = 0x8000
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if _, _, blue, _ := picture.At(x, y).RGBA(); blue < dark {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}
