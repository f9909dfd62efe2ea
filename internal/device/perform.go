package device

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// Check refuses a gesture that would leave the app, or text that cannot be typed.
//
// Nothing is ever injected into the launcher: there, no marker could show that it
// arrived, and a long press leads to the dialog that clears the app's data.
func (b *Bridge) Check(g action.Gesture) error {
	app := b.profile.App
	switch {
	case g.Type == action.OpenApp && !app.IsCalled(g.App):
		return OtherApp(app)
	case g.Type == action.OpenApp || g.Type == action.NavigateHome || g.Type == action.NavigateBack:
		return nil
	case b.shown.place == onLauncher && !b.opensApp(g):
		return fmt.Errorf("%w; tap its icon, or use open_app", OtherApp(app))
	case g.Unplaced && b.shown.place != onLauncher:
		return fmt.Errorf("the exact place of element %d is unknown, and its bounds say only where it may be; give x and y instead", g.Target.Index)
	case g.Type != action.InputText:
		return nil
	}
	if err := CheckLength(g.Text, app.MaxText); err != nil {
		return err
	}
	return b.driver.CheckText(g.Text)
}

// OtherApp refuses an action that asks for any app but this one.
func OtherApp(app profile.App) error {
	return fmt.Errorf("only %s may be used for this task", app.Label())
}

// opensApp reports whether a gesture on the launcher asks for our app.
func (b *Bridge) opensApp(g action.Gesture) bool {
	if g.Type == action.OpenApp {
		return true
	}
	isTap := g.Type == action.Click || g.Type == action.DoubleTap
	return isTap && g.Target != nil && (b.profile.App.IsCalled(g.Target.Text) || b.profile.App.IsCalled(g.Target.Description))
}

// Perform makes a gesture at most once, and notes what the next screen must show.
func (b *Bridge) Perform(ctx context.Context, g action.Gesture) (invalid string, err error) {
	if b.shown.place == onLauncher {
		if !b.opensApp(g) {
			return "", nil // Home and Back do nothing there.
		}
		// The app starts as from its icon: with no extras.
		return "", b.send(ctx, expectation{place: inApp, launched: true}, func(ctx context.Context) (int, error) { return 0, b.start(ctx, nil) })
	}
	if b.shown.place == underRequest && g.Type == action.DoubleTap {
		g.Type = action.Click // The second tap could land in the app.
	}
	switch g.Type {
	case action.OpenApp:
		return "", nil
	case action.InputText:
		return b.typeText(ctx, g)
	case action.NavigateHome:
		return "", b.send(ctx, expectation{place: onLauncher}, b.inputFor(g))
	case action.NavigateBack:
		return "", b.send(ctx, expectation{place: inApp, mayLeave: true, hidesKeyboard: !b.shown.view.Keyboard.Empty()}, b.inputFor(g))
	case action.DoubleTap:
		return "", b.send(ctx, expectation{place: inApp, secondTap: g.At}, b.inputFor(g))
	default:
		return "", b.send(ctx, expectation{place: inApp}, b.inputFor(g))
	}
}

// input injects something, and returns how many events the app will count for it.
type input func(ctx context.Context) (events int, err error)

func (b *Bridge) inputFor(g action.Gesture) input {
	return func(ctx context.Context) (int, error) {
		switch g.Type {
		case action.Click, action.InputText:
			return b.driver.Tap(ctx, g.At.X, g.At.Y)
		case action.DoubleTap:
			return b.driver.DoubleTap(ctx, g.At.X, g.At.Y)
		case action.LongPress:
			return b.driver.LongPress(ctx, g.At.X, g.At.Y)
		case action.Swipe:
			return b.driver.Swipe(ctx, g.At.X, g.At.Y, g.To.X, g.To.Y)
		case action.KeyboardEnter:
			return b.driver.Key(ctx, driver.Enter)
		case action.NavigateBack:
			return b.driver.Key(ctx, driver.Back)
		case action.NavigateHome:
			return b.driver.Key(ctx, driver.Home)
		default:
			return 0, fault.New(fault.Internal, "%s is no gesture", g.Type)
		}
	}
}

// send tries again only what provably never reached the device.
func (b *Bridge) send(ctx context.Context, expected expectation, inject input) error {
	toRequest := b.shown.place == underRequest
	if toRequest && expected.place == inApp {
		expected = b.expected.ofMarker()
		expected.mayLeave = true // Some apps close when they are refused.
	}
	expected.pending = true
	if toRequest || !b.profile.CountsInputs() {
		expected.before = b.shown.signature()
	}
	b.expected = expected
	if b.losesRequests() {
		_ = b.tunnel.open(ctx, b.device) // If it fails, so will the step.
	}
	return settle.Poll(ctx, b.profile.Settle.Deadline, func(ctx context.Context, _ int) error {
		events, err := inject(ctx)
		switch {
		case err == nil:
			b.expected.since = time.Now()
			if expected.hidesKeyboard {
				events = 0
			}
			if !expected.launched && !toRequest {
				b.expected.run, b.expected.inputs = b.shown.marker.run, b.shown.marker.inputs+events
				b.expected.followers = max(events-1, 0)
			}
			return nil
		case errors.Is(err, adb.ErrNotSent) && !errors.Is(err, adb.ErrOutcomeUnknown):
			return settle.FailedRead(fault.DeviceLost, err)
		default:
			b.lostInput = errors.Is(err, driver.ErrUndelivered)
			return fault.New(fault.InputUncertain, "%w", err)
		}
	})
}

// closeOther gets another app out of the way. A part of the system is only covered.
func (b *Bridge) closeOther(ctx context.Context, pkg string) error {
	var err error
	switch {
	case strings.HasPrefix(pkg, systemUI):
		err = driver.CloseShade(ctx, b.run)
	case pkg != "android":
		err = driver.ForceStop(ctx, b.run, pkg)
	}
	if err != nil {
		return err
	}
	// During a reset this may be the launch that counts, so it carries the session.
	return b.start(ctx, b.expected.extras)
}
