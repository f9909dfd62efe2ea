package adb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cartproof/cartproof/adb/transport"
)

// maxService is the longest service name that every device takes. A longer one can abort an adb server.
const maxService = transport.OldMaxPayload - 1

// link is a way to reach one device: through an adb server, or directly.
type link interface {
	// open starts a service. The epoch changes when the link finds that the device has reconnected.
	// On failure, sent says whether the device may have started the service.
	open(ctx context.Context, service string) (conn net.Conn, epoch uint64, sent bool, err error)
	features(ctx context.Context) ([]string, error)
	forward(ctx context.Context, hostPort, devicePort int) (int, error)
	removeForward(ctx context.Context, hostPort int) error
	forwards(ctx context.Context) ([]Mapping, error)
	close()
}

// Device is one phone or emulator. Making one does no I/O, and it outlives reconnections.
// It is safe for concurrent use.
type Device struct {
	serial  string
	link    link
	closed  context.Context
	close   context.CancelFunc
	tunnels tunnels

	epoch                           atomic.Uint64
	roundTrips, streams, reconnects atomic.Int64
}

func newDevice(serial string) *Device {
	d := &Device{serial: serial, tunnels: tunnels{wanted: map[int]int{}}}
	d.closed, d.close = context.WithCancel(context.Background())
	return d
}

// Stats counts what a [Device] and its shells have done.
type Stats struct {
	RoundTrips int64 // streams opened, scripts sent to a Shell
	Streams    int64 // streams opened; through a server, each is a TCP connection
	Reconnects int64 // times that the device was found on a new connection
}

// Stats returns the counts so far.
func (d *Device) Stats() Stats {
	return Stats{RoundTrips: d.roundTrips.Load(), Streams: d.streams.Load(), Reconnects: d.reconnects.Load()}
}

// Serial is the name that the device was given: its serial, or for [Direct] its address.
func (d *Device) Serial() string { return d.serial }

// Close ends the device's calls, streams and shells. Tunnels that an adb server holds stay.
func (d *Device) Close() error {
	d.close()
	d.link.close()
	return nil
}

// Features lists what the device's adbd can do, such as "shell_v2".
func (d *Device) Features(ctx context.Context) ([]string, error) {
	features, err := d.link.features(ctx)
	return features, d.fail(ctx, "features", false, err)
}

// Open starts any service of adbd, such as "tcp:8080" or "localabstract:NAME", and returns its raw
// bytes. As with a dialer, ctx bounds the opening only. The caller closes the stream.
func (d *Device) Open(ctx context.Context, service string) (net.Conn, error) {
	s, err := d.open(ctx, "open", service)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Dial connects to a TCP port of the device, with no forward to set up or to lose.
func (d *Device) Dial(ctx context.Context, port int) (net.Conn, error) {
	return d.Open(ctx, tcpSpec(port))
}

func tcpSpec(port int) string { return "tcp:" + strconv.Itoa(port) }

// open starts a service, with the reverse tunnels in place.
func (d *Device) open(ctx context.Context, op, service string) (*stream, error) {
	repair := func() {
		if !strings.HasPrefix(service, "reverse:") && d.ReversesLost() {
			_ = d.RestoreReverses(ctx) // on failure ReversesLost stays true, and the next stream tries again
		}
	}
	repair()
	s, err := d.start(ctx, op, service)
	if err == nil {
		repair() // opening may be what found the new connection
	}
	return s, err
}

func (d *Device) start(ctx context.Context, op, service string) (*stream, error) {
	if len(service) > maxService {
		return nil, d.fail(ctx, op, false, fmt.Errorf("%w: a service name of %d bytes (limit %d)", ErrTooLarge, len(service), maxService))
	}
	if err := errors.Join(ctx.Err(), d.closed.Err()); err != nil {
		return nil, d.fail(ctx, op, false, err)
	}
	opening, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.closed, cancel)()
	conn, epoch, sent, err := d.link.open(opening, service)
	if err != nil {
		return nil, d.fail(ctx, op, sent, err)
	}
	d.streams.Add(1)
	d.roundTrips.Add(1)
	if old := d.epoch.Swap(epoch); old != epoch && old != 0 {
		d.reconnects.Add(1)
		d.tunnels.drop()
	}
	s := &stream{Conn: conn}
	s.release = context.AfterFunc(d.closed, s.abort)
	return s, nil
}

// call opens a service, lets talk use it until ctx ends, and closes it.
func (d *Device) call(ctx context.Context, op, service string, talk func(*stream) error) error {
	s, err := d.open(ctx, op, service)
	if err != nil {
		return err
	}
	defer s.discard()
	defer context.AfterFunc(ctx, s.abort)()
	err = talk(s)
	declined := errors.Is(err, ErrRefused) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
	return d.fail(ctx, op, !declined, err)
}

// fail makes an [*Error] of err, unless it is nil.
func (d *Device) fail(ctx context.Context, op string, sent bool, err error) error {
	if err == nil {
		return nil
	}
	if err = causeOf(ctx, err); d.closed.Err() != nil {
		err = ErrClosed
	}
	if isAbsent(err) {
		d.tunnels.drop()
	}
	return &Error{Op: op, Serial: d.serial, Sent: sent, Err: err}
}

// isAbsent reports whether err says that the device is not there, as it may be a moment later.
func isAbsent(err error) bool {
	return errors.Is(err, ErrOffline) || errors.Is(err, ErrNotFound) ||
		errors.Is(err, ErrUnauthorized) || errors.Is(err, ErrNoServer)
}

// stream is an open service, which ends when its Device is closed.
type stream struct {
	net.Conn
	release func() bool
}

func (s *stream) Close() error {
	s.release()
	return s.Conn.Close()
}

// abort ends every read and write at once, even if the peer has stopped reading.
func (s *stream) abort() {
	if direct, ok := s.Conn.(*transport.Stream); ok {
		direct.Abort()
	} else {
		s.Conn.Close()
	}
}

func (s *stream) discard() {
	s.release()
	s.abort()
}

// quiet reports, without waiting, whether the stream is still open and has nothing to read.
func (s *stream) quiet() bool { return s.Conn.(interface{ Quiet() bool }).Quiet() }

// poll calls try, at growing intervals, until it reports that it is done or ctx ends.
func poll(ctx context.Context, try func() (done bool, err error)) error {
	var last error
	for wait := 5 * time.Millisecond; ; wait = min(2*wait, 250*time.Millisecond) {
		done, err := try()
		if ctx.Err() == nil || (done && err == nil) {
			if done {
				return err
			}
			last = err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			if last == nil {
				return ctx.Err()
			}
			return fmt.Errorf("%w; last: %w", ctx.Err(), last)
		}
	}
}
