package devicedb_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/cartproof/cartproof/devicedb"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func bothSizes(t *testing.T, test func(t *testing.T, d *device, a *app, source *devicedb.Source)) {
	for name, size := range map[string]int{"small": smallDB, "large": largeDB} {
		t.Run(name, func(t *testing.T) {
			d := newDevice(t)
			test(t, d, startApp(t, d.path(), shape{size: size}), d.source(t))
		})
	}
}

func TestEveryPageSizeAndJournalMode(t *testing.T) {
	for pageSize := 512; pageSize <= 65536; pageSize *= 2 {
		for _, journal := range []string{"WAL", "TRUNCATE"} {
			t.Run(fmt.Sprint(pageSize, journal), func(t *testing.T) {
				d := newDevice(t)
				a, source := startApp(t, d.path(), shape{size: smallDB, pageSize: pageSize, journal: journal, checkpoint: 6}), d.source(t)
				for range 5 {
					a.commit(2)
					snap := a.requireSound(source)
					require.Equal(t, pageSize, snap.PageSize())
					require.Equal(t, journal == "WAL", snap.WAL())
				}
			})
		}
	}
}

func TestASnapshotIsTheFileThatSQLiteWouldWrite(t *testing.T) {
	bothSizes(t, func(t *testing.T, d *device, a *app, source *devicedb.Source) {
		for range 40 {
			a.commit(5)
			take(t, source)
		}
		var got bytes.Buffer
		_, err := take(t, source).WriteTo(&got)
		require.NoError(t, err)
		a.close()
		require.True(t, bytes.Equal(saveFiles(d.path())[""], got.Bytes()))
	})
}

func TestASmallCommitCostsOneTripAndFewBytes(t *testing.T) {
	bothSizes(t, func(t *testing.T, _ *device, a *app, source *devicedb.Source) {
		take(t, source)
		var sizes []int64
		trips, single := 0, 0
		for range 120 { // Several generations of the log.
			a.commit(2)
			stats := take(t, source).Stats
			sizes, trips = append(sizes, stats.Bytes), trips+stats.RoundTrips
			if stats.RoundTrips == 1 {
				single++
			}
			require.Zero(t, stats.Retries)
		}
		snap := a.requireSound(source)
		slices.Sort(sizes)
		assert.LessOrEqual(t, sizes[len(sizes)/2], int64(64_000))
		assert.GreaterOrEqual(t, single, 110)
		if a.shape.size == largeDB {
			assert.Less(t, slices.Max(sizes), snap.Size()/4, "a restart of the log is no reason to copy again")
		}
	})
}

func TestSeqTellsWhetherAnythingChanged(t *testing.T) {
	bothSizes(t, func(t *testing.T, _ *device, a *app, source *devicedb.Source) {
		first, again := take(t, source), take(t, source)
		assert.Equal(t, first.Seq, again.Seq)
		assert.Equal(t, 1, again.Stats.RoundTrips)
		assert.Less(t, again.Stats.Bytes, int64(17<<10))

		a.exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
		source.Forget()
		assert.Equal(t, first.Seq, take(t, source).Seq)
		a.commit(1)
		assert.Greater(t, take(t, source).Seq, first.Seq)
	})
}

func TestALostLogCostsOnlyTheBlocksThatDiffer(t *testing.T) {
	d := newDevice(t)
	a, source := startApp(t, d.path(), shape{size: 6 << 20}), d.source(t)
	take(t, source)
	a.exec(`UPDATE items SET pad = 'new' WHERE id = 4000`)
	a.close()
	snap := a.requireSound(source)
	assert.Equal(t, [][]any{{"new"}}, query(t, snap, `SELECT pad FROM items WHERE id = 4000`))
	assert.Less(t, snap.Stats.Bytes, snap.Size()*2/3)
}

// A large transaction makes a log that journal_size_limit cuts at the restart, anchor and all.
func TestARestartAfterAQuietCheckpointNeedsNoAnchor(t *testing.T) {
	d := newDevice(t)
	a, source := startApp(t, d.path(), shape{size: largeDB}), d.source(t)
	take(t, source)
	a.commit(400)
	take(t, source)
	settle(t, source)
	a.commit(1)
	assert.Less(t, a.requireSound(source).Stats.Bytes, int64(100<<10))
}

// settle takes snapshots until one starts more than a tick of the file clock after the first ended.
func settle(t *testing.T, source *devicedb.Source) {
	take(t, source)
	for start, last := time.Now(), false; !last; {
		last = time.Since(start) > 25*time.Millisecond
		require.NoError(t, take(t, source).Close())
	}
}

func TestAQuietDatabaseWithoutALogIsNotHashedForever(t *testing.T) {
	d := newDevice(t)
	a, source := startApp(t, d.path(), shape{size: smallDB, journal: "TRUNCATE"}), d.source(t)
	settle(t, source)
	d.beforeRead = func(args []string) { assert.NotEqual(t, "md5sum", args[0]) }
	assert.Less(t, a.requireSound(source).Stats.Bytes, int64(1000))
	d.beforeRead = nil
	a.commit(1)
	a.requireSound(source)
}

func TestUncommittedWritesAreInvisible(t *testing.T) {
	for _, journal := range []string{"WAL", "DELETE", "TRUNCATE", "PERSIST"} {
		for _, sync := range []string{"OFF", "NORMAL"} { // They write the journal's headers differently.
			t.Run(journal+sync, func(t *testing.T) {
				d := newDevice(t)
				a, source := startApp(t, d.path(), shape{size: smallDB, journal: journal}), d.source(t)
				a.exec(`PRAGMA synchronous=` + sync)
				before := saveFiles(d.path())
				take(t, source)
				a.abandon(func() {
					require.NotEqual(t, before, saveFiles(d.path()), "the transaction should have spilled")
					a.requireSound(source)
					a.requireSound(d.source(t))
					_, wrong := verdict(t.Context(), open(t, d.path()), a.committed.Load())
					require.Empty(t, wrong)
				})
				a.requireSound(source)
				a.commit(3)
				a.requireSound(source)
			})
		}
	}
}

func TestADatabaseThatShrinks(t *testing.T) {
	bothSizes(t, func(t *testing.T, _ *device, a *app, source *devicedb.Source) {
		before := a.requireSound(source)
		a.resize(10)
		a.exec(`VACUUM`)
		assert.Less(t, a.requireSound(source).Size(), before.Size()/3)
		a.exec(`PRAGMA wal_checkpoint`)
		a.resize(50)
		assert.Equal(t, [][]any{{"ok"}}, query(t, a.requireSound(source), `PRAGMA integrity_check`))
	})
}

func TestADatabaseThatIsDeletedAndMadeAgain(t *testing.T) {
	bothSizes(t, func(t *testing.T, d *device, a *app, source *devicedb.Source) {
		a.requireSound(source)
		a.close()
		saved{}.restore(t, d.path())
		_, err := source.Snapshot(t.Context())
		require.ErrorIs(t, err, devicedb.ErrNotFound)
		saved{"": nil}.restore(t, d.path())
		_, err = source.Snapshot(t.Context())
		require.ErrorIs(t, err, devicedb.ErrNotFound, "SQLite makes the file empty at first")

		// The same schema cookie as before, for another schema.
		a.open()
		a.exec(`CREATE TABLE items(name); CREATE TABLE meta(x); INSERT INTO items VALUES ('new')`)
		assert.Equal(t, [][]any{{"new"}}, query(t, take(t, source), `SELECT name FROM items`))
	})
}

func TestOlderSnapshotsKeepTheirState(t *testing.T) {
	d := newDevice(t)
	a, source := startApp(t, d.path(), shape{size: smallDB}), d.source(t)
	var snaps []*devicedb.Snapshot
	for i := range 6 {
		a.exec(fmt.Sprintf(`ALTER TABLE meta ADD COLUMN c%d`, i))
		a.commit(3)
		snaps = append(snaps, take(t, source))
	}
	require.NoError(t, source.Close())
	_, err := source.Snapshot(t.Context())
	require.ErrorIs(t, err, devicedb.ErrClosed)

	var group sync.WaitGroup
	for i, snap := range snaps {
		group.Go(func() {
			for range 3 {
				n, wrong := verdict(t.Context(), snap, 0)
				assert.Equal(t, []any{int64(i + 2), ""}, []any{n, wrong})
				rows, _ := snap.Query(t.Context(), `SELECT * FROM meta`)
				assert.Len(t, rows.Columns, 4+i)
			}
		})
	}
	group.Wait()
	require.NoError(t, snaps[0].Close())
	_, err = snaps[0].Query(t.Context(), `SELECT 1`)
	require.ErrorIs(t, err, devicedb.ErrClosed)
}

func TestNamesStayText(t *testing.T) {
	d := newDevice(t)
	a := startApp(t, d.path(), shape{size: 1})
	for _, name := range []string{"databases/it's a $(db) `x` *;", "-x/数据.db", "databases/a-wal"} {
		path := filepath.Join(d.dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		saveFiles(d.path()).restore(t, path)
		source := devicedb.NewSource(d, testPackage, name)
		a.requireSound(source)
		assert.Equal(t, 1, a.requireSound(source).Stats.RoundTrips)
		require.NoError(t, source.Close())
	}
	d.scripts = nil
	for _, bad := range [][2]string{{"", "a"}, {"--user", "a"}, {"../x", "a"}, {"a b", "a"}, {"a.b", ""}, {"a.b", `a\b`}, {"a.b", "x\ny"}} {
		_, err := devicedb.NewSource(d, bad[0], bad[1]).Snapshot(t.Context())
		assert.ErrorContains(t, err, "is not a", bad)
	}
	assert.Empty(t, d.scripts)
}

func TestCancellingLeavesTheSourceUsable(t *testing.T) {
	d := newDevice(t)
	a, source := startApp(t, d.path(), shape{size: 2 * largeDB}), d.source(t)
	ctx, cancel := context.WithCancel(t.Context())
	d.beforeRead = func([]string) {
		if len(d.scripts) == 2 {
			cancel()
		}
	}
	_, err := source.Snapshot(ctx)
	require.ErrorIs(t, err, context.Canceled)
	a.requireSound(source)
}
