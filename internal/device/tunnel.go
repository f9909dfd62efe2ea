package device

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

// tunnel leads from a port of the device to the storefront. The zero tunnel is none.
type tunnel struct{ devicePort, hostPort int }

func newTunnel(devicePort int, storefront string) (tunnel, error) {
	if devicePort == 0 {
		return tunnel{}, nil
	}
	if address, err := url.Parse(storefront); err == nil {
		port, _ := strconv.Atoi(address.Port())
		ip := net.ParseIP(address.Hostname())
		if port > 0 && (address.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()) {
			return tunnel{devicePort, port}, nil
		}
	}
	return tunnel{}, fault.New(fault.ProfileMismatch,
		"a reverse tunnel leads only to a port on this host's loopback, but the backend's storefront is %q; leave out app.reverse_port if the app reaches it directly", storefront)
}

// tunnelCheckTimeout is for a loaded host. A tunnel that leads nowhere shows at once.
const tunnelCheckTimeout = 10 * time.Second

// checkTunnels finds out whether the app will reach us. If not, it would only stay busy until the deadline.
func (b *Bridge) checkTunnels(ctx context.Context, p *profile.Profile) error {
	if p.App.ReversePort == 0 || b.device.IsDirect() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, tunnelCheckTimeout)
	defer cancel()
	err := b.device.CheckReverse(ctx)
	if errors.Is(err, adb.ErrTunnelAstray) {
		return fmt.Errorf("%w; tunnels end where the adb server runs, so run cartproof there or in the same network namespace", err)
	}
	return err
}

// losesRequests reports whether a request is gone for good if the tunnel is down
// when the app sends it. The agent would be blamed for that.
func (b *Bridge) losesRequests() bool {
	return b.tunnel != (tunnel{}) && !hasOutbox(b.profile)
}

// openTunnel leads the device's port to the storefront. Plain HTTP of an app without an outbox goes through the relay.
func (b *Bridge) openTunnel(ctx context.Context, route tunnel, storefront string) (err error) {
	b.requests = nil
	unproven := route != (tunnel{}) && !hasOutbox(b.profile)
	if address, _ := url.Parse(storefront); unproven && address.Scheme == "http" { // newTunnel has parsed it.
		if b.relay == nil {
			if b.relay, err = startRequestRelay(ctx); err != nil {
				return err
			}
		}
		b.requests, route.hostPort = &requests{storefront: address.Host}, b.relay.port
		b.relay.episode.Store(b.requests)
	}
	if route == b.tunnel && !unproven {
		return nil
	}
	if err = route.open(ctx, b.device); err == nil {
		b.tunnel = route
	}
	return err
}

// checkRequests finds a request that has failed, or is on its way, in an app without an outbox.
func (b *Bridge) checkRequests(ctx context.Context) error {
	open, err := b.device.Reverses(ctx)
	if err != nil {
		return failedRead(fault.DeviceLost, err)
	}
	port := ":" + strconv.Itoa(b.tunnel.devicePort)
	if !slices.ContainsFunc(open, func(m adb.Mapping) bool { return strings.HasSuffix(m.From, port) }) || b.device.Stats().Reconnects != b.reconnectsAtLaunch {
		return fault.New(fault.DeviceLost, "the tunnel to the storefront was lost, and the app has no outbox to send a lost request again")
	}
	if b.requests == nil {
		return nil
	}
	return b.requests.check()
}

func hasOutbox(p *profile.Profile) bool { return p.Database != nil && p.Database.Outbox != "" }

func (t tunnel) open(ctx context.Context, device *adb.Device) error {
	if t == (tunnel{}) {
		return nil
	}
	return device.Reverse(ctx, t.devicePort, t.hostPort)
}

// closeTunnel first stops the app, which may be dialling: a current adb server aborts,
// and loses all its devices, if a connection comes through a tunnel that it has just forgotten.
func (b *Bridge) closeTunnel(ctx context.Context) error {
	if b.tunnel == (tunnel{}) {
		return nil
	}
	if err := b.stop(ctx, profile.ResetRestart); err != nil {
		return err
	}
	_ = b.device.RemoveReverse(ctx, b.tunnel.devicePort) // It may have ended with its connection.
	b.tunnel = tunnel{}
	return nil
}
