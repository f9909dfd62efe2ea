//go:build interop

package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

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
