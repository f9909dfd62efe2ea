package paint

import (
	"image"
	"image/draw"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAStampHasThePixelsOfPackageDraw(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		got, want := image.NewRGBA(image.Rect(0, 0, 60, 4)), image.NewRGBA(image.Rect(0, 0, 60, 4))
		draw.Draw(got, got.Rect, image.NewUniform(colorOf(Color(random.Uint32())|0xff000000)), image.Point{}, draw.Src)
		copy(want.Pix, got.Pix)
		mask, cover := image.NewAlpha(image.Rect(-3, -1, random.IntN(70), 3)), byte(0)
		for i := range mask.Pix {
			if random.IntN(12) == 0 {
				cover = []byte{0, 0xff, byte(random.Int())}[random.IntN(3)]
			}
			mask.Pix[i] = cover
		}
		ink, offset := Color(random.Uint32())|Color(random.IntN(2))*0xff000000, image.Pt(random.IntN(9), random.IntN(3))
		NewCanvas(FullSize(got), nil).stamp(mask, offset, ink)
		draw.DrawMask(want, mask.Rect.Add(offset), image.NewUniform(colorOf(ink)), image.Point{}, mask, mask.Rect.Min, draw.Over)
		require.Equal(t, want.Pix, got.Pix)
	}
}
