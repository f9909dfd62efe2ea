package phone

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"syscall"
)

// listener is a port of the phone's own loopback. No socket of the host is behind it.
type listener struct {
	phone  *Phone
	port   int
	conns  chan net.Conn
	closed chan struct{}
}

// Listen opens a port on the phone.
func (p *Phone) Listen(port int) (net.Listener, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.listeners[port] != nil {
		return nil, syscall.EADDRINUSE
	}
	l := &listener{phone: p, port: port, conns: make(chan net.Conn), closed: make(chan struct{})}
	p.listeners[port] = l
	return l, nil
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.phone.mu.Lock()
	defer l.phone.mu.Unlock()
	if l.phone.listeners[l.port] == l {
		delete(l.phone.listeners, l.port)
		close(l.closed)
	}
	return nil
}

func (l *listener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: l.port} }

// Dial connects to a port of the phone: a program's, or else a reverse tunnel's.
func (p *Phone) Dial(ctx context.Context, port int) (net.Conn, error) {
	p.mu.Lock()
	l := p.listeners[port]
	p.mu.Unlock()
	if l == nil {
		return p.tunnel(ctx, port)
	}
	near, far := net.Pipe()
	select {
	case l.conns <- far:
		return near, nil
	case <-l.closed:
		return nil, syscall.ECONNREFUSED
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// dial is all the network that an app has.
func (pr *process) dial(ctx context.Context, _, address string) (net.Conn, error) {
	host, service, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	port, err := strconv.Atoi(service)
	if err != nil || host != "127.0.0.1" && host != "localhost" || pr.ctx.Err() != nil {
		return nil, fmt.Errorf("connect to %s: %w", address, syscall.ENETUNREACH)
	}
	return pr.phone.Dial(ctx, port)
}
