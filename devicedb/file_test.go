package devicedb_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/devicedb"
)

func open(t testing.TB, path string) *devicedb.Snapshot {
	t.Helper()
	snap, err := devicedb.OpenFile(path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, snap.Close()) })
	return snap
}

func TestOpenFileReadsTheLogAndLeavesNoTrace(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	a := startApp(t, filepath.Join(t.TempDir(), "live.db"), shape{size: smallDB})
	files := saveFiles(a.path)
	delete(files, "-shm")
	path := filepath.Join(dir, "a?b#c%20 d.db")
	files.restore(t, path)
	link := filepath.Join(t.TempDir(), "link.db")
	require.NoError(t, os.Symlink(path, link))
	t.Setenv("TMPDIR", temp)

	for _, name := range []string{path, link} {
		_, wrong := verdict(t.Context(), open(t, name), 1)
		assert.Empty(t, wrong)
	}
	assert.Equal(t, files, saveFiles(path))
	left, err := os.ReadDir(temp)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestForeignFilesAreNamed(t *testing.T) {
	a := startApp(t, filepath.Join(t.TempDir(), "live.db"), shape{size: smallDB})
	log := saveFiles(a.path)["-wal"]
	a.close()
	whole := saveFiles(a.path)[""]
	noise := make([]byte, 8192)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	cases := []struct {
		content []byte
		want    error
		text    string
	}{
		{noise, devicedb.ErrEncrypted, "encrypted"},
		{append(bytes.Clone(whole[:32]), noise[32:]...), devicedb.ErrEncrypted, "encrypted"},
		{[]byte("run-as: unknown package: x\n"), devicedb.ErrNotDatabase, `text that starts "run-as: unknown package: x"`},
		{append([]byte("PK\x03\x04"), noise...), devicedb.ErrNotDatabase, "application/zip"},
		{make([]byte, 8192), devicedb.ErrNotDatabase, "not a SQLite database"},
		{log, devicedb.ErrNotDatabase, "write-ahead log"},
		{whole[:50], devicedb.ErrCorrupt, "cut short"},
		{whole[:3000], devicedb.ErrCorrupt, "cut short"},
		{whole[:8192], devicedb.ErrCorrupt, "cut short"},
		{whole[:len(whole)-1], devicedb.ErrCorrupt, "cut short"},
	}
	for _, c := range cases {
		d := newDevice(t)
		saved{"": c.content}.restore(t, d.path())
		_, fromFile := devicedb.OpenFile(d.path())
		_, fromDevice := d.source(t).Snapshot(t.Context())
		for _, err := range []error{fromFile, fromDevice} {
			require.ErrorIs(t, err, c.want)
			assert.ErrorContains(t, err, c.text)
		}
	}
	_, err := devicedb.OpenFile(filepath.Join(t.TempDir(), "missing"))
	require.ErrorIs(t, err, devicedb.ErrNotFound)
	_, err = devicedb.OpenFile(t.TempDir())
	require.ErrorIs(t, err, devicedb.ErrUnreadable)
}

func TestALogOfAnotherPageSizeIsCorruption(t *testing.T) {
	d := newDevice(t)
	startApp(t, d.path(), shape{size: 1}).close()
	other := startApp(t, filepath.Join(t.TempDir(), "other.db"), shape{size: 1, pageSize: 1024})
	require.NoError(t, os.WriteFile(d.path()+"-wal", saveFiles(other.path)["-wal"], 0o600))
	_, err := d.source(t).Snapshot(t.Context())
	require.ErrorIs(t, err, devicedb.ErrCorrupt)
}

func TestSaveDropsTheOldFilesLog(t *testing.T) {
	old := startApp(t, filepath.Join(t.TempDir(), "old.db"), shape{size: smallDB})
	path := filepath.Join(t.TempDir(), "out.db")
	saveFiles(old.path).restore(t, path)
	require.NoError(t, build(t, `CREATE TABLE fresh(x)`).Save(path))
	assert.Len(t, saveFiles(path), 1)
	assert.Equal(t, [][]any{{"fresh"}}, query(t, open(t, path), `SELECT name FROM sqlite_master`))
}
