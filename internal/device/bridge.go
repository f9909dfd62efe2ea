// Package device drives any Android app over ADB, as its profile describes it. It
// knows nothing of our store, and cannot tell a simulated phone from a real one.
package device

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/device/logcat"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// executorVersion changes whenever the same action could become other input.
const executorVersion = "android-2"

const (
	// firstUncutAPI is the first level whose stock dump covers the whole screen.
	firstUncutAPI = 34
	// killsLaunchesAPI kills a process that is starting a second after the app's last was stopped.
	killsLaunchesAPI = 34
)

// closeTimeout bounds putting the device back as it was.
const closeTimeout = 10 * time.Second

// Options are what a bridge needs beside its device.
type Options struct {
	// Name stands for the device in trajectories; the default is its serial.
	Name string
	// BuiltinAPK is installed for a profile whose apk is "builtin".
	BuiltinAPK []byte
	// OldestVersions has, by package, the lowest versionCode that may be played.
	OldestVersions map[string]int
	// Driver is driver.Auto, the default, or a driver's name. ServerJar is the device
	// server, without which Auto is the stock driver.
	Driver    string
	ServerJar []byte
	// UIAutomator2Jar, if set, is the resident server to use in place of those drivers.
	UIAutomator2Jar string
	// Notify is told why Auto has fallen back to the stock driver. By default, slog is.
	Notify func(notice string)
	// KillDelay is how long after a stop API 34 may kill the app's next process. The
	// default is Android's second.
	KillDelay time.Duration
	// Querier, if set, runs the queries of the database, as it may for other bridges.
	Querier *devicedb.Querier
	// WrapShell, if set, stands between the bridge and each of its shells on the device.
	WrapShell func(adb.Runner) adb.Runner
	// WrapServer does the same for the device server.
	WrapServer func(driver.Exchange) driver.Exchange
}

// Bridge is one phone as a rollout.Frontend. It is not safe for concurrent use, except
// that Crashes may run beside Records.
type Bridge struct {
	options Options
	device  *adb.Device
	shells  shells
	// run is the shell for all but the database, which has its own.
	run adb.Session
	// choice is Options.Driver, until a self-test settles it. fallback is why that failed.
	choice   string
	fallback error
	server   serverState
	// lostInput is true from an input that no window got until one has got another.
	lostInput bool
	// relay is started for the first app that needs it.
	relay *requestRelay

	// Set by prepare, and good until the device reconnects or a reset fails.
	prepared        *profile.Profile
	driver          driver.Driver
	size            action.Size
	api             int
	launcher        string
	appVersion      string
	restoreSettings func(context.Context) error
	reconnects      int64
	tunnel          tunnel

	// frames were read when the screen had the outline framed.
	frames driver.Frames
	framed outline

	// Set for each episode.
	profile  *profile.Profile
	database *database
	crashes  *logcat.Watcher
	// stopped is when the app was last stopped.
	stopped time.Time
	// reconnectsAtLaunch tells whether the connection has broken since.
	reconnectsAtLaunch int64
	// shown is the last idle screen, and expected what the next must show.
	shown    screenState
	expected expectation
	// lastRun is the process that a tree last showed, idle or not, and firstRun the
	// one that began the episode.
	lastRun, firstRun string
	// firstPID is the process that showed the episode's first screen.
	firstPID string
	// requests is nil unless the app's go through the relay.
	requests *requests
	// harmlessReconnects is the count of reconnections when firstRun was last on screen.
	harmlessReconnects int64
}

// New makes a bridge, and touches the device only at the first reset.
func New(device *adb.Device, options Options) *Bridge {
	options.Name = cmp.Or(options.Name, device.Serial())
	options.KillDelay = cmp.Or(options.KillDelay, time.Second)
	if options.Notify == nil {
		options.Notify = func(notice string) { slog.Warn(notice) }
	}
	b := &Bridge{options: options, device: device, shells: shells{device, options.WrapShell}}
	if b.choice = cmp.Or(options.Driver, driver.Auto); b.choice == driver.Auto && (options.ServerJar == nil || options.UIAutomator2Jar != "") {
		b.choice = driver.StockName
	}
	b.run = b.shells.wrapped(device.Shell())
	return b
}

// Name identifies the device.
func (b *Bridge) Name() string { return b.options.Name }

// HasDatabase is true: a phone's app can have one.
func (b *Bridge) HasDatabase() bool { return true }

// Crashes describes the app's crashes since the episode began.
func (b *Bridge) Crashes(ctx context.Context) ([]string, error) {
	if b.server.noCrash {
		b.server.noCrash = false
		return []string{}, nil
	}
	found, err := b.crashes.Crashes(ctx)
	if err != nil {
		return nil, failedRead(fault.DeviceLost, fmt.Errorf("reading the crash log: %w", err))
	}
	if server, ok := b.driver.(*driver.Builtin); ok && len(found) == 0 {
		server.LogWasRead()
	}
	described := make([]string, len(found))
	for i, crash := range found {
		described[i] = crash.String()
	}
	return described, nil
}

// Screenshot returns the screen as a PNG file, or as ExpectScreenshots has asked.
func (b *Bridge) Screenshot(ctx context.Context) (picture []byte, err error) {
	server, ok := b.driver.(*driver.Builtin)
	if ok {
		picture, err = server.Screenshot(ctx, b.server.picture)
	}
	// The self-test takes no screenshot, so a device may yet turn out to give the server none.
	if !ok || errors.Is(err, driver.ErrNoScreenshot) {
		picture, err = adb.Screenshot(ctx, b.run)
	}
	if err != nil {
		return nil, failedRead(fault.ScreenUnreadable, err)
	}
	return picture, nil
}

// Repair sets up the tunnel again. It can be lost with no sign on our side. For an app
// that would not send its request again, that would only hide the loss.
func (b *Bridge) Repair(ctx context.Context) {
	if !b.losesRequests() {
		_ = b.tunnel.open(ctx, b.device) // If it fails, so will the step.
	}
}

// Close puts back what the bridge changed on the device, apart from the app. It
// leaves the adb.Device open.
func (b *Bridge) Close(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	var err error
	if b.restoreSettings != nil {
		if err = b.restoreSettings(ctx); err != nil {
			err = fmt.Errorf("cannot put back the settings of %s: %w", b.Name(), err)
		}
	}
	_ = b.closeTunnel(ctx) // It ends with the connection in any case.
	b.relay.close()
	b.closeDriver()
	b.database.close()
	return errors.Join(err, b.run.Close())
}

func (b *Bridge) closeDriver() {
	if b.driver != nil {
		_ = b.driver.Close() // A server that cannot be stopped went away with its device.
		b.driver = nil
	}
}

// failedRead lets a read be tried again. If it keeps failing, the fault has the
// given code, unless it is the device itself that is out of reach.
func failedRead(code fault.Code, err error) error {
	if unreachable(err) {
		code = fault.DeviceLost
	}
	return settle.FailedRead(code, err)
}

func unreachable(err error) bool {
	_, ok := errors.AsType[*adb.Error](err)
	return ok
}
