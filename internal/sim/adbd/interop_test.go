//go:build interop

package adbd_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func TestInteropStockClient(t *testing.T) {
	server := adbtest.StartServer(t)
	for name, config := range map[string]adbd.Config{
		"API 34":       {},
		"API 24":       {Features: []string{"shell_v2", "cmd"}},
		"old protocol": {Features: []string{"shell_v2"}, OldProtocol: true},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			c := stockClient{t, ctx, server, adbtest.StartHostDevice(t, config)}
			require.Contains(t, c.run("connect", c.phone.Addr()), "connected to")
			c.shell()
			c.files()
			c.install()
			c.tunnels()
		})
	}
}

type stockClient struct {
	t      *testing.T
	ctx    context.Context
	server *adbtest.Server
	phone  *adbtest.HostDevice
}

func (c stockClient) try(stdin string, args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	cmd := c.server.Command(c.ctx, append([]string{"-s", c.phone.Addr()}, args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errs
	_ = cmd.Run()
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func (c stockClient) run(args ...string) string {
	stdout, stderr, code := c.try("", args...)
	require.Zero(c.t, code, "adb %v: %s%s", args, stdout, stderr)
	return stdout
}

func (c stockClient) shell() {
	stdout, stderr, code := c.try("typed\n", "shell", "cat; echo bad >&2; exit 9")
	assert.Equal(c.t, []any{"typed\n", "bad\n", 9}, []any{stdout, stderr, code})
	stdout, _, _ = c.try("echo one\necho two\n", "shell")
	assert.Equal(c.t, "one\ntwo\n", stdout)
	assert.Equal(c.t, "a\r\n", c.run("shell", "-tt", "echo a"))
	assert.Equal(c.t, "a\nb\n", c.run("exec-out", "echo a; echo b >&2"))
}

func (c stockClient) randomFile(path string) []byte {
	data := make([]byte, 1<<20+1)
	_, _ = rand.Read(data)
	require.NoError(c.t, os.WriteFile(path, data, 0o644))
	return data
}

func (c stockClient) requireFile(path string, want []byte) {
	got, err := os.ReadFile(path)
	require.NoError(c.t, err)
	require.True(c.t, bytes.Equal(want, got), path)
}

func (c stockClient) files() {
	from, to := c.t.TempDir(), c.t.TempDir()
	first, second := c.randomFile(filepath.Join(from, "first")), c.randomFile(filepath.Join(from, "second, too"))
	c.run("push", filepath.Join(from, "first"), filepath.Join(from, "second, too"), "/sdcard/")
	c.run("pull", "/sdcard", to)
	c.requireFile(filepath.Join(to, "sdcard", "first"), first)
	c.requireFile(filepath.Join(to, "sdcard", "second, too"), second)
	assert.True(c.t, string(first) == c.run("exec-out", "cat /sdcard/first"))

	stdout, stderr, code := c.try("", "pull", "/sdcard/missing", to)
	assert.NotZero(c.t, code)
	assert.Regexp(c.t, "does not exist|No such file", stdout+stderr)
}

func (c stockClient) install() {
	c.phone.AddCommand(c.t, "cmd", `[ "$1 $2 $3" = "package install -S" ] && head -c "$4" >sdcard/installed && echo Success`)
	c.phone.AddCommand(c.t, "pm", `cp "$2" sdcard/installed && echo Success`)
	path := filepath.Join(c.t.TempDir(), "app.apk")
	apk := c.randomFile(path)
	assert.Contains(c.t, c.run("install", path), "Success")
	c.requireFile(c.phone.Path("/sdcard/installed"), apk)
}

func (c stockClient) tunnels() {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "hello") }))
	defer web.Close()
	port := web.Listener.Addr().(*net.TCPAddr).Port
	get := func(url string, dial func(context.Context, string, string) (net.Conn, error)) {
		response, err := (&http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}).Get(url)
		require.NoError(c.t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(c.t, err)
		assert.Equal(c.t, "hello", string(body))
	}

	c.phone.OpenPort(port)
	get("http://127.0.0.1:"+strings.TrimSpace(c.run("forward", "tcp:0", fmt.Sprint("tcp:", port))), nil)

	c.run("reverse", "tcp:8080", fmt.Sprint("tcp:", port))
	get("http://localhost:8080", func(ctx context.Context, _, _ string) (net.Conn, error) { return c.phone.DialReverse(ctx, 8080) })
	assert.Contains(c.t, c.run("reverse", "--list"), fmt.Sprint("tcp:8080 tcp:", port))
	c.run("reverse", "--remove", "tcp:8080")
	assert.Empty(c.t, strings.TrimSpace(c.run("reverse", "--list")))
}
