//go:build interop

package browser_test

import (
	"bytes"
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

func TestInteropPicturesHaveTheSizeAndFormatWanted(t *testing.T) {
	e := envtest.Start(t, env.Options{Browsers: 1})
	for _, picture := range []action.Picture{
		{MaxSide: 64}, {MaxSide: 333}, {MaxSide: 999, JPEGQuality: 70}, {MaxSide: 1279}, {JPEGQuality: 70}, {MaxSide: 500, Marks: true},
		{Exact: action.Size{Width: 728, Height: 1596}}, {Exact: action.Size{Width: 840, Height: 1876}, JPEGQuality: 70},
	} {
		s := begin(t, e.Workers()[0], rollout.Request{TaskID: someTask, Mode: action.Both, Picture: picture})
		first := s.Reply().Observation
		config, format, err := image.DecodeConfig(bytes.NewReader(first.Screenshot))
		require.NoError(t, err)
		assert.Equal(t, picture.Fit(action.Size{Width: 720, Height: 1520}), first.Screen)
		assert.Equal(t, first.Screen, action.Size{Width: config.Width, Height: config.Height})
		assert.Equal(t, picture.JPEGQuality > 0, format == "jpeg")
		assert.Equal(t, first.Text, s.do([]byte(`{"action_type": "wait"}`)).Observation.Text, "a screenshot must not move the page")
	}
}
