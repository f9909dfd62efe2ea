//go:build interop

package driver

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
)

func TestInteropCorpusWindows(t *testing.T) {
	folder := filepath.Join(os.Getenv("CARTPROOF_CORPUS"), "logcat")
	table, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
	require.NoError(t, err, "set CARTPROOF_CORPUS")
	checked := 0
	for line := range strings.Lines(string(table)) {
		// The columns are file, format, kind and package.
		if row := strings.Split(line, "\t"); row[1] == "dumpsys window" {
			windows := must(os.ReadFile(filepath.Join(folder, row[0])))
			assert.Equal(t, row[3], must(Foreground(t.Context(), &drivertest.Reply{Stdout: string(windows)})), row[0])
			checked++
		}
	}
	assert.NotZero(t, checked)
}

func TestInteropSettingsSurviveMksh(t *testing.T) {
	device, ctx := adbtest.StartHostDevice(t), t.Context()
	store := device.Path("/data/local/tmp")
	require.NoError(t, os.MkdirAll(store, 0o755))
	device.AddCommand(t, "settings", `verb=$1; shift 2; file=`+adb.Quote(store)+`/$3
		case $verb in
		get) cat "$file" 2>/dev/null || echo null ;;
		put) print -r -- "$4" >"$file" ;;
		delete) rm "$file" ;;
		esac`)
	const odd = `it's a\tb "$x" <é>` + "\n"
	require.NoError(t, os.WriteFile(filepath.Join(store, "user_rotation"), []byte(odd), 0o600))
	sh := device.Through(t, adbtest.StartServer(t)).Shell()

	must(OverrideSettings(ctx, sh))
	assert.Equal(t, "0\n", string(must(os.ReadFile(filepath.Join(store, "user_rotation")))))
	require.NoError(t, must(OverrideSettings(ctx, sh))(ctx))
	assert.Equal(t, odd, string(must(os.ReadFile(filepath.Join(store, "user_rotation")))))
	assert.Len(t, must(os.ReadDir(store)), 1)
}
