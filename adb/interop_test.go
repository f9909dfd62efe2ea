//go:build interop

package adb_test

import (
	"iter"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
)

func serverFixture(t testing.TB, server *adbtest.Server, config ...adbd.Config) fixture {
	phone := adbtest.StartHostDevice(t, config...)
	return fixture{testContext(t), phone, phone.Through(t, server), func() { server.Reconnect(t, phone.Addr()) }}
}

func TestInteropThroughServer(t *testing.T) {
	server := adbtest.StartServer(t)
	for name, test := range sharedTests {
		t.Run(name, func(t *testing.T) { test(t, serverFixture(t, server)) })
	}
}

func TestInteropOldProtocol(t *testing.T) {
	server := adbtest.StartServer(t)
	for _, name := range []string{"binary output", "long scripts", "file sizes", "stat and list", "reverse"} {
		t.Run(name, func(t *testing.T) {
			sharedTests[name](t, serverFixture(t, server, adbd.Config{OldProtocol: true, Features: []string{"shell_v2"}}))
		})
	}
}

// Left alone, the server reconnects under the same transport id, and no call need fail.
func TestInteropReverseAfterASilentReconnection(t *testing.T) {
	t.Parallel()
	server := adbtest.StartServer(t)
	r := serverFixture(t, server)
	require.NoError(t, r.dev.Reverse(r.ctx, 8080, listen(t, echo)))
	r.phone.AddCommand(t, "getprop", "echo 1")
	r.phone.DropConnections()
	eventually(t, r.dev.ReversesLost)
	require.NoError(t, server.Client().Device(r.dev.Serial()).WaitForBoot(r.ctx))
	r.requireWorks(t, r.dev)
	conn, err := r.phone.DialReverse(r.ctx, 8080)
	requireEcho(t, conn, err)
}

func TestInteropRoot(t *testing.T) {
	t.Parallel()
	r := serverFixture(t, adbtest.StartServer(t), adbd.Config{AllowRoot: true, RestartTime: 30 * time.Millisecond})
	testRoot(t, r, r.dev.Root, r.dev.Unroot)
}

func TestInteropServerRestart(t *testing.T) {
	t.Parallel()
	server := adbtest.StartServer(t)
	r := serverFixture(t, server)
	sh := r.dev.Shell()
	require.NoError(t, r.dev.Reverse(r.ctx, 8080, listen(t, echo)))

	_, err := sh.Stream(r.ctx, printPidAndHang, writerFunc(func([]byte) { server.Stop() }))
	require.ErrorIs(t, err, adb.ErrTruncated)
	eventually(t, r.dev.ReversesLost)
	_, err = sh.Run(r.ctx, "true")
	require.ErrorIs(t, err, adb.ErrNoServer)
	require.ErrorIs(t, err, adb.ErrNotSent)

	for range 2 { // the second time, the shell is idle and the transport id is the same as before
		server.Restart(t)
		r.requireWorks(t, sh)
		conn, err := r.phone.DialReverse(r.ctx, 8080)
		requireEcho(t, conn, err)
	}
}

func TestInteropTrackingAndAuthorization(t *testing.T) {
	t.Parallel()
	ctx, client := testContext(t), adbtest.StartServer(t).Client()
	phone := adbtest.StartHostDevice(t)
	device := client.Device(phone.Addr())
	next, stop := iter.Pull2(client.Track(ctx))
	defer stop()
	await := func(state adb.State) adb.DeviceInfo {
		for {
			list, err, _ := next()
			require.NoError(t, err)
			if len(list) == 1 && list[0].State == state {
				return list[0]
			}
		}
	}
	list, err, _ := next()
	require.NoError(t, err)
	require.Empty(t, list)
	_, err = device.Run(ctx, "true")
	require.ErrorIs(t, err, adb.ErrNotFound)

	phone.SetUnauthorized(true)
	require.ErrorIs(t, client.Connect(ctx, phone.Addr()), adb.ErrUnauthorized)
	await(adb.StateUnauthorized)
	_, err = device.Run(ctx, "true")
	require.ErrorIs(t, err, adb.ErrUnauthorized)

	phone.SetUnauthorized(false)
	assert.Equal(t, "Host", await(adb.StateDevice).Model)
	features, err := client.Device("").Features(ctx)
	require.NoError(t, err)
	assert.Contains(t, features, "shell_v2")

	phone.SetOffline(true)
	await(adb.StateOffline)
	_, err = device.Run(ctx, "true")
	require.ErrorIs(t, err, adb.ErrOffline)
	require.ErrorIs(t, client.Connect(ctx, adbtest.FreeAddr(t)), adb.ErrOffline)
}

func TestInteropStartsAServer(t *testing.T) {
	server := adbtest.NewServer(t)
	for _, variable := range append(server.Env(), "HOME="+t.TempDir(), "TMPDIR="+t.TempDir()) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	defer func() { assert.NoError(t, server.Command(testContext(t), "kill-server").Run()) }()
	client, err := adb.FromEnv()
	require.NoError(t, err)
	list, err := client.Devices(testContext(t))
	require.NoError(t, err)
	assert.Empty(t, list)
}

// With a single fork, the command's parent is the shell itself.
func TestInteropLiteralCommandForksOnce(t *testing.T) {
	sh := adbtest.StartHostDevice(t).Direct(t).Shell()
	shell, err := sh.Run(testContext(t), "echo $$")
	require.NoError(t, err)
	parent, err := sh.Run(testContext(t), adb.Quote("sh", "-c", "echo $PPID"))
	require.NoError(t, err)
	assert.Equal(t, shell, parent)
}

func BenchmarkInteropRun(b *testing.B) {
	r := serverFixture(b, adbtest.StartServer(b))
	for name, sh := range r.runners() {
		for kind, script := range map[string]string{
			"builtin": ":", "long": ": " + strings.Repeat("x", 1000), "three processes": "id -u; uname; nproc",
		} {
			b.Run(name+"/"+kind, func(b *testing.B) {
				for b.Loop() {
					_, err := sh.Run(b.Context(), script)
					require.NoError(b, err)
				}
			})
		}
	}
}
