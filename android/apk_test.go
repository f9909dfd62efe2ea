package android_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/backend/wire"
)

func fileIn(t *testing.T, apk []byte, name string) string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(apk), int64(len(apk)))
	require.NoError(t, err)
	content, err := fs.ReadFile(archive, name)
	require.NoError(t, err)
	return string(content)
}

func TestAPKIsBuiltFromTheseSources(t *testing.T) {
	built := strings.Split(strings.TrimSpace(fileIn(t, android.APK(), "assets/sources.sha256")), "\n")
	sums := sumsOf(t, "AndroidManifest.xml", "build.sh", "dex.sh", "res", "src", "../backend/wire/schema.json")
	assert.ElementsMatch(t, sums, built, "store.apk is older than its sources; run android/build.sh")
}

func TestServerIsBuiltFromTheseSources(t *testing.T) {
	built := strings.Split(strings.TrimSpace(fileIn(t, android.Server(), "sources.sha256")), "\n")
	assert.ElementsMatch(t, sumsOf(t, "build-server.sh", "dex.sh", "server"), built, "server.jar is older than its sources; run android/build-server.sh")
}

func sumsOf(t *testing.T, roots ...string) (sums []string) {
	t.Helper()
	for _, root := range roots {
		require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				return err
			}
			content, err := os.ReadFile(path)
			sums = append(sums, fmt.Sprintf("%x  %s", sha256.Sum256(content), filepath.ToSlash(path)))
			return err
		}))
	}
	return sums
}

func TestAPKIsSmallAndHasTheSharedSchema(t *testing.T) {
	assert.Less(t, len(android.APK()), 300_000)
	assert.Equal(t, wire.RoomSchema, fileIn(t, android.APK(), "assets/schema.json"))
}

func TestJavaHasTheConstantsOfWire(t *testing.T) {
	source, err := os.ReadFile("src/com/cartproof/store/Wire.java")
	require.NoError(t, err)
	constants := map[string]any{
		"ID_PREFIX": wire.Package + ":id/", "DATABASE": wire.Database, "TOKEN_EXTRA": wire.TokenExtra, "ROOT_ID": wire.RootID,
		"DEVICE_PORT": wire.DevicePort, "BOOTSTRAP_PATH": wire.BootstrapPath, "OPERATIONS_PATH": wire.OperationsPath,
		"FONT_PATH": wire.FontPath, "TYPES_DELETE": wire.TypesDelete, "TYPES_ENTER": wire.TypesEnter,
		"MAX_FIELD_LENGTH": wire.MaxFieldLength, "WIDTH": wire.Width, "HEIGHT": wire.Height, "TOUCH_SLOP": wire.TouchSlop,
	}
	for name, value := range constants {
		assert.Contains(t, string(source), fmt.Sprintf(" %s = %#v;", name, value))
	}
	assert.Equal(t, len(constants), strings.Count(string(source), "static final"))
}
