package devserver

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"

	"golang.org/x/image/draw"

	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/sim/fastpng"
	"github.com/cartproof/cartproof/internal/sim/phone"
)

func screenshot(ctx context.Context, os *phone.Phone, wanted protocol.Picture) []byte {
	file := bytes.NewBuffer(make([]byte, 0, 128<<10))
	os.Screenshot(ctx, func(frame *image.RGBA) {
		size := frame.Rect.Size()
		if longer := max(size.X, size.Y); wanted.MaxSide > 0 && longer > wanted.MaxSide {
			shrink := func(side int) int { return max(1, (side*wanted.MaxSide+longer/2)/longer) }
			smaller := image.NewRGBA(image.Rect(0, 0, shrink(size.X), shrink(size.Y)))
			draw.BiLinear.Scale(smaller, smaller.Rect, frame, frame.Rect, draw.Src, nil)
			frame = smaller
		}
		if wanted.JPEGQuality == 0 {
			file = bytes.NewBuffer(fastpng.Append(file.Bytes(), frame))
			return
		}
		_ = jpeg.Encode(file, frame, &jpeg.Options{Quality: wanted.JPEGQuality}) // A buffer takes every write.
	})
	return file.Bytes()
}
