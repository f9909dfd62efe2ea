package device

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/device/logcat"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// resetTimeout leaves room to install an app on a slow emulator.
const resetTimeout = 3 * time.Minute

// Reset clears the app and starts it in a session. Nothing in it is an agent's
// action, so all of it may be tried again when the connection breaks.
func (b *Bridge) Reset(ctx context.Context, p *profile.Profile, session api.Session) (map[string]string, error) {
	route, err := newTunnel(p.App.ReversePort, session.Storefront)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, resetTimeout)
	defer cancel()
	if b.expected.pending || b.device.Stats().Reconnects != b.reconnects {
		// The last episode broke off, or the device may have restarted.
		b.prepared = nil
	}
	// Preparing may take longer than the settle deadline, which bounds only the launch.
	if err := b.retry(ctx, p, func() error { return b.prepare(ctx, p) }); err != nil {
		return nil, err
	}
	err = b.retry(ctx, p, func() error {
		if err := b.prepare(ctx, p); err != nil { // It does nothing unless a launch has failed.
			return err
		}
		bounded, cancel := context.WithTimeout(ctx, p.Settle.Deadline)
		defer cancel()
		return b.launch(bounded, p, session, route)
	})
	if err != nil {
		return nil, err
	}
	return map[string]string{"app": b.appVersion, "executor": executorVersion + "/" + b.driver.Name()}, nil
}

// retry repeats a part of a reset while the device is out of reach. The settle deadline
// ends the repeats, but neither cuts an attempt short nor hides why it failed.
func (b *Bridge) retry(ctx context.Context, p *profile.Profile, attempt func() error) error {
	var final error
	err := settle.Poll(ctx, p.Settle.Deadline, func(context.Context, int) error {
		err := attempt()
		if err == nil {
			return nil
		}
		b.prepared = nil
		// The last device server may not have let go of its UiAutomation connection yet.
		serverDown := errors.Is(err, driver.ErrAutomationTaken) || errors.Is(err, driver.ErrServerEnded)
		if unreachable(err) || serverDown || errors.Is(err, logcat.ErrUnreadable) {
			return failedRead(fault.ResetFailed, err)
		}
		final = fault.Of(err, fault.ResetFailed)
		return final
	})
	if final != nil && ctx.Err() == nil {
		return final
	}
	return err
}

// prepare does what need not be done for each episode.
func (b *Bridge) prepare(ctx context.Context, p *profile.Profile) (err error) {
	if b.prepared == p {
		return nil
	}
	if err := b.awaitBoot(ctx); err != nil {
		return err
	}
	if b.size.Width, b.size.Height, err = driver.ScreenSize(ctx, b.run); err != nil {
		return err
	}
	if b.api, err = driver.APILevel(ctx, b.run); err != nil {
		return err
	}
	restore, err := driver.OverrideSettings(ctx, b.run)
	if restore != nil {
		b.restoreSettings = restore
	}
	if err != nil {
		return err
	}
	if err := b.checkTunnels(ctx, p); err != nil {
		return err
	}
	if err := driver.Wake(ctx, b.run); err != nil {
		return err
	}
	if err := b.install(ctx, p.App); err != nil {
		return err
	}
	if err := b.refuseOldApp(ctx, p.App); err != nil {
		return err
	}
	if err := b.startDriver(ctx); err != nil {
		return err
	}
	b.database.close()
	b.database = newDatabase(b.shells, p, b.options.Querier)
	if err := b.closeTunnel(ctx); err != nil {
		return err
	}
	if b.choice == driver.Auto {
		if err := b.selfTest(ctx, p); err != nil {
			return err
		}
	}
	if err := b.requireProof(p); err != nil {
		return err
	}
	b.prepared, b.framed, b.reconnects = p, outline{}, b.device.Stats().Reconnects
	return nil
}

func (b *Bridge) install(ctx context.Context, app profile.App) (err error) {
	apk := b.options.BuiltinAPK
	if app.APK != profile.Builtin && app.APK != "" {
		if apk, err = os.ReadFile(app.APK); err != nil {
			return fmt.Errorf("cannot read the profile's app.apk: %w", err)
		}
	}
	if app.APK != "" {
		if _, err := driver.EnsureInstalled(ctx, b.device, app.Package, apk); err != nil {
			return err
		}
	}
	hash, err := driver.APKHash(ctx, b.run, app.Package)
	if errors.Is(err, driver.ErrNotInstalled) {
		return fmt.Errorf("%w; install it, or name its file as app.apk in the profile", err)
	}
	b.appVersion = fmt.Sprintf("%s@%.12s", app.Package, hash)
	return err
}

func (b *Bridge) startDriver(ctx context.Context) (err error) {
	if b.choice == driver.BuiltinName {
		return b.startServer(ctx)
	}
	if _, stock := b.driver.(*driver.Stock); stock {
		return nil // It knows which failed dumps it has yet to remove.
	}
	b.closeDriver()
	b.driver, err = driver.Open(ctx, b.device, b.run, b.options.UIAutomator2Jar)
	return err
}

func (b *Bridge) launch(ctx context.Context, p *profile.Profile, session api.Session, route tunnel) (err error) {
	if last := b.profile; last != nil && last.App.Package != p.App.Package {
		// Back would otherwise lead into the other profile's app.
		if err := driver.ForceStop(ctx, b.run, last.App.Package); err != nil {
			return err
		}
	}
	b.profile = p
	if err := b.retestInput(ctx); err != nil {
		return err
	}
	if err := b.clear(ctx); err != nil {
		return err
	}
	if server, ok := b.driver.(*driver.Builtin); ok {
		server.Begin(p.App.Package)
	}
	b.server.noCrash = false
	b.database.begin()
	b.reconnectsAtLaunch = b.device.Stats().Reconnects
	b.firstPID = ""
	if err := b.openTunnel(ctx, route, session.Storefront); err != nil {
		return err
	}
	if b.crashes, err = logcat.Watch(ctx, b.run, p.App.Package); err != nil {
		return err
	}
	fill := strings.NewReplacer("{token}", session.Token, "{sid}", session.SID, "{port}", strconv.Itoa(p.App.ReversePort))
	extras := make(map[string]string, len(p.App.Extras))
	for name, value := range p.App.Extras {
		if session.Token == "" && strings.Contains(value, "{token}") {
			return fault.New(fault.BackendFailed, "app.extras.%s hands over the session's token, but the backend gave none", name)
		}
		extras[name] = fill.Replace(value)
	}
	b.expected = expectation{pending: true, place: inApp, launched: true, fresh: true, run: b.lastRun, extras: extras, since: time.Now()}
	return b.start(ctx, extras)
}
