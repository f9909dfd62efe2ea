package driver

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/uitree"
)

const (
	exitKilled = 137
	// sweepTimeout bounds the removal of failed dumps from a device that may be gone.
	sweepTimeout = 5 * time.Second
)

// inputComplaint matches what "input" prints when it fails with exit status 0.
var inputComplaint = regexp.MustCompile(`(?m)^(Error|Exception occurred|Usage: input|.*(Security|NullPointer|IllegalArgument)Exception).*`)

// focusedField matches a dump's node that has the focus, and that [uitree.Node.Editable] would accept.
const focusedField = `class="[^"]*(EditText|AutoComplete)[^>]* focused="true"`

// Stock drives a device with its own uiautomator and input commands. Each call
// is one round trip.
type Stock struct {
	sh adb.Runner
	// prefix begins the name of each of this driver's dumps, and failures ends it.
	prefix   string
	failures int
	// littered is whether a dump that failed may have left its file.
	littered bool
	// frames came with the last tree, unless they are nil.
	frames *Frames
}

// NewStock returns a driver that runs its commands through sh.
func NewStock(sh adb.Runner) *Stock {
	return &Stock{sh: sh, prefix: "/data/local/tmp/cartproof-" + rand.Text()[:12] + "-"}
}

// Name returns "stock".
func (*Stock) Name() string { return "stock" }

// Close removes what failed dumps have left. The runner is its caller's.
func (s *Stock) Close() error {
	if !s.littered {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), sweepTimeout)
	defer cancel()
	_, err := s.sh.Run(ctx, s.sweep())
	return err
}

func (s *Stock) sweep() string { return "rm -f " + s.prefix + "*.xml" }

// Tree dumps the active window.
//
// uiautomator exits 0 when it fails, and leaves any old file. So the file is
// removed as it is read, and after any failure its name is never used again: an
// abandoned dump may still write it.
func (s *Stock) Tree(ctx context.Context) (*uitree.Tree, error) {
	ctx, cancel := context.WithTimeout(ctx, dumpTimeout)
	defer cancel()
	file := fmt.Sprintf("%s%d.xml", s.prefix, s.failures)
	// A hang-up reaches only this shell, and a dumper that outlived it would block the next.
	script := "trap 'kill $!' HUP; uiautomator dump " + file + " >&2 & wait $! && cat " + file + " && " + s.findKeyboard(file) + " && rm -f " + file
	s.frames = nil
	if s.littered {
		script = s.sweep() + "; " + script
	}
	out, err := s.sh.Run(ctx, script)
	if s.littered = err != nil; err == nil {
		dump, windows, found := bytes.Cut(out.Stdout, []byte(windowsFollow))
		if found {
			s.frames = new(parseFrames(string(windows)))
		}
		return uitree.Parse(dump)
	}
	s.failures++
	if _, exited := errors.AsType[*adb.ExitError](err); exited {
		return nil, explainDump(out)
	}
	return nil, fmt.Errorf("cannot dump the screen: %w", err)
}

// windowsFollow stands between a dump and the window manager's words. A label's < is escaped, so none can forge it.
const windowsFollow = "<window-manager>"

// findKeyboard asks the window manager only while the keyboard may be shown.
func (s *Stock) findKeyboard(dump string) string {
	const ask = "{ echo '" + windowsFollow + "'; dumpsys window; }"
	if s.frames != nil && !s.frames.Keyboard.Empty() {
		return ask
	}
	return "{ ! " + adb.Quote("grep", "-Eq", focusedField, dump) + " || " + ask + "; }"
}

// FramesOfTree returns the frames that came with the last tree, as they do while a field has the focus.
func (s *Stock) FramesOfTree() *Frames { return s.frames }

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
