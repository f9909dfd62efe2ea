package cartproof_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/cartproof/cartproof/"

func under(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") })
}

// mayImport holds the layering that docs/architecture.md describes.
func mayImport(from, to string) bool {
	switch {
	case under(from, "cmd", "internal/testkit/drivertest"):
		return true
	case under(from, "adb", "devicedb"):
		return under(to, "adb") || (under(from, "devicedb") && under(to, "devicedb"))
	case under(from, "uitree", "hybrid"):
		return under(to, "uitree")
	case under(from, "backend"):
		return under(to, "backend", "hybrid")
	case under(from, "internal/sim"):
		return under(to, "internal/sim", "backend/wire", "adb", "android")
	case under(from, "internal/device", "internal/rollout/settle", "internal/rollout", "internal/rollout/profile", "internal/device/driver", "internal/device/apps", "internal/device/logcat"):
		// These know neither the simulated phone nor our store.
		return !under(to, "internal/sim", "android", "backend") || to == "backend/api"
	default:
		return !under(to, "cmd")
	}
}

func TestImportRules(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if to, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
				checked++
				assert.True(t, mayImport(filepath.ToSlash(filepath.Dir(path)), to), "%s may not import %s", path, to)
			}
		}
		return nil
	})
	require.NoError(t, err)
	assert.Positive(t, checked)
}
