package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
	"github.com/cartproof/cartproof/uitree"
)

// fakeServer answers calls as a test tells it to, and keeps their bodies.
type fakeServer struct {
	*httptest.Server
	mu     sync.Mutex
	bodies []string
}

func startFake(t *testing.T, answer func(method string, w http.ResponseWriter)) *fakeServer {
	f := &fakeServer{}
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var call struct{ Method string }
		assert.NoError(t, json.Unmarshal(body, &call))
		assert.Equal(t, []string{"POST", "/jsonrpc/0", "application/json", ""},
			[]string{r.Method, r.URL.Path, r.Header.Get("Content-Type"), r.Header.Get("Accept-Encoding")})
		assert.Equal(t, len(body), utf8.RuneCount(body), "the real server reads only ASCII")
		f.mu.Lock()
		f.bodies = append(f.bodies, string(body))
		f.mu.Unlock()
		answer(call.Method, w)
	}))
	t.Cleanup(f.Close)
	return f
}

func (f *fakeServer) calls() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.bodies)
}

func (f *fakeServer) driver(t *testing.T, keyboard adb.Runner) *UIAutomator2 {
	s := newServer(nil, "")
	s.http.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, f.Listener.Addr().String())
	}
	t.Cleanup(s.stop)
	return &UIAutomator2{server: s, keyboard: NewStock(keyboard)}
}

func result(value string) string { return `{"jsonrpc":"2.0","id":1,"result":` + value + `}` }

func says(body string) func(string, http.ResponseWriter) {
	return func(_ string, w http.ResponseWriter) { _, _ = io.WriteString(w, body) }
}

func TestATapIsSentOnceWhateverGoesWrong(t *testing.T) {
	for name, fail := range map[string]func(string, http.ResponseWriter){
		"hangs up":   func(string, http.ResponseWriter) { panic(http.ErrAbortHandler) },
		"status 500": func(_ string, w http.ResponseWriter) { w.WriteHeader(http.StatusInternalServerError) },
		"cut short":  func(_ string, w http.ResponseWriter) { w.Header().Set("Content-Length", "99") },
		"false":      says(result("false")),
		"null":       says(result("null")),
		"no JSON":    says("Not Found!!!"),
		"exception":  says(`{"jsonrpc":"2.0","error":{"code":-32001,"message":"java.lang.IllegalStateException","data":"UiAutomation not connected"}}`),
	} {
		fake := startFake(t, func(method string, w http.ResponseWriter) {
			if method == "click" {
				fail(method, w)
			} else {
				says(result("true"))(method, w)
			}
		})
		u := fake.driver(t, nil)
		// A connection that has been used before is the kind on which HTTP clients try again.
		_, err := u.Key(t.Context(), Back)
		require.NoError(t, err)
		_, err = u.DoubleTap(t.Context(), 1, 2)
		assert.ErrorIs(t, err, adb.ErrOutcomeUnknown, name)
		assert.NotErrorIs(t, err, adb.ErrNotSent, name)
		assert.Len(t, fake.calls(), 2, name)
	}
}

func TestASecondCallThatWasNeverSentDoesNotUndoTheFirst(t *testing.T) {
	err := outcomeUnknown(notSent(&adb.Error{Err: adb.ErrOffline}))
	assert.ErrorIs(t, err, adb.ErrOutcomeUnknown)
	assert.ErrorIs(t, err, adb.ErrOffline)
	assert.NotErrorIs(t, err, adb.ErrNotSent)
}

func TestAnOldClipboardIsNeverPasted(t *testing.T) {
	keyboard := &spy{Runner: &drivertest.Reply{}}
	_, err := startFake(t, says(result(`"an older text"`))).driver(t, keyboard).Type(t.Context(), Typing{Text: "😀"})
	assert.ErrorIs(t, err, adb.ErrNotSent)
	assert.Empty(t, keyboard.scripts)
}

func TestAnOldServerIsNamed(t *testing.T) {
	old := says(`{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"method parameters invalid"}}`)
	_, err := startFake(t, old).driver(t, nil).Tree(t.Context())
	assert.ErrorContains(t, err, "too old")
}

func TestAWrongJarIsNamedBeforeTheDeviceIsTouched(t *testing.T) {
	for path, want := range map[string]string{
		filepath.Join(t.TempDir(), "none.jar"): "no such file",
		"driver.go":                            "not a valid zip",
		drivertest.Jar(t, "Main.class"):        "no classes.dex",
	} {
		_, err := Open(t.Context(), nil, nil, path)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "assets/u2.jar")
	}
}

func TestTheServerLivesFromStartToClose(t *testing.T) {
	phone, jar := drivertest.Start(t, sim.Options{}), drivertest.Jar(t, "classes.dex")
	stock := NewStock(phone.Shell)
	ctx, cancel := context.WithCancel(t.Context())
	owner, err := StartUIAutomator2(ctx, phone.Device, jar)
	require.NoError(t, err)
	cancel()

	guest, err := StartUIAutomator2(t.Context(), phone.Device, jar)
	require.NoError(t, err)
	_, err = guest.Tree(t.Context())
	require.NoError(t, err)
	require.NoError(t, guest.Close())
	_, err = stock.Tree(t.Context())
	require.ErrorIs(t, err, uitree.ErrNoTree, "a guest leaves the server running")

	require.NoError(t, owner.Close())
	require.NoError(t, owner.Close())
	require.Eventually(t, func() bool { _, err := stock.Tree(t.Context()); return err == nil }, patience, pollInterval)
}

func TestAServerOnAnotherPortIsNamed(t *testing.T) {
	phone, jar := drivertest.Start(t, sim.Options{}), drivertest.Jar(t, "classes.dex")
	first, err := StartUIAutomator2(t.Context(), phone.Device, jar)
	require.NoError(t, err)
	require.NoError(t, first.Close())
	var rival sync.WaitGroup
	t.Cleanup(rival.Wait)
	rival.Go(func() {
		for t.Context().Err() == nil {
			_, _ = phone.Device.Run(t.Context(), fmt.Sprintf("CLASSPATH=%s app_process / com.wetest.uia2.Main -p 6790", deviceJar))
		}
	})
	require.Eventually(t, func() bool {
		conn, err := phone.Device.Dial(t.Context(), 6790)
		return err == nil && conn.Close() == nil
	}, patience, pollInterval)
	_, err = StartUIAutomator2(t.Context(), phone.Device, jar)
	assert.ErrorIs(t, err, ErrAutomationTaken)
}

func FuzzReply(f *testing.F) {
	f.Add(result(`"<hierarchy/>"`))
	f.Add(`{"jsonrpc":"2.0","error":{"code":-32001,"message":"a","data":"b\nc"}}`)
	f.Fuzz(func(t *testing.T, body string) {
		err := readReply([]byte(body), new(string))
		if err == nil {
			require.True(t, json.Valid([]byte(body)))
			return
		}
		require.NotContains(t, err.Error(), "\n")
		if refusal, ok := errors.AsType[*rpcError](err); ok {
			refusal.isFatal()
		}
	})
}

func FuzzEscapeToASCII(f *testing.F) {
	f.Add("שלום 😀 \"\\u0041\u2028")
	f.Fuzz(func(t *testing.T, text string) {
		plain, err := json.Marshal(text)
		require.NoError(t, err)
		escaped := escapeToASCII(plain)
		require.Equal(t, len(escaped), utf8.RuneCount(escaped))
		require.JSONEq(t, string(plain), string(escaped))
	})
}

func TestAPasteLeavesNoPreviewOverTheApp(t *testing.T) {
	b := newBench(t, drivertest.Jar(t, "classes.dex"))
	b.arrives(b.Type(t.Context(), Typing{Text: "crème"}))
	b.arrives(b.Tap(t.Context(), 100, b.Window().Max.Y-10))
}
