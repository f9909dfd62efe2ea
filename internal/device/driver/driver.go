// Package driver reads a device's screen and injects input, through our own device server,
// Android's stock tools or a uiautomator2 server. It also installs, starts and stops apps.
// Android's tools often fail with exit status 0, so their output is read too.
package driver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/uitree"
)

// Driver is one way to see and touch a device. It is not for concurrent use.
//
// An input is made at most once. It returns the number of events that the app in
// front will handle: fingers lifted, and keys other than modifiers released.
// Its error matches [adb.ErrNotSent] if nothing was injected, and otherwise
// [adb.ErrOutcomeUnknown]. Success means that it was sent, and with [Builtin] alone that
// a window has handled it.
type Driver interface {
	// Name tells the drivers apart in an environment's fingerprint.
	Name() string
	// Tree dumps the active window. A failed dump is an error, never an old tree.
	Tree(ctx context.Context) (*uitree.Tree, error)
	Tap(ctx context.Context, x, y int) (events int, err error)
	DoubleTap(ctx context.Context, x, y int) (events int, err error)
	LongPress(ctx context.Context, x, y int) (events int, err error)
	Swipe(ctx context.Context, x1, y1, x2, y2 int) (events int, err error)
	Key(ctx context.Context, key Key) (events int, err error)
	// CheckText says, in words for the agent, why Type cannot type text exactly.
	CheckText(text string) error
	// Type edits the field that has the focus.
	Type(ctx context.Context, typing Typing) (events int, err error)
	Close() error
}

// Open returns the uiautomator2 driver if a jar is named, and else the stock one,
// which runs its commands through sh.
func Open(ctx context.Context, device *adb.Device, sh adb.Runner, jarPath string) (Driver, error) {
	if jarPath == "" {
		return NewStock(sh), nil
	}
	resident, err := StartUIAutomator2(ctx, device, jarPath)
	if err != nil {
		return nil, err
	}
	return resident, nil
}

// ReadTree reads one tree. A dump that fails between two screens fails at once, and
// is repeated; one that waited for a restless screen is not.
func ReadTree(ctx context.Context, d Driver) (*uitree.Tree, error) {
	const attempts, retryTime = 3, 5 * time.Second
	for start, attempt := time.Now(), 1; ; attempt++ {
		tree, err := d.Tree(ctx)
		if !errors.Is(err, uitree.ErrNoTree) || attempt == attempts || time.Since(start) > retryTime {
			return tree, err
		}
	}
}

// Key is an Android key code.
type Key int

// The keys that an agent can press.
const (
	Home  Key = 3
	Back  Key = 4
	Enter Key = 66
)

// Unassigned is F12, to which neither Android nor an app gives a meaning.
const Unassigned Key = 142

// The keys that typing uses.
const (
	backspace     Key = 67
	forwardDelete Key = 112
	paste         Key = 279
)

// events is zero for Home, which the system keeps to itself.
func (k Key) events() int {
	if k == Home {
		return 0
	}
	return 1
}

// Typing is one edit of a text field.
type Typing struct {
	Text string
	// Existing is the field's text in the tree, which is its hint while it is empty.
	Existing string
	// Clear empties the field first, and Enter presses that key afterwards.
	Clear, Enter bool
}

const (
	// longPressMillis is over the longest touch-and-hold delay that users can set.
	longPressMillis = 1600
	swipeMillis     = 500

	// A stock dump gives up on a restless screen after ten seconds.
	dumpTimeout = 30 * time.Second
	// Before Android 12 each input command starts a Java process.
	inputTimeout = 2 * time.Minute
)

// ErrAutomationTaken means that another client, such as Appium or a running
// test, holds the device's only UiAutomation connection.
var ErrAutomationTaken = errors.New("another tool holds the device's only UiAutomation connection")

// inputError matches exactly one of ErrNotSent and ErrOutcomeUnknown, whatever its
// cause matches: a second call that was never sent does not undo the first.
type inputError struct {
	cause, delivery error
}

func notSent(cause error) error { return &inputError{cause, adb.ErrNotSent} }

func outcomeUnknown(cause error) error { return &inputError{cause, adb.ErrOutcomeUnknown} }

func (e *inputError) Error() string { return fmt.Sprintf("input failed: %v", e.cause) }

func (e *inputError) Is(target error) bool {
	if target == adb.ErrNotSent || target == adb.ErrOutcomeUnknown {
		return target == e.delivery
	}
	return errors.Is(e.cause, target)
}
