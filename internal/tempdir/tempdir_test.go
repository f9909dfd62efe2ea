//go:build unix

package tempdir

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mustMake(t *testing.T, kind Kind) *Dir {
	d, err := New(kind)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, d.Remove()) })
	return d
}

func TestASweepTakesOnlyOurDeadFolders(t *testing.T) {
	temp, outside := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	precious := filepath.Join(outside, "precious")
	require.NoError(t, os.WriteFile(precious, nil, 0o600))
	kept := []string{mustMake(t, Phone).Path, filepath.Join(temp, "cartproof-phone-linklink.tmp")}
	require.NoError(t, os.Symlink(outside, kept[1]))
	for _, name := range []string{"cartproof-phone-12345678", "cartproof-results-20270101.tmp"} {
		kept = append(kept, filepath.Join(temp, name))
		require.NoError(t, os.Mkdir(filepath.Join(temp, name), 0o700))
	}
	for _, kind := range []Kind{Phone, Ledger, Chromium, Chaos, Robolectric, Snapshot} {
		dead := mustMake(t, kind)
		require.NoError(t, os.Symlink(outside, filepath.Join(dead.Path, "link")))
		dead.unlock()
	}
	if os.Geteuid() == 0 {
		theirs := mustMake(t, Phone)
		theirs.unlock()
		require.NoError(t, os.Chown(theirs.Path, 12345, 12345))
		kept = append(kept, theirs.Path)
	}

	Sweep()
	left, err := filepath.Glob(filepath.Join(temp, "*"))
	require.NoError(t, err)
	assert.ElementsMatch(t, kept, left)
	assert.FileExists(t, precious)
}

func TestASweepNeverTakesAFolderThatIsBeingMade(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var sweeping sync.WaitGroup
	defer sweeping.Wait()
	sweeping.Go(func() {
		for range 500 {
			Sweep()
		}
	})
	for range 500 {
		d, err := New(Phone)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(d.Path, "file"), nil, 0o600))
		require.NoError(t, d.Remove())
	}
}

func TestALostFolderComesBackLockedUnlessItsNameIsTaken(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	d := mustMake(t, Phone)
	require.NoError(t, os.RemoveAll(temp))
	require.NoError(t, d.Restore())
	Sweep()
	require.NoError(t, os.Remove(d.Path))

	require.NoError(t, os.Symlink(t.TempDir(), d.Path))
	assert.ErrorIs(t, d.Restore(), os.ErrExist)
}
