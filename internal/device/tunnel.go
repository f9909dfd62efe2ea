package device

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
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
	return b.tunnel != (tunnel{}) && (b.profile.Database == nil || b.profile.Database.Outbox == "")
}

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
