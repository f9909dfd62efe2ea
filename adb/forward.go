package adb

import (
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
)

// Mapping is a tunnel: connections to From come out at To. Both are in adb's form, such as "tcp:8080".
type Mapping struct{ From, To string }

// Forward makes a loopback port of the host lead to a port of the device, and returns the host's
// port. If hostPort is 0 a free one is chosen. A port that is already forwarded is refused.
// Go code needs no forward: see [Device.Dial].
func (d *Device) Forward(ctx context.Context, hostPort, devicePort int) (int, error) {
	port, err := d.link.forward(ctx, hostPort, devicePort)
	return port, d.failOnHost(ctx, "forward", err)
}

// RemoveForward undoes [Device.Forward]. Connections that are open stay open.
func (d *Device) RemoveForward(ctx context.Context, hostPort int) error {
	return d.failOnHost(ctx, "forward", d.link.removeForward(ctx, hostPort))
}

// Forwards lists the host's ports that lead to this device.
func (d *Device) Forwards(ctx context.Context) ([]Mapping, error) {
	list, err := d.link.forwards(ctx)
	return list, d.fail(ctx, "forward", false, err)
}

// failOnHost is for requests that change the host's side: only a clear answer shows that one did not.
func (d *Device) failOnHost(ctx context.Context, op string, err error) error {
	return d.fail(ctx, op, !isAnswer(err), err)
}

// parseMappings reads lines of "OWNER FROM TO", and keeps those of one owner, or of all if it is empty.
func parseMappings(text, owner string) ([]Mapping, error) {
	var list []Mapping
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		n := len(fields)
		if n < 3 {
			return nil, fmt.Errorf("%w: a tunnel listed as %q", ErrProtocol, excerpt([]byte(line)))
		}
		if owner == "" || strings.TrimSpace(owner) == strings.Join(fields[:n-2], " ") {
			list = append(list, Mapping{From: fields[n-2], To: fields[n-1]})
		}
	}
	return list, nil
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// forwarder is a forward that this process serves, for want of an adb server.
type forwarder struct {
	net.Listener
	to string
}

func (l *directLink) forward(ctx context.Context, hostPort, devicePort int) (int, error) {
	if _, err := l.connect(ctx); err != nil {
		return 0, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.device.closed.Err() != nil {
		return 0, ErrClosed
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", loopback(hostPort))
	if err != nil {
		return 0, because(ErrRefused, err)
	}
	hostPort = listener.Addr().(*net.TCPAddr).Port
	f := forwarder{listener, tcpSpec(devicePort)}
	l.listeners[hostPort] = f
	l.running.Go(func() {
		for {
			client, err := f.Accept()
			if err != nil {
				return
			}
			l.running.Go(func() { l.serveForward(client, f.to) })
		}
	})
	return hostPort, nil
}

func (l *directLink) serveForward(client net.Conn, service string) {
	defer client.Close()
	c, err := l.connect(l.device.closed)
	if err != nil {
		return
	}
	if s, err := c.Open(l.device.closed, service); err == nil {
		s.Join(l.device.closed, client)
	}
}

func (l *directLink) removeForward(_ context.Context, hostPort int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	f, ok := l.listeners[hostPort]
	if !ok {
		return fmt.Errorf("%w: listener '%s' not found", ErrRefused, tcpSpec(hostPort))
	}
	delete(l.listeners, hostPort)
	return f.Close()
}

func (l *directLink) forwards(context.Context) ([]Mapping, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var list []Mapping
	for _, port := range slices.Sorted(maps.Keys(l.listeners)) {
		list = append(list, Mapping{From: tcpSpec(port), To: l.listeners[port].to})
	}
	return list, nil
}
