package fastpng_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/fastpng"
)

// boxes makes an opaque picture of flat rectangles, and of specks as text has.
func boxes(random *rand.Rand, width, height, count, specks int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	shade := func() color.RGBA { return color.RGBA{byte(random.Int()), byte(random.Int()), byte(random.Int()), 255} }
	draw.Draw(img, img.Rect, image.NewUniform(shade()), image.Point{}, draw.Src)
	for range count {
		box := image.Rect(random.IntN(width), random.IntN(height), random.IntN(width+1), random.IntN(height+1))
		draw.Draw(img, box, image.NewUniform(shade()), image.Point{}, draw.Src)
	}
	for range specks {
		img.SetRGBA(random.IntN(width), random.IntN(height), shade())
	}
	return img
}

func TestEveryPictureDecodesToItself(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := 1; width <= 300; width++ {
		img := boxes(random, width, 1+random.IntN(20), random.IntN(6), random.IntN(2)*random.IntN(500))
		decoded, err := png.Decode(bytes.NewReader(fastpng.Append([]byte("kept"), img)[4:]))
		require.NoError(t, err, width)
		require.Equal(t, img, decoded, width)
	}
}

func BenchmarkEncode(b *testing.B) {
	img := boxes(rand.New(rand.NewPCG(1, 2)), 720, 1600, 30, 20000)
	b.Run("fastpng", func(b *testing.B) {
		for out := []byte(nil); b.Loop(); {
			out = fastpng.Append(out[:0], img)
		}
	})
	b.Run("standard", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(io.Discard, img))
		}
	})
}
