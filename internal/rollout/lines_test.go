package rollout_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// It fails once a step or a reply gets a field, tagged omitzero, that can be zero beside elements.
func TestQuickLinesAreThoseOfTheStandardEncoder(t *testing.T) {
	s := newStage(t, env.Options{})
	s.step(`"no <action> \u2028 \u0000 \ud83d"`)
	for !s.episode.Ended() {
		require.NoError(t, s.advance())
	}
	for _, event := range s.events {
		if event.Step == nil {
			continue
		}
		for _, value := range []any{event.Step, new(rollout.ReplyTo(event.Episode, *event.Step))} {
			var want, got bytes.Buffer
			encoder := json.NewEncoder(&want)
			encoder.SetEscapeHTML(false)
			require.NoError(t, encoder.Encode(value))
			require.NoError(t, trajectory.WriteLines(&got, value))
			assert.Equal(t, want.String(), got.String())
		}
	}
}
