package backend

import (
	"net"
	"net/http"
	"sync"
)

// PrivateHandler is the private API, for a bridge in this process. Config.Wrap is not around it.
func (s *Server) PrivateHandler() http.Handler { return s.privateHandler }

// StorefrontPort is the port on which the storefront listens.
func (s *Server) StorefrontPort() int { return s.storefront.Addr().(*net.TCPAddr).Port }

// ServeStorefront serves a connection from this process as if it had come to the storefront's
// port, and closes it in the end. It does not wait for that.
func (s *Server) ServeStorefront(conn net.Conn) {
	select {
	case s.local.conns <- conn:
	case <-s.local.closed:
		conn.Close()
	}
}

// localListener accepts the connections that it is handed.
type localListener struct {
	addr    net.Addr
	conns   chan net.Conn
	closed  chan struct{}
	closing sync.Once
}

func newLocalListener(addr net.Addr) *localListener {
	return &localListener{addr: addr, conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (l *localListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *localListener) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}

func (l *localListener) Addr() net.Addr { return l.addr }
