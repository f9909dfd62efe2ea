//go:build interop

package main

import (
	"database/sql"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func TestInteropDBThroughTheRealServer(t *testing.T) {
	host, server := adbtest.StartHostDevice(t), adbtest.StartServer(t)
	_, db := dbLiveFile(t, filepath.Join(host.AddApp(t, "com.example.app"), "databases"))
	serial := server.Connect(t, host.Addr())
	dbConverse(t, db, server.Env(), "--package", "com.example.app", "--db", "app.db")

	out := filepath.Join(t.TempDir(), "out.db")
	pull := cartproofCommand(t, "db", "pull", "-s", serial, "--package", "com.example.app", "--db", "app.db", "-o", out)
	pull.Env = append(pull.Env, server.Env()...)
	assert.Contains(t, runToEnd(t, pull).stderr, "saved")
	assert.Equal(t, "count(*)\n6\n", mustSucceed(t, "db", "query", "--file", out, "SELECT count(*) FROM t"))

	for want, names := range map[string][2]string{
		"unknown package":  {"com.example.other", "app.db"},
		"no such database": {"com.example.app", "other.db"},
	} {
		cmd := cartproofCommand(t, "db", "query", "--package", names[0], "--db", names[1], "SELECT 1")
		cmd.Env = append(cmd.Env, server.Env()...)
		mustRefuse(t, cmd, want)
	}
}

func TestInteropDBIsOfTheUserInFrontInEitherStorage(t *testing.T) {
	host, server := adbtest.StartHostDevice(t), adbtest.StartServer(t)
	server.Connect(t, host.Addr())
	for _, folder := range []string{"user/0/a.b/databases/app.db", "user/10/a.b/databases/app.db", "user_de/0/a.b/databases/early.db", "user_de/10/a.b/databases/early.db"} {
		file := host.Path("/data/" + folder)
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
		db, err := sql.Open("sqlite3", file)
		require.NoError(t, err)
		_, err = db.Exec("CREATE TABLE t AS SELECT ? AS place", folder)
		require.NoError(t, errors.Join(err, db.Close()))
	}
	command := func(args ...string) *exec.Cmd {
		cmd := cartproofCommand(t, append(args, "--package", "a.b")...)
		cmd.Env = append(cmd.Env, server.Env()...)
		return cmd
	}
	check := func() {
		for _, user := range []string{"0", "10"} {
			host.AddCommand(t, "am", "echo "+user)
			assert.Contains(t, runToEnd(t, command("db", "query", "--db", "app.db", "SELECT * FROM t")).stdout, "user/"+user+"/")
			assert.Contains(t, runToEnd(t, command("db", "query", "--db", "early.db", "SELECT * FROM t")).stdout, "user_de/"+user+"/")
		}
		host.AddCommand(t, "am", `echo "cmd: Can't find service: activity" >&2; exit 20`)
		mustRefuse(t, command("db", "query", "--db", "app.db", "SELECT 1"), "find service")
	}
	check()
	host.AddCommand(t, "run-as", `echo "run-as: package not debuggable: $1" >&2; exit 1`)
	check() // as root
}
