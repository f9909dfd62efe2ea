// Package adbtest gives tests real peers: an adb server of their own, and a device whose commands
// are run by a real shell. Everything stays on loopback and ends with the test.
package adbtest

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
)

// patience is for a loaded machine; nothing here should take a tenth of it.
const patience = time.Minute

// Server is the adb on PATH, serving on a port of its own.
type Server struct {
	port, home string
	attached   []string
	stop       func()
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
	_, port, err := net.SplitHostPort(FreeAddr(t))
	require.NoError(t, err)
	s := &Server{port: port, home: t.TempDir(), stop: func() {}}
	t.Cleanup(s.Stop)
	return s
}

// FreeAddr returns a loopback address on which nothing listens.
func FreeAddr(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// Addr is the server's host and port.
func (s *Server) Addr() string { return "127.0.0.1:" + s.port }

// Client returns a client of this server.
func (s *Server) Client() *adb.Client { return adb.NewClient(s.Addr()) }

// Env is the variables that point adb, cartproof or a Python client at this server. Append them to os.Environ().
func (s *Server) Env() []string {
	return []string{
		"ADB_SERVER_SOCKET=tcp:" + s.port, "ANDROID_ADB_SERVER_PORT=" + s.port, "ANDROID_SERIAL=",
		"ADB_EMU=0", "ADB_MDNS=0", "ADB_USB=0", "ADB_LOCAL_TRANSPORT_MAX_PORT=5554",
	}
}

// Command prepares a run of the real adb against this server.
func (s *Server) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "adb", args...)
	cmd.Env = s.environ()
	return cmd
}

// environ keeps adb's key and log out of the user's home.
func (s *Server) environ() []string {
	return append(append(os.Environ(), s.Env()...), "HOME="+s.home, "ANDROID_SDK_HOME="+s.home, "TMPDIR="+s.home)
}

// Start starts the server, and waits until it answers.
func (s *Server) Start(t testing.TB) {
	t.Helper()
	program := lookPath(t, "adb")
	// The shell ends the server when its stdin closes, which happens even if the test is killed.
	cmd := exec.Command("/bin/sh", "-c", `"$0" nodaemon server </dev/null & read -r _; kill -9 $!; wait`, program)
	cmd.Env = s.environ()
	lifeline, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	s.stop = func() {
		lifeline.Close()
		_ = cmd.Wait()
	}
	await(t, "the adb server", func(ctx context.Context) error {
		_, err := s.Client().Version(ctx)
		return err
	})
}

// Stop kills the server.
func (s *Server) Stop() {
	s.stop()
	s.stop = func() {}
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

// Reconnect attaches a daemon afresh, under a new transport id. Left alone, the server can take
// ten seconds to reconnect to one that dropped.
func (s *Server) Reconnect(t testing.TB, addr string) {
	t.Helper()
	await(t, "device "+addr, func(ctx context.Context) error {
		_ = s.Client().Disconnect(ctx, addr) // it may not be there
		if err := s.Client().Connect(ctx, addr); err != nil {
			return err
		}
		_, err := s.Client().Device(addr).Features(ctx)
		return err
	})
}

// Announce attaches the daemon at addr as an emulator attaches itself, waits until it is ready,
// and returns its serial.
func (s *Server) Announce(t testing.TB, addr string) string {
	t.Helper()
	port := netip.MustParseAddrPort(addr).Port()
	serial, request := fmt.Sprint("emulator-", port-1), fmt.Sprint("host:emulator:", port)
	await(t, serial, func(ctx context.Context) error {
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
	return serial
}

func await(t testing.TB, what string, try func(context.Context) error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for err := try(ctx); err != nil; err = try(ctx) {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			t.Fatalf("waiting for %s: %v", what, err)
		}
	}
}

func lookPath(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	require.NoError(t, err, "this test needs %s on PATH", name)
	return path
}
