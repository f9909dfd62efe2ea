package cartproof_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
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
	case under(to, "cmd"):
		return false
	case under(from, "internal/testkit"):
		return true
	case under(to, "internal/testkit"):
		return false
	case under(from, "cmd"):
		return true
	case under(to, "internal/atomicfile", "internal/tempdir"):
		return true
	case under(from, "adb"):
		return under(to, "adb")
	case under(from, "devicedb"):
		return under(to, "adb", "devicedb")
	case under(from, "uitree", "hybrid"):
		return under(to, "uitree")
	case under(from, "backend"):
		return under(to, "backend", "hybrid", "uitree")
	case under(from, "internal/sim"):
		return under(to, "internal/sim", "internal/rollout/fastjpeg", "internal/rollout/fastpng", "backend/wire", "backend/typeface", "adb", "android", "devicedb/roomschema", "internal/device/driver/protocol")
	case under(from, "internal/rollout"):
		return under(to, "internal/rollout", "hybrid", "uitree") || to == "backend/api"
	case under(from, "internal/device/browser"):
		return under(to, "internal/device", "internal/rollout") || isPublic(to)
	case under(from, "internal/device"):
		// The bridge knows neither the simulated phone nor our store.
		return under(to, "internal/device", "internal/rollout", "adb", "devicedb", "hybrid", "uitree", "backend/api")
	case under(from, "internal/env"), from == ".":
		return under(to, "internal/env", "internal/device", "internal/sim", "internal/rollout") || isPublic(to)
	case under(from, "internal/server"):
		return !under(to, "internal/eval", "internal/audit")
	case under(from, "internal/eval"):
		return !under(to, "internal/server", "internal/audit")
	case under(from, "internal/audit"):
		// Chaos strikes a real fleet.
		return !under(to, "internal/server", "internal/eval") || under(to, "internal/server/fleet")
	default:
		return isPublic(to)
	}
}

func isPublic(pkg string) bool { return !under(pkg, "internal") }

func TestInternalStaysSmall(t *testing.T) {
	entries, err := os.ReadDir("internal")
	require.NoError(t, err)
	assert.LessOrEqual(t, len(entries), 10, "extend a folder before adding one")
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
