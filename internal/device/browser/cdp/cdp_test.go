package cdp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// scripted returns a connection whose peer answers each command with the next
// lines, and then hangs up.
func scripted(t *testing.T, answers ...string) *Conn {
	commands, toBrowser := io.Pipe()
	fromBrowser, replies := io.Pipe()
	go func() {
		defer replies.Close()
		reader := bufio.NewReader(commands)
		for _, answer := range append(answers, "") {
			if _, err := reader.ReadBytes(0); err != nil || answer == "" {
				return
			}
			fmt.Fprint(replies, strings.ReplaceAll(answer+"\n", "\n", "\x00"))
		}
	}()
	conn := OverPipe(fromBrowser, toBrowser)
	t.Cleanup(conn.Close)
	return conn
}

func TestEventsComeBeforeTheReplyThatFollowsThem(t *testing.T) {
	conn := scripted(t,
		`{"sessionId":"other","method":"A"}`+"\n"+`{"sessionId":"s","method":"B"}`+"\n"+`{"id":1,"result":{"n":7}}`,
		`{"id":2,"error":{"message":"no such\u001b"}}`)
	var events []string
	conn.Listen("s", func(method string, _ json.RawMessage) { events = append(events, method) })
	var result struct{ N int }
	require.NoError(t, conn.Call(t.Context(), "s", "X", nil, &result))
	assert.Equal(t, 7, result.N)
	assert.Equal(t, []string{"B"}, events)
	require.EqualError(t, conn.Call(t.Context(), "s", "Y", nil, nil), `the browser refused Y: "no such\x1b"`)
	require.ErrorIs(t, conn.Call(t.Context(), "s", "Z", nil, nil), ErrGone)
	require.ErrorIs(t, conn.Err(), ErrGone)
}

func TestABrowserThatReadsNothingHoldsNoCall(t *testing.T) {
	_, toBrowser := io.Pipe()
	fromBrowser, _ := io.Pipe()
	conn := OverPipe(fromBrowser, toBrowser)
	defer conn.Close()
	for range 2 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		require.ErrorIs(t, conn.Call(ctx, "", "X", nil, nil), context.DeadlineExceeded)
		cancel()
	}
}

func TestDialPassesAKeyOnAndNeverPrintsIt(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		switch {
		case r.URL.Query().Get("key") != "right" && password != "right":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/json/version":
			fmt.Fprint(w, `{"webSocketDebuggerUrl": "ws://container.invalid/devtools/browser/1"}`)
		case r.URL.Path == "/devtools/browser/1":
			if socket, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
				socket.Close()
			}
		}
	}))
	host := server.Listener.Addr().String()
	for _, endpoint := range []string{"http://%s?key=%s", "ws://%s/devtools/browser/1?key=%s", "ws://user:%[2]s@%[1]s/devtools/browser/1"} {
		conn, err := Dial(t.Context(), fmt.Sprintf(endpoint, host, "right"))
		require.NoError(t, err, endpoint)
		conn.Close()
		_, err = Dial(t.Context(), fmt.Sprintf(endpoint, host, "secret"))
		require.ErrorContains(t, err, "401")
		assert.NotContains(t, err.Error(), "secret")
	}
	server.Close()
	_, err := Dial(t.Context(), server.URL+"?key=secret")
	require.ErrorContains(t, err, "cannot reach a browser at "+host)
	assert.NotContains(t, err.Error(), "secret")
}
