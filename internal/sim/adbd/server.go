package adbd

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/cartproof/cartproof/adb/transport"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/panics"
)

// handshakeTimeout rids the daemon of peers that connect and say nothing.
const handshakeTimeout = 30 * time.Second

// Server is a running daemon. Its methods are safe for concurrent use.
type Server struct {
	sys      System
	cfg      Config
	hello    transport.Hello
	listener net.Listener // nil with Config.NoListener
	ctx      context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu       sync.Mutex
	hosts    map[*host]struct{}
	reverses map[string]reverse // by the device's end, such as "tcp:8080"
	root     bool
	backAt   time.Time // when a restart is over
	failures failures
}

// host is one connection from an adb server or a direct client.
type host struct {
	socket net.Conn
	conn   *transport.Conn // nil until the handshake is over; guarded by Server.mu
}

// Start serves until ctx ends or Close is called.
func Start(ctx context.Context, sys System, cfg Config) (*Server, error) {
	s := &Server{sys: sys, cfg: cfg, hello: cfg.hello(), hosts: map[*host]struct{}{}, reverses: map[string]reverse{}}
	if !cfg.NoListener {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(cfg.Listen, "127.0.0.1:0"))
		if err != nil {
			return nil, fmt.Errorf("adbd: %w", err)
		}
		s.listener = listener
	}
	s.ctx, s.stop = context.WithCancel(ctx)
	context.AfterFunc(s.ctx, s.shutDown)
	if s.listener != nil {
		s.running.Go(s.accept)
	}
	return s, nil
}

func (cfg Config) hello() transport.Hello {
	h := transport.Hello{
		Version: transport.Version, MaxPayload: transport.MaxPayload, Role: "device",
		Product: cfg.Product, Model: cfg.Model, Device: cfg.Device, Features: cfg.Features,
	}
	if cfg.OldProtocol {
		h.Version, h.MaxPayload = transport.OldVersion, transport.OldMaxPayload
	}
	if h.Features == nil {
		h.Features = []string{"shell_v2", "cmd", "stat_v2", "ls_v2", "fixed_push_mkdir", "abb", "abb_exec"}
		if !cfg.OldProtocol {
			h.Features = append(h.Features, transport.FeatureDelayedAck)
		}
	}
	return h
}

// Addr is the address for "adb connect" or adb.Direct. The daemon must have a listener.
func (s *Server) Addr() string { return s.listener.Addr().String() }

// Connect makes a connection in memory, for adb.DirectVia.
func (s *Server) Connect(context.Context) (net.Conn, error) {
	near, far := newPipe()
	s.admit(far)
	return near, nil
}

// Close hangs up on every host and waits for the commands that they started.
func (s *Server) Close() error {
	s.stop()
	s.shutDown()
	s.running.Wait()
	return nil
}

func (s *Server) shutDown() {
	if s.listener != nil {
		s.listener.Close()
	}
	s.DropConnections()
}

func (s *Server) accept() {
	for s.ctx.Err() == nil {
		socket, err := s.listener.Accept()
		if err != nil {
			_ = app.Sleep(s.ctx, 10*time.Millisecond) // out of descriptors, most likely
			continue
		}
		s.admit(socket)
	}
}

// admit serves a new connection, or hangs up on it if the device is offline.
func (s *Server) admit(socket net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil || s.failures.offline || time.Now().Before(s.backAt) {
		socket.Close()
		return
	}
	h := &host{socket: splitSocket{socket, &s.failures.split}}
	s.hosts[h] = struct{}{}
	s.running.Go(func() {
		defer panics.Recover(nil) // The host sees its connection end.
		defer s.dismiss(h)
		if conn := s.handshake(h); conn != nil {
			// However a connection ends, the host is the one to report it.
			_ = conn.Serve(func(service string, stream *transport.Stream) { s.serve(conn, service, stream) })
		}
	})
}

func (s *Server) dismiss(h *host) {
	h.socket.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.hosts, h)
	s.dropDeadReverses()
}

// handshake returns nil if the host does not get in.
func (s *Server) handshake(h *host) *transport.Conn {
	_ = h.socket.SetDeadline(time.Now().Add(handshakeTimeout))
	m, err := transport.ReadMessage(h.socket, transport.OldMaxPayload, false)
	if err != nil {
		return nil
	}
	theirs, err := transport.ParseHello(m)
	if err != nil {
		return nil
	}
	_ = h.socket.SetDeadline(time.Time{})
	if !s.authorize(h.socket) {
		return nil
	}
	conn := transport.NewConn(h.socket, s.hello, theirs)
	s.mu.Lock()
	h.conn = conn
	conn.LimitWrites(int(s.failures.split.Load()))
	s.mu.Unlock()
	if _, err := h.socket.Write(s.hello.Message().Append(nil, true)); err != nil {
		return nil
	}
	return conn
}

// authorize plays a device that knows none of the host's keys: it rejects every signature, and when
// the host offers its public key, waits for the user to allow it.
func (s *Server) authorize(socket net.Conn) bool {
	const authToken, authPublicKey = 1, 3
	s.mu.Lock()
	allowed := s.failures.allowed
	s.mu.Unlock()
	if allowed == nil {
		return true
	}
	for offered := false; !offered; {
		challenge := transport.Message{Command: transport.AUTH, Arg0: authToken, Data: []byte(rand.Text()[:20])}
		if _, err := socket.Write(challenge.Append(nil, true)); err != nil {
			return false
		}
		m, err := transport.ReadMessage(socket, transport.OldMaxPayload, false)
		if err != nil || m.Command != transport.AUTH {
			return false
		}
		offered = m.Arg0 == authPublicKey
	}
	defer context.AfterFunc(allowed, func() { _ = socket.SetReadDeadline(time.Now()) })()
	_, err := socket.Read(make([]byte, 1)) // ends when the user allows it or the host hangs up

	return errors.Is(err, os.ErrDeadlineExceeded) && socket.SetReadDeadline(time.Time{}) == nil
}
