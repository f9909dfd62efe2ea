package action

import (
	"bytes"
	"image"
	"image/png"

	"golang.org/x/image/draw"

	"github.com/cartproof/cartproof/internal/rollout/fastjpeg"
	"github.com/cartproof/cartproof/internal/rollout/fastpng"
)

// Picture says how screenshots are served. The zero value leaves the device's PNG as it is.
type Picture struct {
	// JPEGQuality, from 1 to 100, makes the file a JPEG.
	JPEGQuality int
	// MaxSide caps the longer side, in pixels, unless it is zero.
	MaxSide int
	// Exact, unless it is zero, is the size of every screenshot, whatever the screen's and MaxSide.
	Exact Size
	// Marks draws a box and the index of each element.
	Marks bool
}

// Source returns what to ask of a device. Marks are drawn on a PNG, so that a JPEG is compressed once.
func (p Picture) Source() Picture {
	if p.Marks {
		p.Marks, p.JPEGQuality = false, 0
	}
	return p
}

// Fit returns the size at which a screen is served.
func (p Picture) Fit(screen Size) Size {
	if p.Exact != (Size{}) {
		return p.Exact
	}
	longer := max(screen.Width, screen.Height)
	if p.MaxSide == 0 || longer <= p.MaxSide {
		return screen
	}
	shrink := func(side int) int { return max(1, (side*p.MaxSide+longer/2)/longer) }
	return Size{Width: shrink(screen.Width), Height: shrink(screen.Height)}
}

// Convert turns a device's picture of a view into the file to serve. A file that the
// device has made as it is served stays as it is.
func (p Picture) Convert(original []byte, view View) ([]byte, error) {
	if p == (Picture{}) {
		return original, nil
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(original))
	if err != nil {
		return nil, err
	}
	given := Size{Width: config.Width, Height: config.Height}
	size := p.Fit(given)
	if size == given && (format == "jpeg") == (p.JPEGQuality > 0) && !p.Marks {
		return original, nil
	}
	decoded, _, err := image.Decode(bytes.NewReader(original))
	if err != nil {
		return nil, err
	}
	picture, isRGBA := decoded.(*image.RGBA)
	if !isRGBA || size != given {
		picture = image.NewRGBA(image.Rect(0, 0, size.Width, size.Height))
	}
	switch {
	case size == given && !isRGBA:
		draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	case size != given:
		// The full kernel, as the faster scalers skip pixels and break up small text.
		draw.BiLinear.Scale(picture, picture.Rect, decoded, decoded.Bounds(), draw.Src, nil)
	}
	if p.Marks {
		if err := drawMarks(picture, view); err != nil {
			return nil, err
		}
	}
	if p.JPEGQuality > 0 {
		return fastjpeg.Append(nil, picture, p.JPEGQuality), nil
	}
	if p.Marks {
		// Every device's picture is encoded again for these, so speed counts for more than size.
		return fastpng.Append(nil, picture), nil
	}
	var file bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture)
	return file.Bytes(), err
}
