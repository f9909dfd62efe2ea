package apk

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/backend/wire"
)

func TestPackage(t *testing.T) {
	for want, file := range map[string][]byte{wire.Package: android.APK(), "a.b": Stub("a.b"), "com.example.long": Stub("com.example.long")} {
		name, err := Package(file)
		require.NoError(t, err)
		assert.Equal(t, want, name)
	}
	_, err := Package(android.APK()[:1000])
	assert.ErrorIs(t, err, ErrNotAPK)
	_, err = Package(Stub(""))
	assert.ErrorIs(t, err, ErrMalformed)
}

func FuzzManifest(f *testing.F) {
	for _, file := range [][]byte{android.APK(), Stub("a.b")} {
		archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
		require.NoError(f, err)
		manifest, err := fs.ReadFile(archive, manifestName)
		require.NoError(f, err)
		f.Add(manifest)
	}
	f.Fuzz(func(t *testing.T, manifest []byte) { assert.LessOrEqual(t, len(packageAttribute(manifest)), 3*0xff) })
}
