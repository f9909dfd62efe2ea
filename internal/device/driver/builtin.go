package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/uitree"
)

// ErrUndelivered means that the device server made an input, and Android says that
// no window got it.
var ErrUndelivered = errors.New("the input was not delivered")

// ErrTextRefused means that a field takes no text through accessibility, and holds what it did before.
var ErrTextRefused = errors.New("the field refused the text")

// ErrNoScreenshot means that Android gave the device server no picture.
var ErrNoScreenshot = errors.New("the device server got no screenshot")

// Builtin drives a device through our own server. An input returns only once a window has
// handled it, and brings back the screen that followed, so that the next Tree, and the
// Screenshot after that, cost no round trip.
type Builtin struct {
	// Plan, if set, says what a request waits for and which screenshot it brings back.
	// For an input it is told how many events the app will count.
	Plan func(input bool, events int) (protocol.Wait, protocol.Picture)
	// Script, if set, returns the script that a request for a tree carries, or nil.
	Script func() *Script

	device   *adb.Device
	process  *builtinProcess
	exchange Exchange

	// unread came with the last input, when the device had reconnected so many times.
	unread     *protocol.Seen
	reconnects int64
	// display, picture and output came with the last tree.
	display protocol.Display
	picture []byte
	output  protocol.Output
	shell   serverShell
	// asked is how the last request wanted its picture.
	asked protocol.Picture
	// pkg is the app whose crashes are watched, and logged whether the log may have a new one.
	pkg    string
	logged bool
}

// NewBuiltin returns a driver that copies the server's jar to the device and starts it at
// first use, and again whenever it has ended. If wrap is set, it stands before each request.
func NewBuiltin(device *adb.Device, jar []byte, wrap func(Exchange) Exchange) *Builtin {
	b := &Builtin{device: device, process: &builtinProcess{device: device, jar: jar}, logged: true}
	if b.exchange = b.process.exchange; wrap != nil {
		b.exchange = wrap(b.exchange)
	}
	return b
}

// Name returns "builtin".
func (*Builtin) Name() string { return BuiltinName }

// Start returns once the server is ready.
func (b *Builtin) Start(ctx context.Context) error { return b.process.start(ctx) }

// Close waits until the server has gone, so that a stock dump can follow at once.
// The driver may be used again.
func (b *Builtin) Close() error {
	b.process.stop()
	return nil
}

// Begin starts an episode of an app: it forgets all that has been read.
func (b *Builtin) Begin(pkg string) {
	b.pkg, b.unread, b.picture, b.shell = pkg, nil, nil, serverShell{}
}

// Tree returns the tree that came with the last input, once, and otherwise reads one.
func (b *Builtin) Tree(ctx context.Context) (*uitree.Tree, error) {
	seen := b.unread
	if b.unread, b.picture = nil, nil; seen == nil || b.reconnects != b.device.Stats().Reconnects {
		var err error
		if seen, err = b.look(ctx, b.planned(nil, 0)); err != nil {
			return nil, err
		}
	}
	if len(seen.Tree) == 0 {
		return nil, fmt.Errorf("%w: %.300s", uitree.ErrNoTree, seen.Problem)
	}
	b.display, b.picture, b.output = seen.Display, seen.Picture, seen.Script
	return protocol.ParseTree(seen.Tree, seen.Display.Rotation)
}

// Frames are those of the last tree.
func (b *Builtin) Frames() Frames {
	d := b.display
	frames := Frames{
		Screen: uitree.Rect{Right: d.Width, Bottom: d.Height},
		Usable: uitree.Rect{Left: d.Left, Top: d.Top, Right: d.Width - d.Right, Bottom: d.Height - d.Bottom},
	}
	if d.KeyboardTop > 0 {
		frames.Keyboard = uitree.Rect{Top: d.KeyboardTop, Right: d.Width, Bottom: d.Height}
	}
	return frames
}

// Screenshot returns the picture that came with the last tree, once and if it was made
// as wanted, and otherwise takes one.
func (b *Builtin) Screenshot(ctx context.Context, picture protocol.Picture) ([]byte, error) {
	taken := b.picture
	b.picture, picture.Wanted = nil, true
	if taken != nil && picture == b.asked {
		return taken, nil
	}
	seen, err := b.look(ctx, protocol.Request{Picture: picture})
	if err != nil {
		return nil, err
	}
	if len(seen.Picture) == 0 {
		return nil, ErrNoScreenshot
	}
	return seen.Picture, nil
}

// MayHaveCrashed is false if, up to the last reply, the crash log has had no line about
// the app since LogWasRead.
func (b *Builtin) MayHaveCrashed() bool { return b.logged }

// LogWasRead says that the whole crash log has been read since the last reply.
func (b *Builtin) LogWasRead() { b.logged = false }

func (b *Builtin) planned(inputs []protocol.Input, events int) protocol.Request {
	request := protocol.Request{Inputs: inputs, Tree: true}
	if b.Plan != nil {
		request.Wait, request.Picture = b.Plan(len(inputs) > 0, events)
	}
	if b.Script != nil {
		request.Script = b.shell.request(b.Script())
	}
	b.asked, b.output = request.Picture, protocol.Output{}
	return request
}

func (b *Builtin) look(ctx context.Context, request protocol.Request) (*protocol.Seen, error) {
	ctx, cancel := context.WithTimeout(ctx, dumpTimeout)
	defer cancel()
	reply, err := b.exchange(ctx, request)
	if errors.Is(err, ErrServerEnded) || errors.Is(err, ErrAutomationTaken) {
		return nil, fmt.Errorf("%w: %w", uitree.ErrNoTree, err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the screen: %w", err)
	}
	b.note(reply.Seen)
	return reply.Seen, nil
}

func (b *Builtin) note(seen *protocol.Seen) {
	b.shell.note(seen.Script.Status)
	// A native crash's first line has only the thread's name, which is the end of the package's.
	const threadName = 15
	name := b.pkg[max(0, len(b.pkg)-threadName):]
	b.logged = b.logged || seen.LogGap || (len(seen.Log) > 0 && bytes.Contains(seen.Log, []byte(name)))
}

func (b *Builtin) inject(ctx context.Context, events int, inputs ...protocol.Input) (int, error) {
	b.unread, b.picture = nil, nil
	ctx, cancel := context.WithTimeout(ctx, inputTimeout)
	defer cancel()
	reply, err := b.exchange(ctx, b.planned(inputs, events))
	if reply.Seen != nil {
		b.note(reply.Seen)
	}
	switch {
	case !reply.Sent:
		return 0, notSent(err)
	case reply.Done == nil:
		return 0, outcomeUnknown(err)
	case reply.Done.Refused:
		return 0, notSent(ErrTextRefused)
	case reply.Done.Undelivered != "":
		return 0, outcomeUnknown(fmt.Errorf("%w: %.300s", ErrUndelivered, reply.Done.Undelivered))
	}
	// If only the reading failed, the next Tree makes another.
	b.unread, b.reconnects = reply.Seen, b.device.Stats().Reconnects
	return events, nil
}

func touch(x1, y1, x2, y2, millis int) protocol.Input {
	return protocol.Input{Kind: protocol.Touch, From: image.Pt(x1, y1), To: image.Pt(x2, y2), Duration: time.Duration(millis) * time.Millisecond}
}

func press(key Key, times int) protocol.Input {
	return protocol.Input{Kind: protocol.Press, Key: int(key), Times: times}
}

// Tap touches a point.
func (b *Builtin) Tap(ctx context.Context, x, y int) (int, error) {
	return b.inject(ctx, 1, touch(x, y, x, y, 0))
}

// DoubleTap touches a point twice.
func (b *Builtin) DoubleTap(ctx context.Context, x, y int) (int, error) {
	tap := touch(x, y, x, y, 0)
	return b.inject(ctx, 2, tap, protocol.Input{Kind: protocol.Pause, Duration: doubleTapGap}, tap)
}

// LongPress holds a point.
func (b *Builtin) LongPress(ctx context.Context, x, y int) (int, error) {
	return b.inject(ctx, 1, touch(x, y, x, y, longPressMillis))
}

// Swipe drags a finger between two points.
func (b *Builtin) Swipe(ctx context.Context, x1, y1, x2, y2 int) (int, error) {
	return b.inject(ctx, 1, touch(x1, y1, x2, y2, swipeMillis))
}

// Key presses and releases a key.
func (b *Builtin) Key(ctx context.Context, key Key) (int, error) {
	return b.inject(ctx, key.events(), press(key, 1))
}

// CheckText accepts any one line of Unicode.
func (*Builtin) CheckText(text string) error { return checkLine(text) }

// Type edits the field that has the focus. Text that has no keys is set through
// accessibility, at the field's end, and the app counts no event for it.
func (b *Builtin) Type(ctx context.Context, typing Typing) (int, error) {
	if err := b.CheckText(typing.Text); err != nil {
		return 0, notSent(err)
	}
	var inputs []protocol.Input
	events := 0
	switch {
	case !HasKeys(typing.Text) && typing.Clear:
		inputs = append(inputs, protocol.Input{Kind: protocol.SetText, Text: typing.Text})
	case !HasKeys(typing.Text):
		inputs = append(inputs, protocol.Input{Kind: protocol.AppendText, Text: typing.Text})
	default:
		if units := utf16Units(typing.Existing); typing.Clear && units > 0 {
			inputs, events = append(inputs, press(backspace, units), press(forwardDelete, units)), 2*units
		}
		if typing.Text != "" {
			inputs, events = append(inputs, protocol.Input{Kind: protocol.Type, Text: typing.Text}), events+len(typing.Text)
		}
	}
	if typing.Enter {
		inputs, events = append(inputs, press(Enter, 1)), events+1
	}
	if len(inputs) == 0 {
		return 0, nil
	}
	return b.inject(ctx, events, inputs...)
}
