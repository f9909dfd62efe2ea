package main

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/grafana/grafana-foundation-sdk/go/cog/plugins"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheDashboardIsCurrentAndStrictlyValid(t *testing.T) {
	committed, err := os.ReadFile("../dashboards/cartproof.json")
	require.NoError(t, err)
	fresh, err := generate()
	require.NoError(t, err)
	require.True(t, string(fresh) == string(committed), "run go generate ./deploy/...")

	plugins.RegisterDefaultPlugins()
	var board dashboard.Dashboard //nolint:staticcheck // See the package's comment.
	// The strict decoder gives a list of errors that is never nil, only empty, and keeps no panel.
	for _, field := range []string{`"gridPos"`, `"colorMode"`, `"legendFormat"`} {
		require.NotEmpty(t, new(board).UnmarshalJSONStrict(bytes.Replace(committed, []byte(field), []byte(`"typo"`), 1)), field)
	}
	require.Empty(t, new(board).UnmarshalJSONStrict(committed))
	require.NoError(t, json.Unmarshal(committed, &board))
	require.NoError(t, board.Validate())

	assert.Equal(t, "VALID_UI and NO_CRASH", *board.Panels[0].RowPanel.Title)
	covered := map[[2]uint32]bool{}
	for _, item := range board.Panels {
		if p := item.Panel; p != nil {
			assert.LessOrEqual(t, p.GridPos.X+p.GridPos.W, uint32(24), *p.Title)
			for cell := range p.GridPos.W * p.GridPos.H {
				at := [2]uint32{p.GridPos.X + cell%p.GridPos.W, p.GridPos.Y + cell/p.GridPos.W}
				require.False(t, covered[at], "%s overlaps another panel", *p.Title)
				covered[at] = true
			}
		}
	}
}
