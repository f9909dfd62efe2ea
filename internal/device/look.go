package device

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/uitree"
)

// expectation is what a screen must show to count as the result of the last action.
// Being idle is not enough: the screen before the action was idle too, and agreed
// with the backend.
type expectation struct {
	// pending is true from an action until a screen has shown its effect.
	pending bool
	place   place
	// mayLeave accepts the launcher too, where Back leads from an app's first screen.
	mayLeave bool
	// hidesKeyboard is set for a Back that the keyboard takes, and the app never counts.
	hidesKeyboard bool
	// launched accepts any process. Otherwise the marker must be of process run,
	// and have counted exactly so many inputs.
	launched bool
	run      string
	inputs   int
	// followers are the events after an input's first. If that one brought up another
	// window, they may have gone to it, and diverted is set.
	followers int
	diverted  bool
	// secondTap is where a double tap's is, which the keyboard may have come up under.
	secondTap *action.Point
	// fresh wants a process that has had no input. Then run is the last episode's
	// process, which is refused.
	fresh bool
	// extras are kept to repeat the launch, and relaunches counts the repeats.
	extras     map[string]string
	relaunches int

	// For an app that counts no inputs: the signature of the screen, and since when
	// it has not changed.
	still string
	since time.Time
	// looks counts those that have shown it.
	looks int
	// before is the screen that the action was made on, until another has been seen.
	before string

	// invalid says why the action turned out to be invalid.
	invalid string
	// dismissed is when another app's dialog was last tapped away.
	dismissed time.Time
}

// ofMarker keeps only what the app's marker must show, for a time in which it is hidden.
func (e expectation) ofMarker() expectation {
	return expectation{
		place: inApp, launched: e.launched, fresh: e.fresh, run: e.run, inputs: e.inputs,
		followers: e.followers, diverted: true, extras: e.extras, relaunches: e.relaunches,
	}
}

// Look returns the screen if it shows the effect of the last action and is idle.
// Otherwise its error says whether to look again: see [settle.Poll].
func (b *Bridge) Look(ctx context.Context) (settle.Screen, error) {
	asked := time.Now()
	tree, err := b.driver.Tree(ctx)
	if errors.Is(err, uitree.ErrNoTree) && b.expected.launched {
		// On API 34 a launch that is killed leaves no window at all.
		if err := b.mustRunOrRelaunch(ctx); err != nil {
			return settle.Screen{}, err
		}
	}
	if err != nil {
		return settle.Screen{}, failedRead(fault.ScreenUnreadable, err)
	}
	if b.losesRequests() && b.device.Stats().Reconnects != b.reconnectsAtLaunch {
		return settle.Screen{}, fault.New(fault.DeviceLost, "the connection broke, and the app has no outbox to send a lost request again")
	}
	seen := b.recognise(tree)
	seen.asked = asked
	b.lastRun = cmp.Or(seen.marker.run, b.lastRun)
	if seen.place == elsewhere {
		// Just after a boot, the home app was not yet the launcher.
		if home, _ := driver.HomePackage(ctx, b.run); home == seen.pkg {
			b.launcher, seen.place = home, onLauncher
		}
	}
	if seen.mayBeShown() {
		if err := b.readFrames(ctx, seen.front); err != nil {
			return settle.Screen{}, failedRead(fault.ScreenUnreadable, err)
		}
		seen.view = b.view(tree, seen)
	}
	switch seen.place {
	case inApp:
		err = b.checkInApp(seen)
	case onLauncher:
		err = b.checkOnLauncher(ctx, seen)
	case underRequest:
		err = b.checkRequest(ctx, seen)
	case underDialog:
		err = b.dismissDialog(ctx, seen)
	default:
		err = b.leaveOtherApp(ctx, seen)
	}
	if err == nil {
		err = b.checkNothingLost(ctx)
	}
	if err != nil {
		return settle.Screen{}, err
	}
	screen := settle.Screen{Tree: tree, View: seen.view, Revision: seen.marker.revision, InvalidAction: b.expected.invalid}
	b.clearReconnects(seen)
	b.noteAccepted(seen)
	// Until the next action, every look must show the same place and no more input.
	next := expectation{place: seen.place, run: seen.marker.run, inputs: seen.marker.inputs}
	if seen.place == underRequest {
		next = b.expected.ofMarker()
	}
	next.still, next.since, next.looks = b.expected.still, b.expected.since, b.expected.looks
	seen.front, seen.markerNode = nil, nil // Between steps, a large fleet's trees would be much of its memory.
	b.shown, b.expected = seen, next
	return screen, nil
}

// clearReconnects marks the reconnections so far as harmless if the process that began
// the episode is still on screen: the device was then neither restarted nor restored.
func (b *Bridge) clearReconnects(seen screenState) {
	if b.expected.fresh {
		b.firstRun = seen.marker.run
	}
	if b.expected.fresh || (seen.marker.run != "" && seen.marker.run == b.firstRun) {
		b.harmlessReconnects = b.device.Stats().Reconnects
	}
}

func (b *Bridge) checkInApp(seen screenState) error {
	want, marker := &b.expected, seen.marker
	fewest := want.inputs
	if at := want.secondTap; want.diverted || (at != nil && seen.view.Keyboard.Contains(at.X, at.Y)) {
		fewest -= want.followers
	}
	switch {
	case want.place != inApp:
		return settle.Lag("the app is still in front")
	case seen.busy != "":
		want.still, want.before = "", ""
		return settle.Lag("the app still shows %s", seen.busy)
	case want.hidesKeyboard && !seen.view.Keyboard.Empty():
		return settle.Lag("the keyboard is still shown")
	case b.profile.Marker == nil:
		return b.checkUnchanging(seen)
	case !marker.found:
		return settle.Lag("the app's screen has no marker")
	case want.fresh && marker.run != "" && marker.run == want.run:
		return settle.Lag("the screen is still that of the last episode")
	case !want.launched && marker.run != want.run:
		return fault.New(fault.AppStopped, "the app's process was replaced, so its last input may have been lost")
	case (want.fresh || !want.launched) && marker.counts && marker.inputs > want.inputs:
		return fault.New(fault.InputUncertain, "the app has had %d inputs, but only %d were sent", marker.inputs, want.inputs)
	case !want.launched && marker.counts && marker.inputs < fewest:
		return settle.Lag("the app has had only %d of the %d inputs that were sent", marker.inputs, want.inputs)
	case !marker.idle:
		want.still, want.before = "", ""
		return settle.Lag("the app says that it is busy")
	case !marker.counts:
		return b.checkUnchanging(seen)
	default:
		return nil
	}
}

// unchangedLooks is how often, at least, the builtin driver reads a screen that may be an old one: one
// that an action has left as it was, or the first after a launch, which the last process may have drawn.
const unchangedLooks = 5

// checkUnchanging is the weaker test for an app that counts no inputs: the screen must
// stay the same for settle.quiet. One that has not changed at all may only be late, and
// an agent that was shown it would act twice, so it must stay for all of settle.grace.
func (b *Bridge) checkUnchanging(seen screenState) error {
	want, rules := &b.expected, b.profile.Settle
	if signature := seen.signature(); signature != want.still {
		want.still, want.since, want.looks = signature, time.Now(), 0
	}
	want.looks++
	needed := rules.Grace
	if want.still != want.before {
		want.before, needed = "", rules.Quiet
	}
	stood, watched := time.Since(want.since), true
	if _, quick := b.driver.(*driver.Builtin); quick {
		// Time in which the host was stalled, and did not look, proves nothing.
		stood, watched = seen.asked.Sub(want.since), (want.before == "" && !want.launched) || want.looks >= unchangedLooks
	}
	if stood < needed || !watched {
		return settle.Watch(rules.Quiet/2, "the screen keeps changing")
	}
	return nil
}

// checkOnLauncher tells an agent that went home from an app that died.
func (b *Bridge) checkOnLauncher(ctx context.Context, seen screenState) error {
	if b.expected.place == onLauncher {
		return nil
	}
	if err := b.mustRunOrRelaunch(ctx); err != nil || b.expected.mayLeave && b.expected.invalid == "" {
		return err
	}
	if want := &b.expected; want.pending && !want.launched && want.invalid == "" {
		// The app has a button that closes it, if the same process lives on and does not come back.
		if err := b.checkProcess(ctx); err != nil {
			return err
		}
		want.before = seen.signature()
		if b.checkUnchanging(seen) == nil {
			return nil
		}
	}
	return settle.Lag("the launcher is in front, not the app")
}

// checkRequest lets the agent see a request for a permission. It hides the marker, so
// the app's count of inputs is checked once the request has been answered.
func (b *Bridge) checkRequest(ctx context.Context, seen screenState) error {
	if b.expected.place == onLauncher {
		return settle.Lag("a request for a permission is in front, not the launcher")
	}
	if err := b.mustRunOrRelaunch(ctx); err != nil {
		return err
	}
	return b.checkUnchanging(seen)
}

// leaveOtherApp closes another app. The action is invalid only if the agent's own input
// could have opened it: not after a launch, and not if our app had died.
func (b *Bridge) leaveOtherApp(ctx context.Context, seen screenState) error {
	if b.expected.place == onLauncher {
		return settle.Lag("%s is in front, not the launcher", seen.pkg)
	}
	if !b.expected.launched {
		if err := b.mustBeRunning(ctx); err != nil {
			return err
		}
		if b.expected.pending {
			b.expected.diverted = true
			b.expected.invalid = fmt.Sprintf("that opened another app, which was closed; %v", OtherApp(b.profile.App))
		}
	}
	if err := b.closeOther(ctx, seen.pkg); err != nil {
		return failedRead(fault.NotSettled, err)
	}
	return settle.Lag("%s is in front, not the app", seen.pkg)
}

// dismissDialog taps away a crash or ANR dialog, unless it is the app's own.
func (b *Bridge) dismissDialog(ctx context.Context, seen screenState) error {
	// A second tap could come after the dialog has gone, and hit the app.
	if time.Since(b.expected.dismissed) > b.profile.Settle.Deadline/4 {
		crashes, err := b.Crashes(ctx)
		if err != nil {
			return err
		}
		if len(crashes) > 0 {
			return fault.New(fault.AppCrashed, "%s", crashes[0])
		}
		if b.expected.pending && !b.expected.launched && !b.profile.CountsInputs() {
			return fault.New(fault.InputUncertain, "another app's error dialog may have taken the input")
		}
		b.expected.dismissed = time.Now()
		x, y := seen.dialogButton.Center()
		if _, err := b.driver.Tap(ctx, x, y); err != nil {
			return failedRead(fault.NotSettled, err)
		}
	}
	return settle.Lag("another app's error dialog covers the screen")
}
