package device

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/uitree"
)

// show returns what a bridge makes of a saved stock dump of API 33.
func show(tree *uitree.Tree, pkg string, frames driver.Frames) screenState {
	b := &Bridge{profile: &profile.Profile{App: profile.App{Package: pkg}}, driver: new(driver.Stock), api: 33, frames: frames}
	seen := b.recognise(tree)
	seen.view = b.view(tree, seen)
	return seen
}

func click(view action.View, index int) (action.Gesture, error) {
	return action.Resolve(action.Action{Type: action.Click, Index: &index}, view, action.Space{})
}

func TestSavedScreens(t *testing.T) {
	screen := uitree.Rect{Right: 1080, Bottom: 2400}
	for _, frames := range []driver.Frames{{}, {Screen: screen, Usable: uitree.Rect{Top: 100, Right: 1080, Bottom: 2300}}} {
		for _, c := range []struct {
			file, label string
			want        *action.Point
		}{
			{"action-bar", "Basket", &action.Point{X: 1005, Y: 175}},
			{"action-bar", "Navigate up", &action.Point{X: 75, Y: 175}},
			{"covered-centre", "Remove coffee", &action.Point{X: 540, Y: 2060}},
			{"floating-button", "Buy now", &action.Point{X: 920, Y: 2180}},
			{"permission-dialog", "Allow", &action.Point{X: 540, Y: 1275}},
			{"under-keyboard", "Save address", nil},
			{"under-keyboard", "Space", nil},
		} {
			data, err := os.ReadFile("testdata/" + c.file + ".xml")
			require.NoError(t, err)
			tree, err := uitree.Parse(data)
			require.NoError(t, err)
			seen := show(tree, "org.example.shop", frames)
			assert.Contains(t, []place{inApp, underRequest}, seen.place, c.file)
			index := slices.IndexFunc(seen.view.Elements, func(e uitree.Element) bool { return e.Text+e.Description == c.label })
			g, _ := click(seen.view, index)
			assert.Equal(t, c.want, g.At, c.label)
			assert.True(t, g.At == nil || seen.view.Window.Contains(g.At.X, g.At.Y), c.label)
		}
	}
}
