package devserver

import (
	"context"
	"image"

	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/rollout/fastjpeg"
	"github.com/cartproof/cartproof/internal/rollout/fastpng"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/phone"
)

// appendScreenshot draws at the size wanted, which costs less than the full size, where shrinking costs more.
func appendScreenshot(ctx context.Context, file []byte, os *phone.Phone, wanted protocol.Picture) []byte {
	size := os.Screen().Size()
	switch longer := max(size.X, size.Y); {
	case wanted.Exact.X > 0 && wanted.Exact.Y > 0:
		size = wanted.Exact
	case wanted.MaxSide > 0 && longer > wanted.MaxSide:
		shrink := func(side int) int { return max(1, (side*wanted.MaxSide+longer/2)/longer) }
		size = image.Pt(shrink(size.X), shrink(size.Y))
	}
	os.ScreenshotAt(ctx, size, func(frame paint.Frame) {
		if wanted.JPEGQuality == 0 {
			file = fastpng.AppendBands(file, frame.Size(), frame.Bands())
		} else {
			file = fastjpeg.AppendBands(file, frame.Size(), frame.Bands(), wanted.JPEGQuality)
		}
	})
	return file
}
