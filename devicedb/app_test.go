package devicedb_test

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"testing"

	_ "github.com/mattn/go-sqlite3"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/devicedb"
)

// shape is how a test's database is set up. Zero values are Android's.
type shape struct {
	size       int // bytes, roughly
	pageSize   int
	journal    string
	checkpoint int // wal_autocheckpoint
	limit      int // journal_size_limit
}

const (
	smallDB = 100 << 10
	largeDB = 1200 << 10
	rowSize = 1000
)

// app writes a database with the real SQLite. Each commit stamps some rows with its number and
// notes the sum of all stamps, so a copy that mixes any two states is found out.
type app struct {
	t     testing.TB
	path  string
	shape shape
	db    *sql.DB
	rng   *rand.Rand

	stamps    []int64
	total     int64
	committed atomic.Int64
}

func startApp(t testing.TB, path string, s shape) *app {
	a := &app{t: t, path: path, shape: s, rng: rand.New(rand.NewPCG(1, uint64(s.size)))}
	a.open()
	t.Cleanup(a.close)
	a.stamps = make([]int64, max(s.size/rowSize, 1))
	a.exec(`CREATE TABLE meta(n, total, count); CREATE TABLE items(id INTEGER PRIMARY KEY, stamp, pad)`)
	a.exec(`INSERT INTO meta VALUES (0, 0, ?1);
		WITH RECURSIVE i(id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM i WHERE id + 1 < ?1)
		INSERT INTO items SELECT id, 0, randomblob(980) FROM i`, len(a.stamps), len(a.stamps))
	a.exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
	a.commit(1)
	return a
}

func (a *app) open() {
	var err error
	a.db, err = sql.Open("sqlite3", a.path+"?_sync=OFF")
	require.NoError(a.t, err)
	a.db.SetMaxOpenConns(1)
	a.exec(fmt.Sprintf(`PRAGMA page_size=%d; PRAGMA journal_mode=%s; PRAGMA wal_autocheckpoint=%d; PRAGMA journal_size_limit=%d`,
		cmp.Or(a.shape.pageSize, 4096), cmp.Or(a.shape.journal, "WAL"), cmp.Or(a.shape.checkpoint, 100), cmp.Or(a.shape.limit, 524288)))
}

// close checkpoints and deletes the log, as when an app closes its database.
func (a *app) close() { require.NoError(a.t, a.db.Close()) }

func (a *app) exec(sql string, args ...any) {
	_, err := a.db.Exec(sql, args...)
	require.NoError(a.t, err, sql)
}

// commit stamps the given number of rows, chosen at random.
func (a *app) commit(rows int) {
	a.exec(`BEGIN`)
	a.stamp(rows)
	a.finish()
}

func (a *app) stamp(rows int) {
	n := a.committed.Load() + 1
	for range rows {
		id := a.rng.IntN(len(a.stamps))
		a.total += n - a.stamps[id]
		a.stamps[id] = n
		a.exec(`UPDATE items SET stamp = ? WHERE id = ?`, n, id)
	}
}

func (a *app) finish() {
	a.exec(`UPDATE meta SET n = n + 1, total = ?, count = ?; COMMIT`, a.total, len(a.stamps))
	a.committed.Add(1)
}

// resize adds or removes rows at the end.
func (a *app) resize(rows int) {
	a.exec(`BEGIN`)
	a.exec(`DELETE FROM items WHERE id >= ?`, rows)
	for len(a.stamps) > rows {
		a.total -= a.stamps[len(a.stamps)-1]
		a.stamps = a.stamps[:len(a.stamps)-1]
	}
	for len(a.stamps) < rows {
		a.exec(`INSERT INTO items VALUES (?, 0, randomblob(980))`, len(a.stamps))
		a.stamps = append(a.stamps, 0)
	}
	a.finish()
}

// abandon writes so much that it spills into the files, calls during, and rolls back.
func (a *app) abandon(during func()) {
	a.exec(`PRAGMA cache_size=5; BEGIN; UPDATE items SET stamp = -1 WHERE id < 80`)
	during()
	a.exec(`ROLLBACK; PRAGMA cache_size=-2000`)
}

// verdict says what is wrong with a snapshot taken when floor commits had been made, if anything.
func verdict(ctx context.Context, snap *devicedb.Snapshot, floor int64) (n int64, wrong string) {
	rows, err := snap.Query(ctx, `SELECT n, total = (SELECT sum(stamp) FROM items) AND count = (SELECT count(*) FROM items) FROM meta`)
	if err != nil || len(rows.Values) != 1 || rows.Values[0][1] != int64(1) {
		return 0, "torn"
	}
	if n = rows.Values[0][0].(int64); n < floor {
		return n, "stale"
	}
	return n, ""
}

// requireSound takes a snapshot, and checks that it is whole and fresh.
func (a *app) requireSound(source *devicedb.Source) *devicedb.Snapshot {
	a.t.Helper()
	floor := a.committed.Load()
	snap := take(a.t, source)
	n, wrong := verdict(a.t.Context(), snap, floor)
	require.Empty(a.t, wrong, "commit %d, with %d made before the call", n, floor)
	require.LessOrEqual(a.t, n, a.committed.Load())
	return snap
}

func take(t testing.TB, source *devicedb.Source) *devicedb.Snapshot {
	t.Helper()
	snap, err := source.Snapshot(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, snap.Close()) })
	return snap
}

func query(t testing.TB, snap *devicedb.Snapshot, sql string, args ...any) [][]any {
	t.Helper()
	rows, err := snap.Query(t.Context(), sql, args...)
	require.NoError(t, err, sql)
	return rows.Values
}

// saved is the content of a database's files by suffix, as an emulator's snapshot would keep it.
type saved map[string][]byte

func saveFiles(path string) saved {
	files := saved{}
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if data, err := os.ReadFile(path + suffix); err == nil {
			files[suffix] = data
		}
	}
	return files
}

func (s saved) restore(t testing.TB, path string) {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if data, ok := s[suffix]; ok {
			require.NoError(t, os.WriteFile(path+suffix, data, 0o600))
		} else {
			require.NoError(t, os.RemoveAll(path+suffix))
		}
	}
}
