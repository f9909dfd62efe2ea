package adb_test

import (
	"bufio"
	"context"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = time.Minute

// fixture is a device and one way of reaching it.
type fixture struct {
	ctx   context.Context
	phone *adbtest.HostDevice
	dev   *adb.Device
	// reattach returns when a dropped connection has been noticed, and a new one can be had.
	reattach func()
}

func (r fixture) runners() map[string]adb.Runner {
	return map[string]adb.Runner{"device": r.dev, "shell": r.dev.Shell()}
}

// sharedTests is what must hold however a device is reached.
var sharedTests = map[string]func(*testing.T, fixture){
	"output and exit code":       testOutputAndExitCode,
	"binary output":              testBinaryOutput,
	"long scripts":               testLongScripts,
	"script isolation":           testScriptIsolation,
	"forged marks":               testForgedMarks,
	"cut replies":                testCutReplies,
	"cut requests":               testCutRequests,
	"random failures":            testRandomFailures,
	"cancellation":               testCancellation,
	"closing":                    testClosing,
	"shared shell":               testSharedShell,
	"session":                    testSession,
	"refused session":            testRefusedSession,
	"quoting":                    testQuoting,
	"file sizes":                 testFileSizes,
	"stat and list":              testStatAndList,
	"cut transfers":              testCutTransfers,
	"install":                    testInstall,
	"screenshot":                 testScreenshot,
	"boot":                       testWaitForBoot,
	"forward":                    testForward,
	"reverse":                    testReverse,
	"reverse after reconnection": testReverseAfterReconnection,
}

func testContext(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func directFixture(t testing.TB, config ...adbd.Config) fixture {
	phone := adbtest.StartPlainDevice(t, config...)
	dev := phone.Direct(t)
	return fixture{testContext(t), phone, dev, func() { eventually(t, dev.Disconnected) }}
}

func TestDirect(t *testing.T) {
	configs := map[string]adbd.Config{"current": {}, "old": {OldProtocol: true, Features: []string{"shell_v2"}}}
	for protocol, config := range configs {
		for name, test := range sharedTests {
			t.Run(protocol+"/"+name, func(t *testing.T) {
				t.Parallel()
				test(t, directFixture(t, config))
			})
		}
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return data
}

func (r fixture) write(t testing.TB, path string, data []byte) {
	require.NoError(t, os.WriteFile(r.phone.Path(path), data, 0o644))
}

func eventually(t testing.TB, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, patience, 2*time.Millisecond)
}

// listen serves each connection to a new loopback port until the test ends, and returns the port.
func listen(t testing.TB, serve func(net.Conn)) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	var running sync.WaitGroup
	t.Cleanup(func() {
		listener.Close()
		running.Wait()
	})
	running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			context.AfterFunc(t.Context(), func() { conn.Close() })
			running.Go(func() {
				defer conn.Close()
				serve(conn)
			})
		}
	})
	return listener.Addr().(*net.TCPAddr).Port
}

func echo(conn net.Conn) { _, _ = bufio.NewReader(conn).WriteTo(struct{ io.Writer }{conn}) }

// requireEcho sends more than any window holds through conn, and closes it.
func requireEcho(t testing.TB, conn net.Conn, err error) {
	t.Helper()
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
	sent := noise(1 << 20)
	go func() { _, _ = conn.Write(sent) }()
	got := make([]byte, len(sent))
	_, err = io.ReadFull(conn, got)
	require.NoError(t, err)
	requireSame(t, sent, got)
}

func requireSame(t testing.TB, want, got []byte) {
	t.Helper()
	require.True(t, string(want) == string(got), "got %d bytes that differ from the %d expected", len(got), len(want))
}
