package driver

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/uitree"
)

const (
	// swipeStepMillis is the time that the server takes for each step of a swipe: it
	// waits for a frame, and then sleeps 5 ms.
	swipeStepMillis = 20
	// closePreview closes the preview that API 33 and up show of a new clip. It would
	// take the taps on a corner of the app for six seconds.
	closePreview = "am broadcast -a android.intent.action.CLOSE_SYSTEM_DIALOGS >/dev/null"
	// doubleTapGap is part of the gesture: Android wants 40 to 300 ms between the taps.
	doubleTapGap = 60 * time.Millisecond
)

// UIAutomator2 drives a device through openatx's resident server, which answers
// at once where a stock dump takes a second. It never makes a stock dump: a
// device has one UiAutomation connection, and the server holds it.
type UIAutomator2 struct {
	server *server
	// keyboard sends the many keys of an edit in one round trip. "input" needs no
	// UiAutomation connection.
	keyboard *Stock
}

// StartUIAutomator2 copies the server's jar to the device and starts it, unless
// one is running there already. The server outlives ctx, until Close.
func StartUIAutomator2(ctx context.Context, device *adb.Device, jarPath string) (*UIAutomator2, error) {
	if err := checkJar(jarPath); err != nil {
		return nil, err
	}
	s := newServer(device, jarPath)
	if err := s.start(ctx); err != nil {
		s.stop()
		return nil, err
	}
	return &UIAutomator2{server: s, keyboard: NewStock(device)}, nil
}

// Name returns "uiautomator2".
func (*UIAutomator2) Name() string { return "uiautomator2" }

// Close stops the server, if this driver started it.
func (u *UIAutomator2) Close() error {
	u.server.stop()
	return nil
}

// Tree dumps the active window. The server clears its node cache for each dump.
func (u *UIAutomator2) Tree(ctx context.Context) (*uitree.Tree, error) {
	ctx, cancel := context.WithTimeout(ctx, dumpTimeout)
	defer cancel()
	// The server drops what lies below its depth silently. Asking for more
	// than the limit makes that an error.
	const compressed, depth, activeWindowOnly = false, uitree.MaxDepth + 1, true
	var dump string
	_, err := u.server.call(ctx, &dump, "dumpWindowHierarchy", compressed, depth, activeWindowOnly)
	if refusal, ok := errors.AsType[*rpcError](err); ok {
		return nil, fmt.Errorf("%w: %w", uitree.ErrNoTree, refusal)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot dump the screen: %w", err)
	}
	return uitree.Parse([]byte(dump))
}

// Tap touches a point.
func (u *UIAutomator2) Tap(ctx context.Context, x, y int) (int, error) {
	return u.inject(ctx, 1, "click", x, y, 0) // Given no time to hold, it would sleep 100 ms.
}

// DoubleTap touches a point twice.
func (u *UIAutomator2) DoubleTap(ctx context.Context, x, y int) (int, error) {
	if _, err := u.Tap(ctx, x, y); err != nil {
		return 0, err
	}
	select {
	case <-time.After(doubleTapGap):
	case <-ctx.Done():
	}
	if _, err := u.Tap(ctx, x, y); err != nil {
		return 0, outcomeUnknown(err)
	}
	return 2, nil
}

// LongPress holds a point.
func (u *UIAutomator2) LongPress(ctx context.Context, x, y int) (int, error) {
	return u.inject(ctx, 1, "click", x, y, longPressMillis)
}

// Swipe drags a finger between two points.
func (u *UIAutomator2) Swipe(ctx context.Context, x1, y1, x2, y2 int) (int, error) {
	return u.inject(ctx, 1, "swipe", x1, y1, x2, y2, swipeMillis/swipeStepMillis)
}

// Key presses and releases a key.
func (u *UIAutomator2) Key(ctx context.Context, key Key) (int, error) {
	return u.inject(ctx, key.events(), "pressKeyCode", key)
}

// CheckText accepts any one line of Unicode.
func (*UIAutomator2) CheckText(text string) error { return checkLine(text) }

// Type edits the field that has the focus. Text that has no keys is pasted,
// which replaces what the device's clipboard holds.
func (u *UIAutomator2) Type(ctx context.Context, typing Typing) (int, error) {
	if err := u.CheckText(typing.Text); err != nil {
		return 0, notSent(err)
	}
	if !strings.ContainsFunc(typing.Text, func(r rune) bool { return r > '~' }) {
		return u.keyboard.Type(ctx, typing)
	}
	if err := u.copy(ctx, typing.Text); err != nil {
		return 0, notSent(err)
	}
	return u.keyboard.edit(ctx, typing, func(k *keystrokes) {
		k.press(paste, 1)
		k.commands = append(k.commands, closePreview)
	})
}

// copy reads the clipboard back, as pasting an old one would type the wrong text.
func (u *UIAutomator2) copy(ctx context.Context, text string) error {
	ctx, cancel := context.WithTimeout(ctx, inputTimeout)
	defer cancel()
	if _, err := u.server.call(ctx, new(any), "setClipboard", "cartproof", text); err != nil {
		return err
	}
	var held string
	if _, err := u.server.call(ctx, &held, "getClipboard"); err != nil {
		return err
	}
	if held != text {
		return errors.New("the device's clipboard did not take the text")
	}
	return nil
}

func (u *UIAutomator2) inject(ctx context.Context, events int, method string, params ...any) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, inputTimeout)
	defer cancel()
	var injected bool
	switch sent, err := u.server.call(ctx, &injected, method, params...); {
	case err != nil && !sent:
		return 0, notSent(err)
	case err != nil:
		return 0, outcomeUnknown(err)
	case !injected:
		return 0, outcomeUnknown(fmt.Errorf("the device rejected a part of the %s", method))
	}
	return events, nil
}
