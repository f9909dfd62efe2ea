package adb_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/adb/transport"
)

func TestDirectTellsOfflineFromUnauthorized(t *testing.T) {
	r := directFixture(t)
	sh := r.dev.Shell()
	for want, set := range map[error]func(bool){adb.ErrOffline: r.phone.SetOffline, adb.ErrUnauthorized: r.phone.SetUnauthorized} {
		r.requireWorks(t, sh)
		set(true)
		r.reattach()
		_, err := sh.Run(r.ctx, "true")
		require.ErrorIs(t, err, want)
		require.ErrorIs(t, err, adb.ErrNotSent)
		set(false)
	}
	r.requireWorks(t, sh)
}

// handmadeDevice shakes hands, and leaves the rest of the connection to serve.
func handmadeDevice(t *testing.T, serve func(net.Conn)) *adb.Device {
	device := adb.Direct(fmt.Sprint("127.0.0.1:", listen(t, func(conn net.Conn) {
		_, _ = transport.ReadMessage(conn, transport.MaxPayload, false)
		hello := transport.Hello{
			Version: transport.Version, MaxPayload: transport.MaxPayload, Role: "device", Features: []string{transport.FeatureDelayedAck},
		}
		_, _ = conn.Write(hello.Message().Append(nil, true))
		serve(conn)
	})))
	t.Cleanup(func() { device.Close() })
	return device
}

type readerFunc func([]byte) int

func (f readerFunc) Read(p []byte) (int, error) { return f(p), nil }

func TestCancellingAPushToAFrozenDevice(t *testing.T) {
	device := handmadeDevice(t, func(conn net.Conn) {
		open, _ := transport.ReadMessage(conn, transport.MaxPayload, false)
		const granted = "\x00\x00\x00\x02" // 32 MiB, more than the sockets hold
		_, _ = conn.Write(transport.Message{Command: transport.OKAY, Arg0: 1, Arg1: open.Arg0, Data: []byte(granted)}.Append(nil, false))
		<-t.Context().Done()
	})
	ctx, cancel := context.WithCancel(testContext(t))
	total := 0
	err := device.Push(ctx, readerFunc(func(p []byte) int {
		if total += len(p); total > 32<<20 {
			cancel()
		}
		return len(p)
	}), "/sdcard/endless", 0o644)
	require.ErrorIs(t, err, context.Canceled)
	require.Less(t, total, 1<<30)
}

func TestDirectLetsADeviceReachOnlyReversedPorts(t *testing.T) {
	private := listen(t, func(net.Conn) { t.Error("the device reached a port that was never reversed") })
	answers := make(chan transport.Message, 1)
	device := handmadeDevice(t, func(conn net.Conn) {
		open := transport.Message{Command: transport.OPEN, Arg0: 7, Arg1: 1, Data: fmt.Appendf(nil, "tcp:%d\x00", private)}
		_, _ = conn.Write(open.Append(nil, false))
		answer, _ := transport.ReadMessage(conn, transport.MaxPayload, false)
		answers <- answer
		_, _ = io.Copy(io.Discard, conn)
	})
	_, err := device.Features(testContext(t))
	require.NoError(t, err)
	require.Equal(t, transport.Message{Command: transport.CLSE, Arg1: 7, Data: []byte{}}, <-answers)
}
