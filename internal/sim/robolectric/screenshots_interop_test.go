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
	"github.com/cartproof/cartproof/internal/sim/robolectric"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
)

var (
	picturePath = flag.String("picture", "", "write the real app's main screens to this PNG file")
	pictureSeed = flag.Int64("picture-seed", 0, "the first screen's task, and so its theme; each next screen has the next")
)

// The two apps have different fonts, so they are compared from afar.
func TestInteropScreensLookAsOnTheSimulatedPhone(t *testing.T) {
	routes := [][]string{
		{},
		{screens.IDCategory},
		{screens.IDCategory, screens.IDTitle},
		{screens.IDNavCart},
		{screens.IDNavCart, screens.IDCheckout},
	}
	store := startStore(t, nil)
	java := newHandset(t, hostFor(t, robolectric.NewestAPI), store, portrait)
	simulated := newHandset(t, storeapp.New(nil), store, portrait)
	var shots []*image.RGBA
	for i, route := range routes {
		var pair []*image.RGBA
		for _, h := range []*handset{java, simulated} {
			h.launch(openSession(t, store, *pictureSeed+int64(i)).Token)
			pair = append(pair, h.pictureAfter(route))
		}
		assert.Less(t, distance(pair[0], pair[1]), 4.0, "after %v", route)
		if i > 0 {
			assert.Greater(t, distance(pair[0], shots[i-1]), 8.0, "the measure must tell two screens apart")
		}
		shots = append(shots, pair[0])
	}
	if *picturePath != "" {
		file, err := os.Create(*picturePath)
		require.NoError(t, err)
		require.NoError(t, png.Encode(file, sideBySide(shots)))
		require.NoError(t, file.Close())
	}
}

func (h *handset) pictureAfter(route []string) *image.RGBA {
	for _, id := range append(route, "") {
		if dismiss := find(h.idle(), screens.IDPopupDismiss); dismiss != nil {
			h.tap(dismiss)
		}
		if root := h.idle(); id != "" {
			h.tap(find(root, id))
		}
	}
	picture := image.NewRGBA(h.sys.Window)
	require.NoError(h.t, h.process.Draw(picture))
	return picture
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
