package device

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/uitree"
)

const maxRelaunches = 2

// landing is what a screen must show before it counts as the one after an action.
// The screen before the action is idle and agrees with the backend too, so being
// at rest proves nothing.
type landing struct {
	// pending is true from an action until a screen has proved it.
	pending bool
	place   place
	// mayLeave accepts the launcher too, where Back leads from an app's first screen.
	mayLeave bool
	// launched accepts any process. Otherwise the marker must be of process run,
	// and have counted exactly so many inputs.
	launched bool
	run      string
	inputs   int
	// fresh wants a process that has had no input, and is not the last episode's, run.
	fresh bool
	// extras are those of the launch, which has been repeated so many times.
	extras     map[string]string
	relaunches int

	// For an app that counts no inputs, the screen has been still since then.
	still string
	since time.Time
	// before is the screen that the action was made on, until another has been seen.
	before string

	invalid string
	// dismissed is when another app's dialog was last tapped away.
	dismissed time.Time
}

// Look returns the screen once the last action has landed and it is at rest.
func (b *Bridge) Look(ctx context.Context) (settle.Screen, error) {
	tree, err := b.driver.Tree(ctx)
	if err != nil {
		return settle.Screen{}, failedRead(fault.ScreenUnreadable, err)
	}
	if b.losesRequests() && b.device.Stats().Reconnects != b.reconnectsAtLaunch {
		return settle.Screen{}, fault.New(fault.DeviceLost, "the connection broke, and the app has no outbox to send a lost request again")
	}
	seen := b.recognise(tree)
	b.lastRun = cmp.Or(seen.marker.run, b.lastRun)
	switch seen.place {
	case inApp:
		err = b.restsInApp(seen)
	case onLauncher:
		err = b.restsOnLauncher(ctx)
	case underDialog:
		err = b.dismiss(ctx, seen)
	default:
		err = b.evict(ctx, seen)
	}
	if err != nil {
		return settle.Screen{}, err
	}
	screen := settle.Screen{Tree: tree, View: seen.view, Revision: seen.marker.revision, InvalidAction: b.awaited.invalid}
	b.vouch(seen)
	// Until the next action, every look must show the same place and no more input.
	b.shown = seen
	b.awaited = landing{
		place: seen.place, run: seen.marker.run, inputs: seen.marker.inputs,
		still: b.awaited.still, since: b.awaited.since,
	}
	return screen, nil
}

// vouch notes a screen at rest that shows the device to be the one that began the
// episode, and not one that was restarted or restored while it was out of reach.
func (b *Bridge) vouch(seen sight) {
	if b.awaited.fresh {
		b.firstRun = seen.marker.run
	}
	if b.awaited.fresh || (seen.marker.run != "" && seen.marker.run == b.firstRun) {
		b.vouched = b.device.Stats().Reconnects
	}
}

func (b *Bridge) restsInApp(seen sight) error {
	want, marker := &b.awaited, seen.marker
	switch {
	case want.place != inApp:
		return settle.Lag("the app is still in front")
	case seen.busy != "":
		want.still, want.before = "", ""
		return settle.Lag("the app still shows %s", seen.busy)
	case b.profile.Marker == nil:
		return b.standsStill(seen)
	case !marker.found:
		return settle.Lag("the app's screen has no marker")
	case want.fresh && marker.run != "" && marker.run == want.run:
		return settle.Lag("the screen is still that of the last episode")
	case !want.launched && marker.run != want.run:
		return fault.New(fault.AppStopped, "the app's process was replaced, so its last input may have been lost")
	case (want.fresh || !want.launched) && marker.counts && marker.inputs > want.inputs:
		return fault.New(fault.InputUncertain, "the app has had %d inputs, but only %d were sent", marker.inputs, want.inputs)
	case !want.launched && marker.counts && marker.inputs < want.inputs:
		return settle.Lag("the app has had only %d of the %d inputs that were sent", marker.inputs, want.inputs)
	case !marker.idle:
		want.still, want.before = "", ""
		return settle.Lag("the app says that it is busy")
	case !marker.counts:
		return b.standsStill(seen)
	default:
		return nil
	}
}

// standsStill is the weaker proof for an app that counts no inputs. A screen that
// has not changed at all returns no sign that the action has landed, and an agent
// that was shown it would act twice. So that one gets the whole grace.
func (b *Bridge) standsStill(seen sight) error {
	want, rules := &b.awaited, b.profile.Settle
	if look := seen.look(); look != want.still {
		want.still, want.since = look, time.Now()
	}
	needed := rules.Grace
	if want.still != want.before {
		want.before, needed = "", rules.Quiet
	}
	if time.Since(want.since) < needed {
		return settle.Watch(rules.Quiet/2, "the screen keeps changing")
	}
	return nil
}

// restsOnLauncher tells an agent that went home from an app that died.
func (b *Bridge) restsOnLauncher(ctx context.Context) error {
	if b.awaited.place == onLauncher {
		return nil
	}
	err := b.mustBeRunning(ctx)
	switch stopped := fault.Is(err, fault.AppStopped); {
	case stopped && b.awaited.launched && b.awaited.relaunches < maxRelaunches:
		// Unlike input, a launch does no harm when it is repeated.
		b.awaited.relaunches++
		if err := b.start(ctx, b.awaited.extras); err != nil {
			return failedRead(fault.AppStopped, err)
		}
	case err != nil:
		return err
	case b.awaited.mayLeave && b.awaited.invalid == "":
		return nil
	}
	return settle.Lag("the launcher is in front, not the app")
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

// evict closes another app. That is the agent's mistake only if its own input
// could have opened it: not after a launch, and not if our app had died.
func (b *Bridge) evict(ctx context.Context, seen sight) error {
	if b.awaited.place == onLauncher {
		return settle.Lag("%s is in front, not the launcher", seen.pkg)
	}
	if !b.awaited.launched {
		if err := b.mustBeRunning(ctx); err != nil {
			return err
		}
		if b.awaited.pending {
			b.awaited.invalid = fmt.Sprintf("that opened another app, which was closed; %v", OtherApp(b.profile.App))
		}
	}
	if err := b.closeOther(ctx, seen.pkg); err != nil {
		return failedRead(fault.NotSettled, err)
	}
	return settle.Lag("%s is in front, not the app", seen.pkg)
}

// dismiss taps away a crash or ANR dialog, unless it is the app's own.
func (b *Bridge) dismiss(ctx context.Context, seen sight) error {
	// A second tap could come after the dialog has gone, and land on the app.
	if time.Since(b.awaited.dismissed) > b.profile.Settle.Deadline/4 {
		crashes, err := b.Crashes(ctx)
		if err != nil {
			return err
		}
		if len(crashes) > 0 {
			return fault.New(fault.AppCrashed, "%s", crashes[0])
		}
		b.awaited.dismissed = time.Now()
		if err := b.tap(ctx, seen.dialogButton); err != nil {
			return failedRead(fault.NotSettled, err)
		}
	}
	return settle.Lag("another app's error dialog covers the screen")
}

func (b *Bridge) tap(ctx context.Context, target uitree.Rect) error {
	x, y := target.Center()
	_, err := b.driver.Tap(ctx, x, y)
	return err
}
