package server

import (
	"bytes"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

func TestAStepsReplyIsWrittenAsAnyOther(t *testing.T) {
	for _, shown := range []*action.Observation{nil, {Screenshot: []byte("PNG"), Message: "<&>"}, {Elements: []uitree.Element{}}} {
		var want, got bytes.Buffer
		reply := rollout.Reply{Observation: shown, Done: true}
		require.NoError(t, huma.DefaultJSONFormat.Marshal(&want, reply))
		require.NoError(t, writeReply(&got, reply))
		assert.Equal(t, want.String(), got.String())
	}
}
