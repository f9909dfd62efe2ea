// Package adbserver runs the adb on PATH as a server of our own, on loopback. It
// looks for no emulator, USB or mDNS device, and never touches the user's server.
package adbserver

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/cartproof/cartproof/adb"
)

// patience is for a loaded machine; nothing here should take a tenth of it.
const patience = time.Minute

// Server can be started and stopped again and again, by one caller at a time.
type Server struct {
	port, home string
	stop       func()
}

// New picks a port, and does not start the server. Its key and log go in home.
func New(home string) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	return &Server{port: fmt.Sprint(listener.Addr().(*net.TCPAddr).Port), home: home, stop: func() {}}, nil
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
func (s *Server) Start(ctx context.Context) error {
	program, err := exec.LookPath("adb")
	if err != nil {
		return fmt.Errorf("cannot start an adb server: %w; install Android's platform tools", err)
	}
	// The shell ends the server when its stdin closes, which happens even if we are killed.
	cmd := exec.Command("/bin/sh", "-c", `"$0" nodaemon server </dev/null & read -r _; kill -9 $!; wait`, program)
	cmd.Env = s.environ()
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.stop = func() {
		lifeline.Close()
		_ = cmd.Wait()
	}
	return Await(ctx, "the adb server", func(ctx context.Context) error {
		_, err := s.Client().Version(ctx)
		return err
	})
}

// Stop kills the server.
func (s *Server) Stop() {
	s.stop()
	s.stop = func() {}
}

// Attach connects the daemon at addr afresh, under a new transport id. Left alone,
// the server can take ten seconds to reconnect to one that dropped.
func (s *Server) Attach(ctx context.Context, addr string) error {
	_ = s.Client().Disconnect(ctx, addr) // it may not be there
	if err := s.Client().Connect(ctx, addr); err != nil {
		return err
	}
	_, err := s.Client().Device(addr).Features(ctx)
	return err
}

// Await tries until there is no error.
func Await(ctx context.Context, what string, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for err := try(ctx); err != nil; err = try(ctx) {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, err)
		}
	}
	return nil
}
