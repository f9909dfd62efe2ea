// Package adbtest gives tests real peers: an adb server of their own, and a device whose commands
// are run by a real shell. Everything stays on loopback and ends with the test.
package adbtest

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/device/adbserver"
)

// patience is for a loaded machine; nothing here should take a tenth of it.
const patience = time.Minute

// Server is the adb on PATH, serving on a port of its own.
type Server struct {
	*adbserver.Server
	attached []string
}

// StartServer starts a server that looks for no emulator, USB or mDNS device. The test fails if adb is missing.
func StartServer(t testing.TB) *Server {
	t.Helper()
	s := NewServer(t)
	s.Start(t)
	return s
}

// NewServer picks a port and a home for a server, and does not start it.
func NewServer(t testing.TB) *Server {
	t.Helper()
	server, err := adbserver.New(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	return &Server{Server: server}
}

// FreeAddr returns a loopback address on which nothing listens.
func FreeAddr(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// Start starts the server, and waits until it answers.
func (s *Server) Start(t testing.TB) {
	t.Helper()
	require.NoError(t, s.Server.Start(t.Context()))
}

// Restart kills the server, starts another on the same port, and connects the same devices to it.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Stop()
	s.Start(t)
	for _, addr := range s.attached {
		s.Reconnect(t, addr)
	}
}

// Connect attaches the daemon at addr, waits until it is ready, and returns its serial.
func (s *Server) Connect(t testing.TB, addr string) string {
	t.Helper()
	s.attached = append(s.attached, addr)
	t.Cleanup(func() { // or the server keeps dialling a port that some other test may get
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		_ = s.Client().Disconnect(ctx, addr) // the server may be gone
		s.attached = slices.DeleteFunc(s.attached, func(a string) bool { return a == addr })
	})
	s.Reconnect(t, addr)
	return addr
}

// Reconnect attaches a daemon afresh, and waits until it is ready.
func (s *Server) Reconnect(t testing.TB, addr string) {
	t.Helper()
	require.NoError(t, adbserver.Await(t.Context(), "device "+addr, func(ctx context.Context) error { return s.Attach(ctx, addr) }))
}

// Announce attaches the daemon at addr as an emulator attaches itself, waits until it is ready,
// and returns its serial.
func (s *Server) Announce(t testing.TB, addr string) string {
	t.Helper()
	port := netip.MustParseAddrPort(addr).Port()
	serial, request := fmt.Sprint("emulator-", port-1), fmt.Sprint("host:emulator:", port)
	err := adbserver.Await(t.Context(), serial, func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.Addr())
		if err != nil {
			return err
		}
		defer conn.Close()
		if _, err := fmt.Fprintf(conn, "%04x%s", len(request), request); err != nil {
			return err
		}
		device := s.Client().Device(serial)
		defer device.Close()
		_, err = device.Run(ctx, "true")
		return err
	})
	require.NoError(t, err)
	return serial
}

func lookPath(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	require.NoError(t, err, "this test needs %s on PATH", name)
	return path
}
