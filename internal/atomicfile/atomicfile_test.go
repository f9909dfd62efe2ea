package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFileIsWholeOrAbsentAndNeverReplacedUnasked(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "data")
	text := func(words string, then error) func(io.Writer) error {
		return func(w io.Writer) error {
			_, err := io.WriteString(w, words)
			return errors.Join(err, then)
		}
	}
	holds := func(want string) {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(data))
	}
	require.ErrorIs(t, Write(path, Options{Replace: false}, text("half", io.ErrUnexpectedEOF)), io.ErrUnexpectedEOF)
	assert.NoFileExists(t, path)

	raced := func(io.Writer) error { return Write(path, Options{Replace: false}, text("first", nil)) }
	require.ErrorContains(t, Write(path, Options{Replace: false}, raced), "--force")
	require.ErrorContains(t, Write(path, Options{Replace: false}, text("second", nil)), "--force")
	require.Error(t, Write(path, Options{Replace: true}, text("half", io.ErrUnexpectedEOF)))
	holds("first")
	require.NoError(t, Write(path, Options{Replace: true}, text("third", nil)))
	holds("third")

	assert.ErrorContains(t, Write(dir, Options{Replace: true}, text("", nil)), "not a plain file")
	assert.ErrorContains(t, Write(filepath.Join(dir, "no", "data"), Options{Replace: false}, text("", nil)), "cannot write")
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, left, 1)
}
