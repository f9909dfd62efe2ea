package browser

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/device"
	"github.com/cartproof/cartproof/internal/device/browser/cdp"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

var errUnanswered = errors.New("the browser did not take the action in time")

// Check refuses another app, and text that a field of one line cannot hold.
func (b *Browser) Check(g action.Gesture) error {
	switch {
	case g.Type == action.OpenApp && !b.profile.App.IsCalled(g.App):
		return device.OtherApp(b.profile.App)
	case strings.ContainsFunc(g.Text, unicode.IsControl):
		return errors.New("a field holds one line, with no tabs, line breaks or other control characters")
	default:
		return device.CheckLength(g.Text, wire.MaxFieldLength)
	}
}

// Ignores reports whether a gesture would send nothing. The store is always in front,
// and a pop-up hides the way home.
func (b *Browser) Ignores(g action.Gesture) bool {
	return g.Type == action.OpenApp || (g.Type == action.NavigateHome && b.homeButton() == nil)
}

// Perform makes a gesture at most once, with the mouse and the keyboard.
func (b *Browser) Perform(ctx context.Context, g action.Gesture) (invalid string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, b.profile.Settle.Deadline, errUnanswered)
	defer cancel()
	switch g.Type {
	case action.Click, action.LongPress:
		err = b.click(ctx, *g.At)
	case action.DoubleTap:
		// As in the app, the second tap is on the screen that the first has led to.
		if err = b.clickAndRest(ctx, *g.At); err == nil {
			err = b.click(ctx, *g.At)
		}
	case action.InputText:
		invalid, err = b.typeText(ctx, g)
	case action.Swipe:
		err = b.swipe(ctx, *g.At, *g.To)
	case action.KeyboardEnter:
		err = b.press(ctx, "Enter")
	case action.NavigateBack:
		err = b.press(ctx, "Escape")
	case action.NavigateHome:
		err = b.click(ctx, *b.homeButton())
	default:
		err = fault.New(fault.Internal, "%s is no gesture", g.Type)
	}
	if err != nil {
		return "", fault.Of(err, fault.InputUncertain)
	}
	return invalid, nil
}

// inUnits returns the middle of a pixel, which no edge of a box runs through.
func inUnits(at action.Point) (x, y float64) {
	return (float64(at.X) + 0.5) / scale, (float64(at.Y) + 0.5) / scale
}

func (b *Browser) click(ctx context.Context, at action.Point) error {
	x, y := inUnits(at)
	b.pointer = [2]float64{x, y}
	return b.send(ctx, "Input.dispatchMouseEvent",
		cdp.Params{"type": "mousePressed", "x": x, "y": y, "button": "left", "clickCount": 1},
		cdp.Params{"type": "mouseReleased", "x": x, "y": y, "button": "left", "clickCount": 1})
}

func (b *Browser) clickAndRest(ctx context.Context, at action.Point) error {
	if err := b.click(ctx, at); err != nil {
		return err
	}
	return b.rest(ctx)
}

func (b *Browser) press(ctx context.Context, key string) error {
	return b.send(ctx, "Input.dispatchKeyEvent",
		cdp.Params{"type": "rawKeyDown", "key": key, "code": key}, cdp.Params{"type": "keyUp", "key": key, "code": key})
}

// send makes the events of one input, of which the probe counts the last.
func (b *Browser) send(ctx context.Context, method string, events ...cdp.Params) error {
	b.sent++
	for _, event := range events {
		if err := b.page.call(ctx, method, event, nil); err != nil {
			return err
		}
	}
	return nil
}

// swipe follows the app: a short one is a tap, and any other moves the list that it began in.
func (b *Browser) swipe(ctx context.Context, from, to action.Point) error {
	dx, dy := float64(from.X-to.X)/scale, float64(from.Y-to.Y)/scale
	if math.Hypot(dx, dy) <= wire.TouchSlop {
		return b.click(ctx, from)
	}
	x, y := inUnits(from)
	return b.page.evaluate(ctx, fmt.Sprintf("probe.scroll(%g, %g, %g, %g)", x, y, dx, dy), nil)
}

// homeButton finds the way to the store's home page, which stands in for a phone's Home key.
func (b *Browser) homeButton() *action.Point {
	for _, element := range b.shown.Elements {
		if element.ID() == screens.IDNavHome {
			x, y := element.Bounds.Center()
			return &action.Point{X: x, Y: y}
		}
	}
	return nil
}

// typeText types only once it has seen a field take the focus.
func (b *Browser) typeText(ctx context.Context, g action.Gesture) (invalid string, err error) {
	if !g.Target.Editable || !g.Target.Focused {
		if err := b.clickAndRest(ctx, *g.At); err != nil {
			return "", err
		}
	}
	if b.shown.FocusedField() == nil {
		return device.NotAField, nil
	}
	var held string
	if err := b.page.evaluate(ctx, fmt.Sprintf("probe.aim(%t)", g.Clear), &held); err != nil {
		return "", err
	}
	if invalid := device.Overflow(held, g, wire.MaxFieldLength); invalid != "" {
		return invalid, nil
	}
	if g.Text != "" {
		err = b.send(ctx, "Input.insertText", cdp.Params{"text": g.Text})
	}
	if err == nil && g.Enter {
		err = b.press(ctx, "Enter")
	}
	return "", err
}
