package vfs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/sim/vfs"
)

func TestSharedContentIsCopiedBeforeAWrite(t *testing.T) {
	shared := append(make([]byte, 0, 16), "abc"...)
	files := vfs.New()
	files.Put(vfs.Entry{Path: "/f", Mode: 0o644, Data: shared})
	file, err := files.Open(vfs.Root(), "/f", os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = file.Write([]byte("XYZW"))
	require.NoError(t, err)
	content, err := files.ReadFile(vfs.Shell(), "/f")
	require.NoError(t, err)
	assert.Equal(t, "XYZW", string(content))
	assert.Equal(t, "abc\x00", string(shared[:4]))
}

func TestRemovingFilesGivesTheirSpaceBack(t *testing.T) {
	files := vfs.New()
	for range 2 * vfs.Capacity / 4096 {
		require.NoError(t, files.WriteFile(vfs.Root(), "/f", []byte("x"), 0o600))
		require.NoError(t, files.Remove(vfs.Root(), "/f"))
	}
}

func TestLinksAreFollowedButNotForEverNorOutOfAMount(t *testing.T) {
	outside, mounted := filepath.Join(t.TempDir(), "outside"), t.TempDir()
	require.NoError(t, os.WriteFile(outside, nil, 0o600))
	require.NoError(t, os.Symlink(outside, filepath.Join(mounted, "link")))
	files := vfs.New()
	files.Put(
		vfs.Entry{Path: "/loop", Target: "/loop"}, vfs.Entry{Path: "/short", Target: "/a/mount"},
		vfs.Entry{Path: "/a/mount", Mode: fs.ModeDir | 0o700, Owner: vfs.Shell(), Mount: &vfs.Mount{Dir: mounted, Owner: vfs.Shell()}})

	require.NoError(t, files.WriteFile(vfs.Shell(), "/short/f", []byte("x"), 0o600))
	assert.FileExists(t, filepath.Join(mounted, "f"))
	_, err := files.Stat(vfs.Root(), "/loop")
	assert.Equal(t, syscall.ELOOP, err)
	_, err = files.ReadFile(vfs.Root(), "/short/link")
	assert.Equal(t, syscall.EACCES, err)
	assert.Equal(t, syscall.EXDEV, files.Rename(vfs.Root(), "/short/f", "/f"))
	assert.Equal(t, syscall.EBUSY, files.Remove(vfs.Root(), "/a/mount"))
}
