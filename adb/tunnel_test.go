package adb_test

import (
	"fmt"
	"io"
	"net"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
)

func testForward(t *testing.T, r fixture) {
	devicePort := listen(t, echo)
	_, err := r.dev.Dial(r.ctx, devicePort)
	require.ErrorIs(t, err, adb.ErrRefused)

	r.phone.OpenPort(devicePort)
	conn, err := r.dev.Dial(r.ctx, devicePort)
	requireEcho(t, conn, err)

	hostPort, err := r.dev.Forward(r.ctx, 0, devicePort)
	require.NoError(t, err)
	conn, err = net.Dial("tcp", fmt.Sprint("127.0.0.1:", hostPort))
	requireEcho(t, conn, err)
	list, err := r.dev.Forwards(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, []adb.Mapping{{From: fmt.Sprint("tcp:", hostPort), To: fmt.Sprint("tcp:", devicePort)}}, list)

	_, err = r.dev.Forward(r.ctx, hostPort, devicePort)
	require.ErrorIs(t, err, adb.ErrRefused)
	require.NoError(t, r.dev.RemoveForward(r.ctx, hostPort))
	require.ErrorIs(t, r.dev.RemoveForward(r.ctx, hostPort), adb.ErrRefused)
}

func testReverse(t *testing.T, r fixture) {
	hostPort := listen(t, echo)
	others, err := r.dev.Open(r.ctx, "reverse:forward:tcp:8080;tcp:1")
	require.NoError(t, err)
	_, _ = io.ReadAll(others)
	require.True(t, r.phone.Exposes(8080), "as 'adb reverse' leaves it")
	require.NoError(t, r.dev.Reverse(r.ctx, 8080, hostPort))
	require.NoError(t, r.dev.RestoreReverses(r.ctx))
	assert.False(t, r.phone.Exposes(8080))
	require.NoError(t, r.dev.CheckReverse(r.ctx))
	assert.False(t, r.dev.ReversesLost())
	conn, err := r.phone.DialReverse(r.ctx, 8080)
	requireEcho(t, conn, err)
	list, err := r.dev.Reverses(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, []adb.Mapping{{From: "tcp:8080", To: fmt.Sprint("tcp:", hostPort)}}, list)

	// What a server writes just before it closes arrives whole.
	page := noise(700_000)
	require.NoError(t, r.dev.Reverse(r.ctx, 8080, listen(t, func(conn net.Conn) { _, _ = conn.Write(page) })))
	conn, err = r.phone.DialReverse(r.ctx, 8080)
	require.NoError(t, err)
	got, err := io.ReadAll(conn)
	require.NoError(t, err)
	requireSame(t, page, got)

	require.NoError(t, r.dev.RemoveReverse(r.ctx, 8080))
	_, err = r.phone.DialReverse(r.ctx, 8080)
	require.ErrorIs(t, err, syscall.ECONNREFUSED)
	require.ErrorIs(t, r.dev.RemoveReverse(r.ctx, 8080), adb.ErrRefused)
	require.ErrorIs(t, r.dev.Reverse(r.ctx, 8080, 70_000), adb.ErrRefused)
}

func testReverseAfterReconnection(t *testing.T, r fixture) {
	require.NoError(t, r.dev.Reverse(r.ctx, 8080, listen(t, echo)))
	for name, sh := range r.runners() {
		r.requireWorks(t, sh)
		r.phone.DropConnections()
		_, err := r.phone.DialReverse(r.ctx, 8080)
		require.ErrorIs(t, err, syscall.ECONNREFUSED, "tunnels end with the connection")
		r.reattach()

		r.requireWorks(t, sh) // a break while idle costs no script
		assert.False(t, r.dev.ReversesLost(), name)
		conn, err := r.phone.DialReverse(r.ctx, 8080)
		requireEcho(t, conn, err)
	}
	assert.EqualValues(t, 2, r.dev.Stats().Reconnects)

	conn, err := r.phone.DialReverse(r.ctx, 8080)
	require.NoError(t, err)
	r.phone.DropReverses()
	_, err = conn.Read(make([]byte, 1))
	require.Error(t, err)
	require.NoError(t, r.dev.RestoreReverses(r.ctx))
	conn, err = r.phone.DialReverse(r.ctx, 8080)
	requireEcho(t, conn, err)
}
