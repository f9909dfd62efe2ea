package devicedb_test

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-sqlite3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/devicedb"
)

// build makes a database as an app would, where Android's collations are known.
func build(t testing.TB, script string) *devicedb.Snapshot {
	path := filepath.Join(t.TempDir(), "built.db")
	db, err := sql.Open("sqlite3", path+"?_sync=OFF")
	require.NoError(t, err)
	defer db.Close()
	conn, err := db.Conn(t.Context())
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.Raw(func(raw any) error {
		return raw.(*sqlite3.SQLiteConn).RegisterCollation("LOCALIZED", func(a, b string) int {
			return strings.Compare(strings.ToLower(a), strings.ToLower(b))
		})
	}))
	_, err = conn.ExecContext(t.Context(), script)
	require.NoError(t, err)
	return open(t, path)
}

func TestValuesComeAsStored(t *testing.T) {
	snap := build(t, `CREATE TABLE t(a DATETIME, b BOOLEAN, c TIMESTAMP, d, e, f, g);
		INSERT INTO t VALUES ('soon', 7, 1700000000123, 1.5, x'00ff', NULL, 9007199254740993)`)
	for range 3 { // The driver caches column types after the first run.
		rows, err := snap.Query(t.Context(), `SELECT * FROM t WHERE b = ?`, 7)
		require.NoError(t, err)
		assert.Equal(t, devicedb.Rows{
			Columns: []string{"a", "b", "c", "d", "e", "f", "g"},
			Values:  [][]any{{"soon", int64(7), int64(1700000000123), 1.5, []byte{0, 255}, nil, int64(9007199254740993)}},
		}, rows)
	}
}

func TestFullTextTablesViewsAndFunctions(t *testing.T) {
	snap := build(t, `CREATE TABLE p(id INTEGER PRIMARY KEY, name); INSERT INTO p VALUES (1, 'Running shoes'), (2, 'Café table');
		CREATE VIRTUAL TABLE f USING fts4(name, content=p, tokenize=unicode61); INSERT INTO f(f) VALUES ('rebuild');
		CREATE VIRTUAL TABLE g USING fts3(name, tokenize=porter); INSERT INTO g SELECT name FROM p;
		CREATE VIRTUAL TABLE r USING rtree(id, lo, hi); INSERT INTO r VALUES (1, 0, 5);
		CREATE VIEW v AS SELECT upper(name) AS name FROM p WHERE id = 1`)
	for sql, want := range map[string]any{
		`SELECT name FROM f WHERE f MATCH 'cafe'`:         "Café table",
		`SELECT name FROM g WHERE g MATCH 'run'`:          "Running shoes",
		`SELECT id FROM r WHERE lo < 1`:                   int64(1),
		`SELECT name FROM v`:                              "RUNNING SHOES",
		`SELECT sum(value) FROM json_each('[1,2]')`:       int64(3),
		`SELECT name FROM pragma_table_info('v')`:         "name",
		`PRAGMA integrity_check`:                          "ok",
		"\ufeff/* a; */ SELECT ';' AS [;] ; -- more;\r\n": ";",
	} {
		assert.Equal(t, [][]any{{want}}, query(t, snap, sql), sql)
	}
}

func TestAndroidsCollations(t *testing.T) {
	const schema = `CREATE TABLE android_metadata(locale TEXT); INSERT INTO android_metadata VALUES ('%s');
		CREATE TABLE t(name TEXT COLLATE LOCALIZED); INSERT INTO t VALUES ('Zebra'), ('äpfel'), ('Berry');
		CREATE TABLE u(name TEXT COLLATE LOCALIZED); CREATE INDEX i ON u(name); INSERT INTO u VALUES ('b'), ('C'), ('a')`
	german, swedish := build(t, fmt.Sprintf(schema, "de_DE")), build(t, fmt.Sprintf(schema, "sv_SE"))
	assert.Equal(t, [][]any{{"äpfel"}, {"Berry"}, {"Zebra"}}, query(t, german, `SELECT name FROM t ORDER BY name`))
	assert.Equal(t, [][]any{{"Berry"}, {"Zebra"}, {"äpfel"}}, query(t, swedish, `SELECT name FROM t ORDER BY name`))
	assert.Equal(t, [][]any{{"äpfel"}, {"Berry"}, {"Zebra"}}, query(t, swedish, `SELECT name FROM t ORDER BY name COLLATE UNICODE`))
	assert.Equal(t, [][]any{{"äpfel"}}, query(t, german, `SELECT name FROM t WHERE name = 'APFEL'`))
	assert.Empty(t, query(t, german, `SELECT name FROM t WHERE name = 'APFEL' COLLATE UNICODE`))
	assert.Equal(t, [][]any{{"C"}}, query(t, german, `SELECT name FROM u INDEXED BY i WHERE name = 'c'`))
}

func TestQueriesOnlyReadTheirSnapshot(t *testing.T) {
	snap := build(t, `CREATE TABLE t(x); INSERT INTO t VALUES (1); CREATE VIRTUAL TABLE f USING fts4(x)`)
	other := filepath.Join(t.TempDir(), "other.db")
	for _, sql := range []string{
		`DELETE FROM t`, `UPDATE t SET x = 2 RETURNING x`, `WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a`,
		`DROP TABLE t`, `CREATE TEMP TABLE t(x)`, `CREATE TEMP VIEW t AS SELECT 2`, `INSERT INTO f VALUES ('x')`,
		`ATTACH '` + other + `' AS o`, `VACUUM INTO '` + other + `'`, `BEGIN`, `SAVEPOINT a`,
		`PRAGMA query_only = 0`, `PRAGMA user_version = 3`, `PRAGMA journal_mode = WAL`, `PRAGMA writable_schema = 1`,
		`PRAGMA case_sensitive_like = 1`, `SELECT * FROM pragma_database_list`,
		`SELECT load_extension('` + other + `')`, `SELECT fts3_tokenizer('simple')`, `SELECT readfile('` + other + `')`,
		`SELECT 1; DELETE FROM t`, ``, `-- nothing`, "SELECT 1\x00 + 1", `SELECT ?`, `SELEC 1`, `SELECT * FROM missing`,
	} {
		_, err := snap.Query(t.Context(), sql)
		assert.ErrorIs(t, err, devicedb.ErrQuery, sql)
	}
	assert.Equal(t, [][]any{{int64(1)}}, query(t, snap, `SELECT x FROM t`))
	assert.NoFileExists(t, other)
}

func TestAnEndlessQueryEndsWithItsContext(t *testing.T) {
	snap := build(t, `CREATE TABLE t(x)`)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := snap.Query(ctx, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n`)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	_, err = snap.Query(t.Context(), `SELECT zeroblob(600000000)`)
	require.ErrorIs(t, err, devicedb.ErrTooLarge)
	for i := range 100 { // More than stay prepared.
		require.Equal(t, [][]any{{int64(i)}}, query(t, snap, fmt.Sprint("SELECT ", i)))
	}
}

func TestRoomIdentity(t *testing.T) {
	room, err := build(t, `PRAGMA user_version = 14; CREATE TABLE room_master_table(id INTEGER PRIMARY KEY, identity_hash TEXT);
		INSERT INTO room_master_table VALUES (42, 'abc')`).Room(t.Context())
	require.NoError(t, err)
	assert.Equal(t, devicedb.Room{IdentityHash: "abc", Version: 14}, room)
	room, err = build(t, `PRAGMA user_version = 2`).Room(t.Context())
	require.NoError(t, err)
	assert.Equal(t, devicedb.Room{Version: 2}, room)
}
