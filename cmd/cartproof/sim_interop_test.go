//go:build interop

package main

import (
	"bytes"
	"crypto/rand"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func TestInteropTheRealAdbUsesASimulatedPhone(t *testing.T) {
	server := adbtest.StartServer(t)
	serial := server.Connect(t, simStart(t, 1)[0])
	try := func(stdin string, args ...string) finished {
		cmd := server.Command(t.Context(), append([]string{"-s", serial}, args...)...)
		cmd.Stdin = strings.NewReader(stdin)
		return runToEnd(t, cmd)
	}
	run := func(args ...string) string {
		result := try("", args...)
		require.Zero(t, result.code, result.stderr)
		return result.stdout
	}

	assert.Contains(t, run("devices", "-l"), "model:Cartproof_Simulator")
	assert.Equal(t, finished{"shell\n", "err\n", 3}, try("", "shell", "whoami; echo err >&2; exit 3"))
	assert.Equal(t, finished{stdout: "/sdcard\n"}, try("cd /sdcard\npwd\n", "shell"))
	typed := try("fi\necho still $((1 + 1))\nexit 4\n", "shell", "-t", "-t")
	assert.Contains(t, typed.stdout, "still 2\r\n", "a terminal's shell survives a syntax error")
	assert.Equal(t, 4, typed.code)
	picture, err := png.DecodeConfig(strings.NewReader(run("exec-out", "screencap", "-p")))
	require.NoError(t, err)
	assert.Equal(t, 1600, picture.Height)

	dir, content := t.TempDir(), make([]byte, 300_000)
	rand.Read(content)
	sent, received, apk := filepath.Join(dir, "sent"), filepath.Join(dir, "received"), filepath.Join(dir, "store.apk")
	require.NoError(t, os.WriteFile(sent, content, 0o600))
	run("push", sent, "/sdcard/new/sent")
	run("pull", "/sdcard/new/sent", received)
	pulled, err := os.ReadFile(received)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(content, pulled))
	assert.Contains(t, try("", "push", sent, "/system/x").stdout, "ermission denied")

	require.NoError(t, os.WriteFile(apk, android.APK(), 0o600))
	assert.Contains(t, run("uninstall", wire.Package), "Success")
	assert.Contains(t, run("install", "-r", apk), "Success")

	requests := make(chan string, 1)
	storefront := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case requests <- r.URL.Path + " " + r.Header.Get("Authorization"):
		default:
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	defer storefront.Close()
	run("reverse", "tcp:8471", "tcp:"+storefront.URL[strings.LastIndex(storefront.URL, ":")+1:])
	run("shell", "am start -W -n "+wire.Package+"/"+wire.Activity+" --es token abc")
	select {
	case request := <-requests:
		assert.Equal(t, wire.BootstrapPath+" Bearer abc", request)
	case <-time.After(time.Minute):
		t.Fatal("the app did not come through the tunnel")
	}
	assert.True(t, strings.HasPrefix(run("exec-out", "run-as", wire.Package, "cat", "databases/"+wire.Database), "SQLite format 3"))
}
