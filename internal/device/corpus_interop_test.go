//go:build interop

package device

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/uitree"
)

func TestInteropEveryElementOfARealDumpCanBeClicked(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(os.Getenv("CARTPROOF_CORPUS"), "ui", "*.xml"))
	require.NoError(t, err)
	require.NotEmpty(t, files, "set CARTPROOF_CORPUS")
	var offered, moved int
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		tree, err := uitree.Parse(data)
		require.NoError(t, err)
		assert.Equal(t, strings.HasPrefix(filepath.Base(file), "permission_dialog"), tree.PermissionRequest() != nil, file)
		if tree.ErrorDialog() != nil {
			continue
		}
		view := show(tree, frontPackage(tree), driver.Frames{}).view
		for i, element := range view.Elements {
			g, err := click(view, i)
			require.NoError(t, err, "%s: %+v", file, element)
			assert.True(t, element.Bounds.Contains(g.At.X, g.At.Y) && !g.Unplaced, "%s: %+v", file, element)
			if x, y := element.Bounds.Center(); x != g.At.X || y != g.At.Y {
				moved++
			}
			offered++
		}
	}
	t.Logf("%d elements, of which %d are touched away from their centre", offered, moved)
}
