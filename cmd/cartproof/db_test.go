package main

import (
	"bufio"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// dbLiveFile makes a database that stays open, so that its rows are only in the log.
func dbLiveFile(t *testing.T, folder string) (string, *sql.DB) {
	path := filepath.Join(folder, "app.db")
	db, err := sql.Open("sqlite3", path+"?_journal_mode=WAL&_sync=OFF")
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	_, err = db.Exec(`CREATE TABLE t(z, a); INSERT INTO t VALUES (9007199254740993, 'é'), (NULL, x'00ff'), (1.5, char(27) || '[2J')`)
	require.NoError(t, err)
	return path, db
}

func TestDBQueryPrintsValuesExactlyAndSafely(t *testing.T) {
	path, _ := dbLiveFile(t, t.TempDir())
	assert.Equal(t, `[{"z":9007199254740993,"a":"é"},{"z":null,"a":"AP8="},{"z":1.5,"a":"\u001b[2J"}]`+"\n[]\n"+`[{"a":-9e999,"a:1":2}]`+"\n",
		mustSucceed(t, "db", "query", "--file", path, "--json", "SELECT * FROM t; SELECT 1 WHERE 0; SELECT -1e999 AS a, 2 AS a"))
	assert.Equal(t, "z                 a\n9007199254740993  é\nNULL              x'00ff'\n1.5               \"\\x1b[2J\"\n",
		mustSucceed(t, "db", "query", "--file", path, "SELECT * FROM t"))
}

func TestDBQueryReadsScriptsAsEditorsSaveThem(t *testing.T) {
	path, _ := dbLiveFile(t, t.TempDir())
	const script = "SELECT 'é' AS a;\r\n\r\n-- a note\r\nSELECT 2 AS b"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(script)
	require.NoError(t, err)
	for _, text := range []string{script, "\ufeff" + script, wide} {
		cmd := cartproofCommand(t, "db", "query", "--file", path, "--json")
		cmd.Stdin = strings.NewReader(text)
		assert.Equal(t, finished{stdout: `[{"a":"é"}]` + "\n" + `[{"b":2}]` + "\n"}, runToEnd(t, cmd))
	}
}

// dbConverse checks that each line of stdin is answered at once, from a fresh snapshot.
func dbConverse(t *testing.T, db *sql.DB, env []string, args ...string) {
	cmd := cartproofCommand(t, append([]string{"db", "query", "--json"}, args...)...)
	cmd.Env = append(cmd.Env, env...)
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	answers := bufio.NewScanner(out)
	for n := 3; n < 6; n++ {
		fmt.Fprintln(in, "SELECT count(*) AS n FROM t")
		require.True(t, answers.Scan())
		assert.Equal(t, fmt.Sprintf(`[{"n":%d}]`, n), answers.Text())
		_, err = db.Exec(`INSERT INTO t VALUES (1, 1)`)
		require.NoError(t, err)
	}
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	assert.Equal(t, exitInterrupted, cmd.ProcessState.ExitCode())
}

func TestDBQueryTakesAFreshSnapshotForEachLine(t *testing.T) {
	path, db := dbLiveFile(t, t.TempDir())
	dbConverse(t, db, nil, "--file", path)
}

func TestDBPullFoldsTheLogIn(t *testing.T) {
	path, _ := dbLiveFile(t, t.TempDir())
	out := filepath.Join(t.TempDir(), "whole.db")
	assert.Empty(t, mustSucceed(t, "db", "pull", "--file", path, "-o", out))
	assert.Equal(t, "count(*)\n3\n", mustSucceed(t, "db", "query", "--file", out, "SELECT count(*) FROM t"))
	saved, err := os.ReadFile(out)
	require.NoError(t, err)
	assert.Equal(t, string(saved), mustSucceed(t, "db", "pull", "--file", path, "-o", "-"))

	mustRefuse(t, cartproofCommand(t, "db", "pull", "--file", path+".missing", "-o", out), "no such database")
	kept, err := os.ReadFile(out)
	require.NoError(t, err)
	assert.Equal(t, saved, kept)
}

func TestDBErrorsGetOneLine(t *testing.T) {
	path, _ := dbLiveFile(t, t.TempDir())
	for want, args := range map[string][]string{
		"--package PACKAGE --db NAME": {"query", "--package", "a.b", "SELECT 1"},
		"leave out --package":         {"query", "--file", path, "--db", "x", "SELECT 1"},
		"in quotes":                   {"query", "--file", path, "SELECT", "1"},
		"read-only":                   {"query", "--file", path, "DELETE FROM t"},
		"no such table: u":            {"query", "--file", path, "SELECT * FROM u"},
		"write-ahead log":             {"query", "--file", path + "-wal", "SELECT 1"},
		"--timeout":                   {"query", "--file", path, "--timeout", "50ms", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"},
		"-o FILE":                     {"pull", "--file", path},
		"another name":                {"pull", "--file", path, "-o", path + "-wal"},
		"not a regular file":          {"pull", "--file", path, "-o", t.TempDir()},
		"unknown command":             {"pul"},
	} {
		mustRefuse(t, cartproofCommand(t, append([]string{"db"}, args...)...), want)
	}
	cmd := cartproofCommand(t, "db", "query", "--file", path)
	cmd.Stdin = strings.NewReader("\n" + strings.Repeat("x", dbMaxLine+1))
	mustRefuse(t, cmd, "line 2", "1 MB")
}
