package doctor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/uitree"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/device/driver"
)

const (
	minAPILevel   = 26
	tunnelTimeout = 5 * time.Second
	fixReboot     = "restart the device"
)

func (e *checker) checkServer(ctx context.Context, _ *adb.Device) Finding {
	version, err := e.Client.Version(ctx)
	if err != nil {
		return failure(err, "run 'adb start-server', or name another server in ADB_SERVER_SOCKET")
	}
	return found("version %d at %s", version, e.Client.Addr())
}

func (e *checker) checkDevice(ctx context.Context, _ *adb.Device) Finding {
	device, err := e.Client.Pick(ctx, e.Serial)
	switch {
	case errors.Is(err, adb.ErrSeveralDevices):
		return failure(err, "choose one with -s SERIAL or ANDROID_SERIAL")
	case err != nil:
		return failure(err, "start an emulator, plug in a phone with USB debugging on, or run 'cartproof sim' and 'adb connect' to it")
	}
	e.Device = device
	return found("%s", device.Serial())
}

func checkAuthorization(ctx context.Context, device *adb.Device) Finding {
	if _, err := device.Run(ctx, "true"); err != nil {
		return failure(err, "see the device's state with 'cartproof devices'; it must run Android 8.0 or later")
	}
	return found("the device runs this computer's commands")
}

func checkBoot(ctx context.Context, device *adb.Device) Finding {
	booted, err := driver.Booted(ctx, device)
	if err == nil && !booted {
		err = errors.New("the device is still starting")
	}
	if err != nil {
		return failure(err, "wait for the home screen, and try again")
	}
	return found("completed")
}

func checkAPILevel(ctx context.Context, device *adb.Device) Finding {
	level, err := driver.APILevel(ctx, device)
	if err == nil && level < minAPILevel {
		err = fmt.Errorf("level %d is too old", level)
	}
	if err != nil {
		return failure(err, fmt.Sprintf("use a system image of API level %d (Android 8.0) or later", minAPILevel))
	}
	return found("level %d", level)
}

func (e *checker) checkTree(ctx context.Context, device *adb.Device) Finding {
	reading, err := driver.ReadOnce(ctx, device, e.Driver, e.ServerJar, e.UIAutomator2Jar)
	switch {
	case err != nil && e.UIAutomator2Jar != "" && !errors.Is(err, uitree.ErrNoTree):
		return failure(err, "name the file assets/u2.jar of the Python package uiautomator2")
	case err != nil:
		return failure(err, "wake and unlock the device, and close Appium or any running UI test; for a screen that never rests, use --driver builtin")
	}
	tree := reading.Tree
	finding := found("%d nodes and %d elements by the %s driver", len(tree.Nodes()), len(tree.Elements()), reading.Driver)
	if front, err := driver.Foreground(ctx, device); err == nil {
		finding.Detail += "; " + front + " is in front"
	}
	if tree.ErrorDialog() != nil {
		finding.Status, finding.Fix = Warn, "a crash or ANR dialog covers the screen; tap it away, as a run would"
	}
	return finding
}

// checkTunnel sends a word from this machine to the device's end of a reverse
// tunnel. It takes a port of its own, so that it disturbs no run.
func checkTunnel(ctx context.Context, device *adb.Device) Finding {
	ctx, cancel := context.WithTimeout(ctx, tunnelTimeout)
	defer cancel()
	switch err := device.CheckReverse(ctx); {
	case errors.Is(err, adb.ErrTunnelAstray):
		return failure(err, "tunnels end where the adb server runs, so run cartproof there")
	case err != nil:
		return failure(err, "run 'adb reconnect', and try again")
	}
	return found("the device reaches this machine through adb reverse")
}
