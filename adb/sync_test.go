package adb_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim/adbd"
)

func testFileSizes(t *testing.T, r fixture) {
	roundTrip := func(size int) {
		data, path := noise(size), fmt.Sprintf("/sdcard/new folder/it's,%d é", size)
		require.NoError(t, r.dev.Push(r.ctx, iotest.DataErrReader(bytes.NewReader(data)), path, 0o600))
		stored, err := os.ReadFile(r.phone.Path(path))
		require.NoError(t, err)
		requireSame(t, data, stored)

		var pulled bytes.Buffer
		n, err := r.dev.Pull(r.ctx, path, &pulled)
		require.NoError(t, err)
		require.EqualValues(t, size, n)
		requireSame(t, data, pulled.Bytes())
	}
	for _, size := range []int{0, 1, 65_535, 65_536, 65_537, 2<<20 + 3} {
		roundTrip(size)
	}
	// The second record's header begins at byte 65,544, so pieces of 331 bytes split it.
	r.phone.SetSplitWrites(331)
	roundTrip(65_537)
	r.phone.SetSplitWrites(1)
	roundTrip(100)
	r.requireWorks(t, r.dev.Shell())
}

func testStatAndList(t *testing.T, r fixture) {
	r.write(t, "/sdcard/b file", []byte("12345"))
	modified := time.Unix(1_700_000_000, 0)
	require.NoError(t, os.Chtimes(r.phone.Path("/sdcard/b file"), modified, modified))
	require.NoError(t, os.Chmod(r.phone.Path("/sdcard/b file"), 0o640))
	require.NoError(t, os.Mkdir(r.phone.Path("/sdcard/a"), 0o755))

	info, err := r.dev.Stat(r.ctx, "/sdcard/b file")
	require.NoError(t, err)
	assert.Equal(t, []any{"b file", int64(5), fs.FileMode(0o640), modified}, []any{info.Name(), info.Size(), info.Mode(), info.ModTime()})

	entries, err := r.dev.List(r.ctx, "/sdcard")
	require.NoError(t, err)
	require.Len(t, entries, 2)
	assert.True(t, entries[0].IsDir())
	assert.Equal(t, info, entries[1])

	entries, err = r.dev.List(r.ctx, "/sdcard/a")
	require.NoError(t, err)
	assert.Empty(t, entries)

	_, err = r.dev.Stat(r.ctx, "/sdcard/missing")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = r.dev.List(r.ctx, "/sdcard/missing")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = r.dev.List(r.ctx, "/sdcard/b file")
	assert.ErrorContains(t, err, "not a folder")
	_, err = r.dev.Pull(r.ctx, "/sdcard/missing", io.Discard)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, `pull "/sdcard/missing"`)
	_, err = r.dev.Pull(r.ctx, "/sdcard/a", io.Discard)
	assert.ErrorContains(t, err, "is a directory")
	assert.Error(t, r.dev.Push(r.ctx, bytes.NewReader(noise(1<<20)), "/sdcard/a", 0o644))
	_, err = r.dev.Stat(r.ctx, strings.Repeat("x", 1025))
	assert.ErrorIs(t, err, adb.ErrTooLarge)
}

func testCutTransfers(t *testing.T, r fixture) {
	r.write(t, "/sdcard/file", noise(2*65_536))
	const record = 8 + 65_536
	for _, after := range []int{0, 3, 8, 9, record, record + 4, record + 8, 2 * record, 2*record + 7} {
		r.phone.CutNext(adbd.Cut{Match: "/sdcard/file", After: after})
		_, err := r.dev.Pull(r.ctx, "/sdcard/file", io.Discard)
		require.ErrorIs(t, err, adb.ErrTruncated, "cut after %d bytes", after)
	}
	for after := range 3*20 + 7 + 20 { // the whole of the shorter form of the listing
		r.phone.CutNext(adbd.Cut{Match: "/sdcard", After: after})
		_, err := r.dev.List(r.ctx, "/sdcard")
		require.ErrorIs(t, err, adb.ErrTruncated, "cut after %d bytes", after)
	}

	r.phone.CutNext(adbd.Cut{Match: "/sdcard/cut", Before: true})
	require.ErrorIs(t, r.dev.Push(r.ctx, bytes.NewReader(noise(2<<20)), "/sdcard/cut", 0o644), adb.ErrTruncated)

	// A source that is itself cut short must not become a shorter file.
	broken := io.MultiReader(bytes.NewReader(noise(100_000)), iotest.ErrReader(adb.ErrTruncated))
	require.ErrorContains(t, r.dev.Push(r.ctx, broken, "/sdcard/half", 0o644), "reading the source")
	_, err := r.dev.Stat(r.ctx, "/sdcard/half")
	require.ErrorIs(t, err, fs.ErrNotExist)
}
