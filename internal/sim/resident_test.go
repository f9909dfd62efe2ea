package sim_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/sim/failures"
)

const startResident = "CLASSPATH=/data/local/tmp/u2.jar app_process / com.wetest.uia2.Main -p 9008"

// resident starts the server, and returns a function that calls a method and returns the reply.
func (f *fixture) resident() (call func(method, params string) string, server io.Closer) {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	_, err := archive.Create("classes.dex")
	require.NoError(f.t, err)
	require.NoError(f.t, archive.Close())
	require.NoError(f.t, f.device.Push(f.t.Context(), &jar, "/data/local/tmp/u2.jar", 0o644))
	server, err = f.device.Open(f.t.Context(), "shell:"+startResident)
	require.NoError(f.t, err)
	f.await("pidof app_process && echo up", "up")

	client := &http.Client{Timeout: patience, Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return f.device.Open(ctx, "tcp:9008") },
	}}
	f.t.Cleanup(func() { client.CloseIdleConnections(); server.Close() })
	return func(method, params string) string {
		body := `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":` + params + `}`
		reply, err := client.Post("http://127.0.0.1:9008/jsonrpc/0", "application/json", strings.NewReader(body))
		require.NoError(f.t, err)
		defer reply.Body.Close()
		text, err := io.ReadAll(reply.Body)
		require.NoError(f.t, err)
		return string(text)
	}, server
}

func TestTheResidentServerExcludesStockDumps(t *testing.T) {
	f := boot(t)
	assert.Equal(t, result{err: "Aborted\n", code: 134}, f.try(startResident), "without its jar")
	_, server := f.resident()
	assert.Equal(t, result{err: "Killed\n", code: 137}, f.try("uiautomator dump"))
	assert.Contains(t, f.try(startResident).err, "already registered!")
	require.NoError(t, server.Close())
	f.await(dump, "</hierarchy>")

	f.resident()
	f.run("kill $(pidof app_process)")
	f.await(dump, "</hierarchy>")
}

func TestEachBatchOnAKeptConnectionHasTheLatency(t *testing.T) {
	const latency = 20 * time.Millisecond
	f := boot(t)
	f.resident()
	conn, err := f.device.Open(t.Context(), "tcp:9008")
	require.NoError(t, err)
	defer conn.Close()
	f.Transport().SetLatency(latency)
	replies := bufio.NewReader(conn)
	for range 2 {
		const batch = `[{"id":1,"method":"setClipboard","params":["","a"]},{"id":2,"method":"getClipboard"}]`
		began := time.Now()
		_, err := fmt.Fprintf(conn, "POST /jsonrpc/0 HTTP/1.1\r\nHost: u2\r\nContent-Length: %d\r\n\r\n%s", len(batch), batch)
		require.NoError(t, err)
		reply, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		text, err := io.ReadAll(reply.Body)
		require.NoError(t, errors.Join(err, reply.Body.Close()))
		assert.JSONEq(t, `[{"jsonrpc":"2.0","id":1,"result":null},{"jsonrpc":"2.0","id":2,"result":"a"}]`, string(text))
		assert.GreaterOrEqual(t, time.Since(began), latency)
	}
}

func TestTheResidentServersMethods(t *testing.T) {
	f := boot(t)
	f.run(startNotes)
	call, _ := f.resident()
	assert.Contains(t, call("dumpWindowHierarchy", "[false,50]"), "com.android.systemui:id/clock")
	assert.NotContains(t, call("dumpWindowHierarchy", "[false,50,true]"), "com.android.systemui")

	call("click", "[30,110,700]")
	call("swipe", "[1,900,2,300,10]")
	call("swipePoints", "[[1,900,5,5,3,400],2]")
	call("pressKey", `["back"]`)
	call("setClipboard", `[null,"שלום 😀"]`)
	call("pressKeyCode", "[279]")
	f.awaitEvents("down 30,110 0s; up 30,110 700ms; down 1,900 0s; up 2,300 200ms; down 1,900 0s; up 3,400 80ms; key 4; key 279")
	assert.Contains(t, call("waitForExists", `[{"textStartsWith":"שלום","clickable":true},20000]`), `"result":true`)
	assert.Contains(t, call("dumpWindowHierarchy", "[true,50]"), `text=\"שלום &#128512;\"`)
	assert.Contains(t, call("waitUntilGone", `[{"description":"Note"},1]`), `"result":false`)
	assert.Contains(t, call("getText", `[{"text":"nothing"}]`), "UiObjectNotFoundException")

	assert.Contains(t, call("fly", "[]"), `"code":-32601`)
	assert.Contains(t, call("click", `["a"]`), `"code":-32602`)
	assert.Contains(t, call("click", `[`), `"code":-32700`)
	for kind, want := range map[failures.Kind]string{
		failures.DumpNullRoot: `<hierarchy rotation=\"0\" />`, failures.DumpUnwritten: `"result":""`,
		failures.DumpCrash: "NullPointerException", failures.IllegalLabel: "Illegal character",
	} {
		f.Inject(kind, 1)
		assert.Contains(t, call("dumpWindowHierarchy", "[false,50]"), want)
	}
}
