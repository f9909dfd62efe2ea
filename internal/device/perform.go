package device

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// Check refuses a gesture that would leave the app, or text that cannot be typed.
//
// Nothing is ever injected into the launcher: there, no marker could prove that it
// landed, and a long press leads to the dialog that clears the app's data.
func (b *Bridge) Check(g action.Gesture) error {
	app := b.profile.App
	switch {
	case g.Type == action.OpenApp && !app.IsCalled(g.App):
		return fmt.Errorf("only %s may be used for this task", app.Label())
	case g.Type == action.OpenApp || g.Type == action.NavigateHome || g.Type == action.NavigateBack:
		return nil
	case b.shown.place == onLauncher && !b.opensApp(g):
		return fmt.Errorf("only %s may be used for this task; tap its icon, or use open_app", app.Label())
	case g.Type != action.InputText:
		return nil
	}
	if err := b.checkLength(g.Text); err != nil {
		return err
	}
	return b.driver.CheckText(g.Text)
}

func (b *Bridge) checkLength(text string) error {
	if limit := b.profile.App.MaxText; limit > 0 && len(utf16.Encode([]rune(text))) > limit {
		return fmt.Errorf("a field holds at most %d characters", limit)
	}
	return nil
}

// opensApp reports whether a gesture on the launcher asks for our app.
func (b *Bridge) opensApp(g action.Gesture) bool {
	if g.Type == action.OpenApp {
		return true
	}
	isTap := g.Type == action.Click || g.Type == action.DoubleTap
	return isTap && g.Target != nil && (b.profile.App.IsCalled(g.Target.Text) || b.profile.App.IsCalled(g.Target.Description))
}

// Perform makes a gesture at most once, and notes what will prove that it landed.
func (b *Bridge) Perform(ctx context.Context, g action.Gesture) (invalid string, err error) {
	if b.shown.place == onLauncher {
		if !b.opensApp(g) {
			return "", nil // Home and Back do nothing there.
		}
		return "", b.send(ctx, landing{place: inApp, launched: true}, func(ctx context.Context) (int, error) { return 0, b.bringToFront(ctx) })
	}
	switch g.Type {
	case action.OpenApp:
		return "", nil
	case action.InputText:
		return b.typeText(ctx, g)
	case action.NavigateHome:
		return "", b.send(ctx, landing{place: onLauncher}, b.inputFor(g))
	default:
		return "", b.send(ctx, landing{place: inApp, mayLeave: g.Type == action.NavigateBack}, b.inputFor(g))
	}
}

// input injects something, and says how many events the app will count for it.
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
func (b *Bridge) send(ctx context.Context, awaited landing, inject input) error {
	awaited.pending = true
	if !b.profile.CountsInputs() {
		awaited.before = b.shown.look()
	}
	b.awaited = awaited
	if b.losesRequests() {
		b.Repair(ctx)
	}
	return settle.Poll(ctx, b.profile.Settle.Deadline, func(ctx context.Context, _ int) error {
		events, err := inject(ctx)
		switch {
		case err == nil:
			b.awaited.since = time.Now()
			if !awaited.launched {
				b.awaited.run, b.awaited.inputs = b.shown.marker.run, b.shown.marker.inputs+events
			}
			return nil
		case errors.Is(err, adb.ErrNotSent) && !errors.Is(err, adb.ErrOutcomeUnknown):
			return settle.FailedRead(fault.DeviceLost, err)
		default:
			return fault.New(fault.InputUncertain, "%w", err)
		}
	})
}

// typeText types only once it has seen a field take the focus: keys sent sooner
// would be lost, or would press whatever had it.
func (b *Bridge) typeText(ctx context.Context, g action.Gesture) (invalid string, err error) {
	if !g.Target.Editable || !g.Target.Focused {
		if err := b.send(ctx, landing{place: inApp}, b.inputFor(g)); err != nil {
			return "", err
		}
		var screen settle.Screen
		var repairs settle.Schedule
		err := settle.Poll(ctx, b.profile.Settle.Deadline, func(ctx context.Context, _ int) (err error) {
			if screen, err = b.Look(ctx); err != nil && repairs.Due() {
				b.Repair(ctx)
			}
			return err
		})
		if err != nil || screen.InvalidAction != "" {
			return screen.InvalidAction, err
		}
	}
	field := b.shown.view.FocusedField()
	if field == nil || b.shown.place != inApp {
		return "that was tapped, but is not a text field, so nothing was typed", nil
	}
	if err := b.checkLength(field.Text + g.Text); err != nil && !g.Clear {
		return err.Error() + "; set clear_text to replace what it has", nil
	}
	return "", b.send(ctx, landing{place: inApp}, func(ctx context.Context) (int, error) {
		return b.driver.Type(ctx, driver.Typing{Text: g.Text, Existing: field.Text, Clear: g.Clear, Enter: g.Enter})
	})
}

// bringToFront starts the app as its icon would: with no extras.
func (b *Bridge) bringToFront(ctx context.Context) error {
	return b.start(ctx, nil)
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
	return b.start(ctx, b.awaited.extras)
}
