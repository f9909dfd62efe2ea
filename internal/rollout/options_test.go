package rollout_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

func TestOptionsGetTheirDefaults(t *testing.T) {
	request, err := rollout.Options{ScreenshotFormat: "jpeg", CoordSpace: "norm1000"}.Request()
	require.NoError(t, err)
	assert.Equal(t, rollout.Request{Mode: action.DOM, Space: action.Space{Width: 1000, Height: 1000}, Picture: action.Picture{JPEGQuality: 80}}, request)
}

func TestAnOptionOutOfBoundsIsNamed(t *testing.T) {
	for want, options := range map[string]rollout.Options{
		`mode: "vision" is not one of dom, cua, both`:  {Mode: "vision"},
		"max_turns: it must be from 1 to 1000":         {MaxTurns: -1},
		"screenshot_quality: it must be from 1 to 100": {ScreenshotQuality: 101},
		"screenshot_max_side: it must be from 64":      {ScreenshotMaxSide: 63},
		"coord_space: unknown":                         {CoordSpace: "inches"},
	} {
		_, err := options.Request()
		assert.ErrorContains(t, err, want)
	}
}
