package action

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
)

// Picture says how screenshots are served. The zero value leaves the device's PNG as it is.
type Picture struct {
	// JPEGQuality, from 1 to 100, makes the file a JPEG.
	JPEGQuality int
	// MaxSide caps the longer side, in pixels, unless it is zero.
	MaxSide int
}

// Fit returns the size at which a screen is served.
func (p Picture) Fit(screen Size) Size {
	longer := max(screen.Width, screen.Height)
	if p.MaxSide == 0 || longer <= p.MaxSide {
		return screen
	}
	shrink := func(side int) int { return max(1, (side*p.MaxSide+longer/2)/longer) }
	return Size{Width: shrink(screen.Width), Height: shrink(screen.Height)}
}

// Convert turns a device's PNG into the file to serve. A file that the device has
// made as it is served stays as it is.
func (p Picture) Convert(original []byte) ([]byte, error) {
	if p == (Picture{}) {
		return original, nil
	}
	if config, format, err := image.DecodeConfig(bytes.NewReader(original)); err == nil && (format == "jpeg") == (p.JPEGQuality > 0) {
		if size := (Size{Width: config.Width, Height: config.Height}); p.Fit(size) == size {
			return original, nil
		}
	}
	picture, err := png.Decode(bytes.NewReader(original))
	if err != nil {
		return nil, err
	}
	bounds := picture.Bounds()
	if size := p.Fit(Size{Width: bounds.Dx(), Height: bounds.Dy()}); size.Width != bounds.Dx() || size.Height != bounds.Dy() {
		smaller := image.NewRGBA(image.Rect(0, 0, size.Width, size.Height))
		// The full kernel, as the faster scalers skip pixels and break up small text.
		draw.BiLinear.Scale(smaller, smaller.Bounds(), picture, bounds, draw.Src, nil)
		picture = smaller
	}
	var file bytes.Buffer
	if p.JPEGQuality > 0 {
		err = jpeg.Encode(&file, picture, &jpeg.Options{Quality: p.JPEGQuality})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture)
	}
	return file.Bytes(), err
}
