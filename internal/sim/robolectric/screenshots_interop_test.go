//go:build interop

package robolectric_test

import (
	"flag"
	"image"
	"image/color"
	"image/png"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/draw"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/robolectric"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
)

var picturePath = flag.String("picture", "", "write the real app's main screens to this PNG file")

// The two apps have different fonts, so they are compared from afar.
func TestInteropScreensLookAsOnTheSimulatedPhone(t *testing.T) {
	store := startStore(t, nil)
	java := newHandset(t, hostFor(t, robolectric.NewestAPI), store, portrait)
	simulated := newHandset(t, storeapp.New(nil), store, portrait)
	var shots []*image.RGBA
	for i, scene := range []struct {
		look shop.Look
		taps []string
	}{
		{shop.Look{Theme: "harbor"}, nil},
		{shop.Look{Theme: "meadow", Grid: true}, []string{screens.IDCategory}},
		{shop.Look{Theme: "coral"}, []string{screens.IDCategory, screens.IDTitle}},
		{shop.Look{Theme: "midnight"}, []string{screens.IDNavCart}},
		{shop.Look{Theme: "harbor"}, []string{screens.IDNavCart, screens.IDCheckout}},
		{shop.Look{Theme: "meadow", Popup: shop.Results}, []string{screens.IDCategory}},
	} {
		var pair []*image.RGBA
		for _, h := range []*handset{java, simulated} {
			h.launch(sessionWithLook(t, store, scene.look).Token)
			pair = append(pair, h.pictureAfter(scene.taps))
		}
		assert.Less(t, distance(pair[0], pair[1]), 4.0, scene)
		if i > 0 {
			assert.Greater(t, distance(pair[0], shots[i-1]), 8.0, "the measure must tell two screens apart")
		}
		shots = append(shots, pair[0])
	}
	savePicture(t, shots)
}

func savePicture(t *testing.T, shots []*image.RGBA) {
	if *picturePath != "" {
		file, err := os.Create(*picturePath)
		require.NoError(t, err)
		require.NoError(t, png.Encode(file, sideBySide(shots)))
		require.NoError(t, file.Close())
	}
}

func (h *handset) pictureAfter(taps []string) *image.RGBA {
	for _, id := range taps {
		h.tap(find(h.idle(), id))
	}
	h.idle()
	frame := paint.NewFrame(h.sys.Window.Size(), h.sys.Window)
	require.NoError(h.t, h.process.Draw(frame))
	return frame.Picture()
}

// distance is the mean difference of the two thumbnails' bytes.
func distance(a, b *image.RGBA) float64 {
	thumbnail := func(full *image.RGBA) []byte {
		small := image.NewRGBA(image.Rect(0, 0, 18, 38))
		draw.BiLinear.Scale(small, small.Rect, full, full.Rect, draw.Src, nil)
		return small.Pix
	}
	left, right, sum := thumbnail(a), thumbnail(b), 0
	for i := range left {
		sum += int(max(left[i], right[i]) - min(left[i], right[i]))
	}
	return float64(sum) / float64(len(left))
}

func sideBySide(shots []*image.RGBA) image.Image {
	const gap = 16
	size := shots[0].Rect.Size().Div(2)
	sheet := image.NewRGBA(image.Rect(0, 0, gap+len(shots)*(size.X+gap), size.Y+2*gap))
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.Gray{Y: 0xD4}), image.Point{}, draw.Src)
	for i, shot := range shots {
		corner := image.Pt(gap+i*(size.X+gap), gap)
		draw.CatmullRom.Scale(sheet, image.Rectangle{Min: corner, Max: corner.Add(size)}, shot, shot.Rect, draw.Src, nil)
	}
	return sheet
}
