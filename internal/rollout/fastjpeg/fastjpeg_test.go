package fastjpeg

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// distortion is the root mean square of what a file has lost of a picture.
func distortion(t *testing.T, file []byte, want *image.RGBA) float64 {
	decoded, err := jpeg.Decode(bytes.NewReader(file))
	require.NoError(t, err)
	require.Equal(t, want.Rect, decoded.Bounds())
	got, sum := image.NewRGBA(want.Rect), 0.0
	draw.Draw(got, got.Rect, decoded, image.Point{}, draw.Src)
	for i, v := range got.Pix {
		difference := float64(v) - float64(want.Pix[i])
		sum += difference * difference
	}
	return math.Sqrt(sum / float64(len(got.Pix)))
}

func TestItIsAsFaithfulAndAsSmallAsPackageJPEG(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 200 {
		img := image.NewRGBA(image.Rect(0, 0, 1+random.IntN(90), 1+random.IntN(90)))
		// From one colour to noise, and in every third picture only the extremes.
		area := img.Rect
		for range 1 + trial*trial/20 {
			level := func() uint8 { return uint8(random.IntN(256)) }
			if trial%3 == 0 {
				level = func() uint8 { return uint8(255 * random.IntN(2)) }
			}
			draw.Draw(img, area, image.NewUniform(color.RGBA{level(), level(), level(), 255}), image.Point{}, draw.Src)
			side := 1 + random.IntN(1+400/(trial+1))
			area = image.Rect(0, 0, side, side).Add(image.Pt(random.IntN(90), random.IntN(90)))
		}
		quality := []int{1, 50, 80, 100}[trial%4]
		var reference bytes.Buffer
		require.NoError(t, jpeg.Encode(&reference, img, &jpeg.Options{Quality: quality}))
		file := Append([]byte("kept"), img, quality)
		require.Equal(t, "kept", string(file[:4]))
		assert.LessOrEqual(t, distortion(t, file[4:], img), 1.02*distortion(t, reference.Bytes(), img)+1, "trial %d", trial)
		assert.InEpsilon(t, reference.Len(), len(file), 0.05, "trial %d", trial)
	}
}
