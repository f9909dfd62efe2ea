package driver

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/uitree"
)

const (
	exitKilled = 137
	// maxLeftovers bounds the script's length while every dump fails.
	maxLeftovers = 4
)

// inputComplaint matches what "input" prints when it fails with exit status 0.
var inputComplaint = regexp.MustCompile(`(?m)^(Error|Exception occurred|Usage: input|.*(Security|NullPointer|IllegalArgument)Exception).*`)

// Stock drives a device with its own uiautomator and input commands. Each call
// is one round trip.
type Stock struct {
	sh adb.Runner
	// dumpFile does not exist, and nothing is about to write it.
	dumpFile string
	// leftovers may have been written by dumps that failed.
	leftovers []string
}

// NewStock gives a driver that runs its commands through sh.
func NewStock(sh adb.Runner) *Stock { return &Stock{sh: sh, dumpFile: newDumpFile()} }

func newDumpFile() string { return "/data/local/tmp/cartproof-" + rand.Text()[:12] + ".xml" }

// Name gives "stock".
func (*Stock) Name() string { return "stock" }

// Close does nothing: the runner is its caller's.
func (*Stock) Close() error { return nil }

// Tree dumps the active window.
//
// uiautomator exits 0 when it fails, and leaves any old file. So the file is
// removed as it is read, and after any failure its name is never used again: an
// abandoned dump may still write it.
func (s *Stock) Tree(ctx context.Context) (*uitree.Tree, error) {
	ctx, cancel := context.WithTimeout(ctx, dumpTimeout)
	defer cancel()
	file := s.dumpFile
	script := "uiautomator dump " + file + " >&2 && cat " + file + " && rm -f " + file
	if len(s.leftovers) > 0 {
		script = "rm -f " + strings.Join(s.leftovers, " ") + "; " + script
	}
	out, err := s.sh.Run(ctx, script)
	if err == nil {
		s.leftovers = nil
		return uitree.Parse(out.Stdout)
	}
	s.leftovers = append(s.leftovers[max(0, len(s.leftovers)+1-maxLeftovers):], file)
	s.dumpFile = newDumpFile()
	if _, exited := errors.AsType[*adb.ExitError](err); exited {
		return nil, explainDump(out)
	}
	return nil, fmt.Errorf("cannot dump the screen: %w", err)
}

// explainDump reads only stderr, because a label on the screen can say anything.
func explainDump(out adb.Output) error {
	says := func(words string) bool { return bytes.Contains(out.Stderr, []byte(words)) }
	switch {
	case says("already registered"):
		return fmt.Errorf("%w: %w", uitree.ErrNoTree, ErrAutomationTaken)
	case says("could not get idle state"):
		return fmt.Errorf("%w: the screen never came to rest, which uiautomator waits for", uitree.ErrNoTree)
	case says("null root node"):
		return fmt.Errorf("%w: no window is active; the screen may be off, or changing, or its app hung", uitree.ErrNoTree)
	case out.ExitCode == exitKilled:
		return fmt.Errorf("%w: uiautomator crashed, as it also does while another tool such as Appium is connected", uitree.ErrNoTree)
	default:
		return fmt.Errorf("%w: uiautomator wrote none (exit status %d): %.300q", uitree.ErrNoTree, out.ExitCode, bytes.TrimSpace(out.Stderr))
	}
}

// Tap touches a point.
func (s *Stock) Tap(ctx context.Context, x, y int) (int, error) {
	return s.inject(ctx, 1, fmt.Sprintf("input tap %d %d", x, y))
}

// DoubleTap touches a point twice.
func (s *Stock) DoubleTap(ctx context.Context, x, y int) (int, error) {
	return s.inject(ctx, 2, fmt.Sprintf("input tap %d %d && input tap %[1]d %[2]d", x, y))
}

// LongPress holds a point.
func (s *Stock) LongPress(ctx context.Context, x, y int) (int, error) {
	return s.inject(ctx, 1, fmt.Sprintf("input swipe %d %d %[1]d %[2]d %d", x, y, longPressMillis))
}

// Swipe drags a finger between two points.
func (s *Stock) Swipe(ctx context.Context, x1, y1, x2, y2 int) (int, error) {
	return s.inject(ctx, 1, fmt.Sprintf("input swipe %d %d %d %d %d", x1, y1, x2, y2, swipeMillis))
}

// Key presses and releases a key.
func (s *Stock) Key(ctx context.Context, key Key) (int, error) {
	return s.inject(ctx, key.events(), fmt.Sprintf("input keyevent %d", key))
}

// CheckText accepts printable ASCII, which is all that every key map has.
func (*Stock) CheckText(text string) error {
	if err := checkLine(text); err != nil {
		return err
	}
	for _, r := range text {
		if r > '~' {
			return fmt.Errorf("this device cannot type %#U; use plain ASCII", r)
		}
	}
	return nil
}

// Type edits the field that has the focus.
func (s *Stock) Type(ctx context.Context, typing Typing) (int, error) {
	if err := s.CheckText(typing.Text); err != nil {
		return 0, notSent(err)
	}
	return s.edit(ctx, typing, func(k *keystrokes) { k.text(typing.Text) })
}

// edit clears, inserts and submits in one script.
func (s *Stock) edit(ctx context.Context, typing Typing, insert func(*keystrokes)) (int, error) {
	var k keystrokes
	if typing.Clear {
		k.clear(typing.Existing)
	}
	insert(&k)
	if typing.Enter {
		k.press(Enter, 1)
	}
	if k.events == 0 {
		return 0, nil
	}
	return s.inject(ctx, k.events, strings.Join(k.commands, " && "))
}

func (s *Stock) inject(ctx context.Context, events int, script string) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, inputTimeout)
	defer cancel()
	out, err := s.sh.Run(ctx, script)
	switch {
	case errors.Is(err, adb.ErrNotSent):
		return 0, notSent(err)
	case err != nil:
		return 0, outcomeUnknown(err)
	}
	for _, said := range [][]byte{out.Stderr, out.Stdout} {
		if complaint := inputComplaint.Find(said); complaint != nil {
			return 0, outcomeUnknown(fmt.Errorf("the device says %.300q", complaint))
		}
	}
	return events, nil
}
