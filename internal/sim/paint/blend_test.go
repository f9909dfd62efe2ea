package paint

import (
	"image"
	"image/draw"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFrameHasThePixelsOfPackageDraw(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		want := image.NewRGBA(image.Rect(0, 0, 1+random.IntN(90), 1+random.IntN(3*bandHeight)))
		frame := NewFrame(want.Rect.Max, want.Rect)
		canvas := NewCanvas(frame, nil)
		for range random.IntN(8) {
			ink := Color(random.Uint32()) | Color(random.IntN(2))*0xff000000
			box := image.Rect(random.IntN(40)-20, random.IntN(60)-20, random.IntN(150), random.IntN(150))
			if random.IntN(2) == 0 {
				canvas.Fill(box, ink)
				draw.Draw(want, box, image.NewUniform(colorOf(ink)), image.Point{}, draw.Over)
				continue
			}
			mask, cover, offset := image.NewAlpha(box), byte(0), image.Pt(random.IntN(9), random.IntN(9))
			for i := range mask.Pix {
				if random.IntN(12) == 0 {
					cover = []byte{0, 0xff, byte(random.Int())}[random.IntN(3)]
				}
				mask.Pix[i] = cover
			}
			canvas.stamp(mask, offset, ink)
			draw.DrawMask(want, box.Add(offset), image.NewUniform(colorOf(ink)), image.Point{}, mask, box.Min, draw.Over)
		}
		require.Equal(t, want, frame.Picture())
		frame.Release()
	}
}
