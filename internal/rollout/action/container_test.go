package action_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

func TestAScrollMovesAListThatGoesItsWay(t *testing.T) {
	const strip = "android.widget.HorizontalScrollView"
	shown := view()
	shown.Elements = []uitree.Element{
		{Index: 0, Class: "android.widget.ScrollView", Scrollable: true, Bounds: box(0, 200, 720, 1200)},
		{Index: 1, Class: strip, Scrollable: true, Bounds: box(0, 220, 720, 520)},
		{Index: 2, Class: strip, Scrollable: true, Bounds: box(0, 600, 720, 800)},
		{Index: 3, Text: "Kettle", Bounds: box(20, 620, 220, 780)},
		{Index: 4, Text: "Deals", Bounds: box(20, 1000, 220, 1040)},
	}
	for raw, want := range map[string]struct{ list, dx, dy int }{
		`"scroll", "direction": "down"`:                      {0, 0, -700},
		`"scroll", "direction": "down", "index": 0`:          {0, 0, -700},
		`"scroll", "direction": "up", "index": 3`:            {0, 0, 700},
		`"scroll", "direction": "right"`:                     {1, -504, 0},
		`"scroll", "direction": "right", "index": 4`:         {1, -504, 0},
		`"scroll", "direction": "right", "index": 3`:         {2, -504, 0},
		`"scroll", "direction": "left", "index": 2`:          {2, 504, 0},
		`"scroll", "direction": "right", "x": 100, "y": 700`: {2, -504, 0},
		`"swipe", "direction": "up", "x": 100, "y": 700`:     {0, 0, -700},
	} {
		parsed, err := action.Parse([]byte(`{"action_type": ` + raw + `}`))
		require.NoError(t, err)
		g, err := action.Resolve(parsed, shown, action.Space{})
		require.NoError(t, err)
		assert.Equal(t, []int{want.list, want.dx, want.dy}, []int{g.Target.Index, g.To.X - g.At.X, g.To.Y - g.At.Y}, raw)
		assert.True(t, g.Target.Bounds.Contains(g.At.X, g.At.Y), raw)
	}
}
