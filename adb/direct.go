package adb

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/cartproof/cartproof/adb/transport"
)

// connectTimeout bounds reaching a server or a device when the context allows longer.
const connectTimeout = 20 * time.Second

// Direct returns the device whose adbd listens at addr (host:port). It needs no adb server: all
// streams share one TCP connection, which is made on first use and again after it is lost.
// Tunnels run inside this process, and end with Close.
//
// It has no keys, so a device that asks for authorization or TLS returns [ErrUnauthorized].
func Direct(addr string) *Device {
	return DirectVia(addr, func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "tcp", addr) })
}

// DirectVia is [Direct] over the connections that dial makes, which need not be TCP.
func DirectVia(serial string, dial func(context.Context) (net.Conn, error)) *Device {
	d := newDevice(serial)
	d.link = &directLink{dial: dial, device: d, dialing: make(chan struct{}, 1), listeners: map[int]forwarder{}}
	return d
}

// ServeInProcess ends the tunnels to one port of the host in this process: serve gets each of their
// connections, and may keep it after it returns. Only a device of [Direct] or [DirectVia] heeds it.
func (d *Device) ServeInProcess(hostPort int, serve func(net.Conn)) {
	if l, ok := d.link.(*directLink); ok {
		l.inProcess.Store(hostPort, serve)
	}
}

type directLink struct {
	dial      func(context.Context) (net.Conn, error)
	device    *Device
	dialing   chan struct{} // a lock that a context can give up on
	running   sync.WaitGroup
	inProcess sync.Map // a func(net.Conn) for each port of the host that is not dialled

	mu        sync.Mutex
	current   connection
	listeners map[int]forwarder
}

type connection struct {
	*transport.Conn
	epoch    uint64
	features []string
}

func (l *directLink) live() (connection, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current, l.current.Conn != nil && !l.current.Ended()
}

func (l *directLink) connect(ctx context.Context) (connection, error) {
	select {
	case l.dialing <- struct{}{}:
		defer func() { <-l.dialing }()
	case <-ctx.Done():
		return connection{}, ctx.Err()
	}
	if c, ok := l.live(); ok {
		return c, nil
	}
	conn, theirs, err := l.handshake(ctx)
	if err != nil {
		return connection{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.device.closed.Err() != nil {
		conn.Close()
		return connection{}, ErrClosed
	}
	l.current = connection{conn, l.current.epoch + 1, theirs.Features}
	l.running.Go(func() { _ = conn.Serve(l.serveReverse) }) // each stream reports the end for itself
	return l.current, nil
}

func (l *directLink) handshake(ctx context.Context) (*transport.Conn, transport.Hello, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	socket, err := l.dial(ctx)
	if err != nil {
		return nil, transport.Hello{}, because(ErrOffline, err)
	}
	ours := transport.Hello{
		Version: transport.Version, MaxPayload: transport.MaxPayload, Role: "host",
		Features: []string{"shell_v2", "cmd", "stat_v2", "ls_v2", transport.FeatureDelayedAck},
	}
	stop := context.AfterFunc(ctx, func() { socket.Close() })
	theirs, err := exchangeHellos(socket, ours)
	if !stop() {
		err = fmt.Errorf("%w: it accepts connections but does not answer as adbd", ErrOffline)
	}
	if err != nil {
		socket.Close()
		return nil, theirs, err
	}
	return transport.NewConn(socket, ours, theirs), theirs, nil
}

func exchangeHellos(socket net.Conn, ours transport.Hello) (transport.Hello, error) {
	if _, err := socket.Write(ours.Message().Append(nil, true)); err != nil {
		return transport.Hello{}, because(ErrOffline, err)
	}
	m, err := transport.ReadMessage(socket, transport.OldMaxPayload, false)
	switch {
	case errors.Is(err, ErrProtocol):
		return transport.Hello{}, err
	case err != nil:
		return transport.Hello{}, fmt.Errorf("%w: it hung up during the handshake", ErrOffline)
	case m.Command == transport.AUTH || m.Command == transport.STLS:
		return transport.Hello{}, fmt.Errorf("%w: it asks for a key; reach it through an adb server", ErrUnauthorized)
	}
	theirs, err := transport.ParseHello(m)
	if err == nil && theirs.Role == "host" {
		err = fmt.Errorf("%w: it answers as a host, not a device", ErrProtocol)
	}
	return theirs, err
}

func (l *directLink) open(ctx context.Context, service string) (net.Conn, uint64, bool, error) {
	c, err := l.connect(ctx)
	if err != nil {
		return nil, 0, false, err
	}
	s, err := c.Open(ctx, service)
	switch {
	case errors.Is(err, ErrRefused):
		return nil, 0, false, err
	case err != nil:
		return nil, 0, true, because(ErrOffline, err)
	}
	return s, c.epoch, true, nil
}

func (l *directLink) features(ctx context.Context) ([]string, error) {
	c, err := l.connect(ctx)
	return slices.Clone(c.features), err
}

// serveReverse lets the device reach the host's ports that were given to Reverse, and nothing else.
func (l *directLink) serveReverse(service string, s *transport.Stream) {
	port, ok := l.device.tunnels.hostPort(service)
	if !ok {
		return
	}
	if serve, ok := l.inProcess.Load(port); ok {
		s.Accept()
		serve.(func(net.Conn))(s)
		<-s.Context().Done()
		return
	}
	target, err := new(net.Dialer).DialContext(s.Context(), "tcp", loopback(port))
	if err != nil {
		return
	}
	s.Accept()
	s.Join(l.device.closed, target)
}

func (l *directLink) close() {
	l.mu.Lock()
	if l.current.Conn != nil {
		l.current.Close()
	}
	for _, f := range l.listeners {
		f.Close()
	}
	clear(l.listeners)
	l.mu.Unlock()
	l.running.Wait()
}
