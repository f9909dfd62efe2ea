package adb

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// tunnels remembers the reverse tunnels that were asked for, because adbd forgets them whenever its
// connection ends.
type tunnels struct {
	mu     sync.Mutex
	wanted map[int]int // the host's port by the device's
	// canary is an idle stream, opened before the tunnels were. It ends with the connection as they
	// do, which is the only sign of it: a server that reconnects may keep the same transport id.
	canary *stream
}

// watch replaces the canary.
func (t *tunnels) watch(canary *stream) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.canary != nil {
		t.canary.discard()
	}
	t.canary = canary
}

// drop takes the tunnels for lost, without waiting for the canary to show it.
func (t *tunnels) drop() { t.watch(nil) }

// set records a tunnel, or forgets it if hostPort is 0, and returns the host's port that it had.
func (t *tunnels) set(devicePort, hostPort int) (previous int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	previous = t.wanted[devicePort]
	if t.wanted[devicePort] = hostPort; hostPort == 0 {
		delete(t.wanted, devicePort)
	}
	return previous
}

func (t *tunnels) hostPort(service string) (int, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, port := range t.wanted {
		if tcpSpec(port) == service {
			return port, true
		}
	}
	return 0, false
}

// Reverse makes a loopback port of the device lead to one of the host (through a server, of the
// server's host). It replaces any tunnel that the device's port had. The device's network cannot reach it.
//
// adbd drops its tunnels when its connection ends. The Device remembers them, and sets them up again
// with the first stream that it opens after that.
func (d *Device) Reverse(ctx context.Context, devicePort, hostPort int) error {
	if min(devicePort, hostPort) < 1 || max(devicePort, hostPort) > 65535 {
		return d.fail(ctx, "reverse", false, fmt.Errorf("%w: ports run from 1 to 65535, not %d and %d", ErrRefused, devicePort, hostPort))
	}
	previous := d.tunnels.set(devicePort, hostPort) // first, since the device may use it at once
	err := d.RestoreReverses(ctx)
	if err != nil {
		d.tunnels.set(devicePort, previous)
	}
	return err
}

func (d *Device) editReverses(ctx context.Context, request string) error {
	return d.call(ctx, "reverse", "reverse:"+request, func(s *stream) error { return readStatus(s) })
}

// RemoveReverse undoes [Device.Reverse]. If the device has no such tunnel, the error is [ErrRefused].
func (d *Device) RemoveReverse(ctx context.Context, devicePort int) error {
	d.tunnels.set(devicePort, 0)
	return d.unbind(ctx, devicePort)
}

// localhostSpec starts the name of a port on loopback alone. For a plain "tcp:PORT", adbd listens on
// every interface. Once it listens, an older adbd knows the port by this name and a newer by the plain one.
const localhostSpec = "tcp:localhost:"

func (d *Device) unbind(ctx context.Context, devicePort int) error {
	err := d.editReverses(ctx, "killforward:"+tcpSpec(devicePort))
	if isDeclined(err) {
		err = d.editReverses(ctx, "killforward:"+localhostSpec+strconv.Itoa(devicePort))
	}
	return err
}

// bind sets up one tunnel. If the connection is intact, it leaves a tunnel that is right as it is, since
// the device may be dialling it.
func (d *Device) bind(ctx context.Context, devicePort, hostPort int, intact bool) error {
	request := "forward:" + localhostSpec + strconv.Itoa(devicePort) + ";" + tcpSpec(hostPort)
	refusal := d.editReverses(ctx, request)
	if !isDeclined(refusal) {
		return refusal
	}
	// A tunnel under the plain name may hold the port.
	list, err := d.Reverses(ctx)
	if err != nil || (intact && slices.Contains(list, Mapping{tcpSpec(devicePort), tcpSpec(hostPort)})) {
		return err
	}
	if err := d.unbind(ctx, devicePort); err != nil && !isDeclined(err) {
		return err
	}
	return d.editReverses(ctx, request)
}

// isDeclined reports whether adbd read a request and said no.
func isDeclined(err error) bool {
	return errors.Is(err, ErrRefused) && !errors.Is(err, errServiceClosed)
}

// Reverses asks the device for its reverse tunnels, whoever made them.
func (d *Device) Reverses(ctx context.Context) (list []Mapping, err error) {
	err = d.call(ctx, "reverse", "reverse:list-forward", func(s *stream) error {
		text, err := readString(s)
		if err == nil {
			list, err = parseMappings(strings.ReplaceAll(text, " "+localhostSpec, " tcp:"), "")
		}
		return err
	})
	return list, err
}

// ReversesLost reports whether the device's connection has ended since its reverse tunnels were last
// set up. It costs no round trip, so it cannot know of a tunnel that someone else removed.
func (d *Device) ReversesLost() bool {
	t := &d.tunnels
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.wanted) > 0 && (t.canary == nil || !t.canary.quiet())
}

// RestoreReverses sets up again every tunnel made with [Device.Reverse], lost or not.
func (d *Device) RestoreReverses(ctx context.Context) error {
	t := &d.tunnels
	t.mu.Lock()
	wanted := maps.Clone(t.wanted)
	t.mu.Unlock()
	if len(wanted) == 0 {
		return nil
	}
	intact := !d.ReversesLost()
	canary, err := d.start(ctx, "reverse", "sync:")
	if err != nil {
		return harmless(err)
	}
	for devicePort, hostPort := range wanted {
		if err := d.bind(ctx, devicePort, hostPort, intact); err != nil {
			canary.discard()
			return err
		}
	}
	t.watch(canary)
	return nil
}
