//go:build interop

package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	servertest "github.com/cartproof/cartproof/internal/testkit/servertest"
)

// It runs the commands of docs/own-app.md, and wants the output that the page shows.
func TestInteropTheWorkedExampleOfAnOwnApp(t *testing.T) {
	t.Setenv("GROCER_KEY", "a-key-for-this-test")
	t.Setenv("ANDROID_SERIAL", "")
	read := func(path string) string {
		text, err := os.ReadFile(profileTestPath(t, path))
		require.NoError(t, err)
		return string(text)
	}
	python := func(script string, args ...string) *exec.Cmd {
		args = append([]string{profileTestPath(t, "examples/own-app/"+script)}, args...)
		return exec.CommandContext(t.Context(), cmp.Or(os.Getenv("CARTPROOF_PYTHON"), "python3"), args...)
	}
	backend := python("backend.py", "--port", "0")
	stdout, err := backend.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, backend.Start())
	t.Cleanup(func() { _ = backend.Wait() })
	var urls struct{ Private string }
	require.NoError(t, json.NewDecoder(stdout).Decode(&urls))
	page, text, path := read("docs/own-app.md"), read("examples/own-app/profile.yaml"), filepath.Join(t.TempDir(), "profile.yaml")
	assert.Contains(t, page, text)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(text, "http://127.0.0.1:8480", urls.Private, 1)), 0o600))

	_, client := startServe(t, "--profile", path, "--sim", "1")
	play := python("play.py")
	play.Env = append(os.Environ(), "CARTPROOF_URL="+client.Base, "GROCER_URL="+urls.Private, authkey.KeyVariable+"="+servertest.Key)
	played := runToEnd(t, play)
	require.Zero(t, played.code, played.stderr)
	assert.Regexp(t, `^.* 1  success\n.* 0  undecided\n.*-1  failure WRONG_ORDER\n.*-1  disagreement .*\n.* void APP_CRASHED\n$`, played.stdout)
	assert.Contains(t, page, played.stdout)

	server := adbtest.StartServer(t)
	_, lines := startWithKey(t, "sim", "--grocer")
	require.True(t, lines.Scan())
	serial := server.Connect(t, lines.Text())
	command := func(args ...string) *exec.Cmd {
		cmd := cartproofCommand(t, args...)
		cmd.Env = append(cmd.Env, server.Env()...)
		return cmd
	}
	mustRefuse(t, command("doctor", "--profile", path, "--reset"), "-s SERIAL")
	report := runToEnd(t, command("doctor", "-s", serial, "--profile", path, "--reset"))
	t.Log(report.stdout)
	require.Zero(t, report.code, report.stderr)
	assert.NotRegexp(t, `(?m)^(warn|skip)`, report.stdout)
	assert.Regexp(t, `\{"cents":1150,"number":1\} +<\n(?s:.*)\{"sid":"doctor-\w+"\} += \{"sid"`, report.stdout)

	draft := runToEnd(t, command("profile", "init", "--package", "com.example.grocer"))
	assert.Contains(t, draft.stdout, "activity: .ShopActivity\n", draft.stderr)
	assert.Contains(t, draft.stdout, "FROM `BasketLine`")
}
