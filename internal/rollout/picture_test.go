package rollout_test

import (
	"bytes"
	"image"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/draw"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

// shown returns the first screenshot of an episode.
func (s *stage) shown(picture action.Picture) (image.Image, string) {
	s.reset(rollout.Request{Mode: action.Both, Picture: picture})
	decoded, format, err := image.Decode(bytes.NewReader(s.episode.Reply().Observation.Screenshot))
	require.NoError(s, err)
	return decoded, format
}

// unlikeness is the mean difference of two pictures, from 0 to 255, with both shrunk to thumbnails.
func unlikeness(a, b image.Image) (mean float64) {
	var small [2]*image.RGBA
	for i, picture := range []image.Image{a, b} {
		small[i] = image.NewRGBA(image.Rect(0, 0, 45, 100))
		draw.BiLinear.Scale(small[i], small[i].Rect, picture, picture.Bounds(), draw.Src, nil)
	}
	for i, v := range small[0].Pix {
		mean += float64(max(v, small[1].Pix[i])-min(v, small[1].Pix[i])) / float64(len(small[0].Pix))
	}
	return mean
}

func TestPictures(t *testing.T) {
	withEachDriver(t, "of any size show the same screen", func(t *testing.T, driverName string) {
		s := newStage(t, env.Options{Driver: driverName})
		full, _ := s.shown(action.Picture{})
		for picture, size := range map[action.Picture]action.Size{
			{MaxSide: 400}:    {Width: 180, Height: 400},
			{JPEGQuality: 80}: {Width: 720, Height: 1600},
			{Exact: action.Size{Width: 728, Height: 1596}, MaxSide: 400}:   {Width: 728, Height: 1596},
			{Exact: action.Size{Width: 336, Height: 756}, JPEGQuality: 80}: {Width: 336, Height: 756},
		} {
			got, format := s.shown(picture)
			assert.Equal(t, image.Rect(0, 0, size.Width, size.Height), got.Bounds())
			assert.Equal(t, size, s.episode.Reply().Observation.Screen)
			assert.Equal(t, picture.JPEGQuality > 0, format == "jpeg")
			assert.Less(t, unlikeness(full, got), 2.0, "%+v", picture)
		}
	})
	withEachDriver(t, "with marks have a box on each element", func(t *testing.T, driverName string) {
		s := newStage(t, env.Options{Driver: driverName})
		plain, _ := s.shown(action.Picture{MaxSide: 500})
		assert.False(t, s.events[0].Episode.Marks)
		marked, _ := s.shown(action.Picture{MaxSide: 500, Marks: true})
		assert.True(t, s.events[0].Episode.Marks)
		elements := s.episode.Reply().Observation.Elements
		require.NotEmpty(t, elements)
		for _, element := range elements {
			x, y := (element.Bounds.Left+element.Bounds.Right)/2, element.Bounds.Bottom-1
			assert.NotEqual(t, plain.At(x, y), marked.At(x, y), "element %d", element.Index)
		}
		_, format := s.shown(action.Picture{JPEGQuality: 80, Marks: true})
		assert.Equal(t, "jpeg", format)
	})
}

func cpuSeconds(b *testing.B) float64 {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

// BenchmarkPictures reports the CPU time of a whole step with each kind of screenshot, as a multiple
// of that with the full PNG. The kinds play a checkout in turn, so that a busy machine slows all alike.
func BenchmarkPictures(b *testing.B) {
	kinds := map[string]action.Picture{
		"png": {}, "png-1280": {MaxSide: 1280}, "png-800": {MaxSide: 800}, "png-400": {MaxSide: 400},
		"jpeg": {JPEGQuality: 80}, "jpeg-1280": {JPEGQuality: 80, MaxSide: 1280}, "jpeg-800": {JPEGQuality: 80, MaxSide: 800},
		"png-728x1596": {Exact: action.Size{Width: 728, Height: 1596}}, "marks": {Marks: true}, "marks-800": {Marks: true, MaxSide: 800},
	}
	s, seconds, steps := newStage(b, env.Options{}), map[string]float64{}, 0
	for b.Loop() {
		for name, picture := range kinds {
			s.reset(rollout.Request{Mode: action.Both, Picture: picture})
			began := cpuSeconds(b)
			for ; !s.episode.Ended(); steps++ {
				require.NoError(b, s.advance())
			}
			seconds[name] += cpuSeconds(b) - began
		}
	}
	b.ReportMetric(1000*seconds["png"]*float64(len(kinds))/float64(steps), "png-cpu-ms/step")
	for name, spent := range seconds {
		b.ReportMetric(spent/seconds["png"], name+"/png")
	}
}
