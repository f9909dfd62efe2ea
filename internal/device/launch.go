package device

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

const maxRelaunches = 2

// awaitBoot returns once Android has started and has a launcher. adb calls a device ready long before.
func (b *Bridge) awaitBoot(ctx context.Context) error {
	var final error
	// The rest of the reset's time is for installing.
	err := settle.Poll(ctx, resetTimeout*2/3, func(ctx context.Context, _ int) error {
		var booted bool
		if booted, final = driver.Booted(ctx, b.run); booted {
			b.launcher, final = driver.HomePackage(ctx, b.run)
		} else if final == nil {
			final = driver.ErrStarting
		}
		if errors.Is(final, driver.ErrStarting) {
			return settle.Lag("%v", final)
		}
		return nil
	})
	return cmp.Or(final, err)
}

// clear leaves the app stopped, and as an episode begins with it.
func (b *Bridge) clear(ctx context.Context) error {
	app := b.profile.App
	if err := b.stop(ctx, app.Reset); err != nil {
		return err
	}
	for _, permission := range app.Permissions { // Clearing an app takes them away.
		if err := driver.Grant(ctx, b.run, b.api, app.Package, permission); err != nil {
			return err
		}
	}
	return nil
}

// stop ends the app's process, and with ResetClear wipes its data too.
func (b *Bridge) stop(ctx context.Context, how profile.Reset) error {
	stop := driver.ClearApp
	if how == profile.ResetRestart {
		stop = driver.ForceStop
	}
	defer func() { b.stopped = time.Now() }()
	return stop(ctx, b.run, b.profile.App.Package)
}

// start does not wait long for Android to report that the app is up, which it may
// never do. The next look tells what happened.
func (b *Bridge) start(ctx context.Context, extras map[string]string) error {
	if b.api == killsLaunchesAPI {
		// Nothing shows that Android's timer has run out, so this one wait goes by the clock.
		select {
		case <-time.After(time.Until(b.stopped.Add(b.options.KillDelay * 3 / 2))):
		case <-ctx.Done():
		}
	}
	bounded, cancel := context.WithTimeout(ctx, b.profile.Settle.Deadline/3)
	defer cancel()
	err := driver.StartApp(bounded, b.run, b.profile.App.Package, b.profile.App.Activity, extras)
	if bounded.Err() != nil && ctx.Err() == nil {
		return nil
	}
	return err
}

// mustRunOrRelaunch returns nil only if the app is running. If a launch has left it
// no process, it is started again: unlike input, a launch does no harm when repeated.
func (b *Bridge) mustRunOrRelaunch(ctx context.Context) error {
	err := b.mustBeRunning(ctx)
	if !fault.Is(err, fault.AppStopped) || !b.expected.launched || b.expected.relaunches == maxRelaunches {
		return err
	}
	b.expected.relaunches++
	// The stop removes any activity that was left in front with no window.
	if err = b.stop(ctx, profile.ResetRestart); err == nil {
		err = b.start(ctx, b.expected.extras)
	}
	if err != nil {
		return failedRead(fault.AppStopped, err)
	}
	return settle.Lag("the launcher is in front, or nothing is: the app's launch was lost")
}

func (b *Bridge) mustBeRunning(ctx context.Context) error {
	running, err := driver.Running(ctx, b.run, b.profile.App.Package)
	if err != nil {
		return failedRead(fault.DeviceLost, err)
	}
	if !running {
		return fault.New(fault.AppStopped, "the app's process has ended")
	}
	return nil
}
