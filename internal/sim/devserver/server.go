// Package devserver is the simulated phone's twin of the device server, android/server. It is
// started as the real one is, and holds the phone's only UiAutomation connection while it runs.
package devserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/hierarchy"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
)

// quietIfSlowed ends a wait early while writes are slow, so that the bridge sees busy screens too.
const quietIfSlowed = 5 * time.Millisecond

// Serve is the work of a server that has its UiAutomation connection. It returns
// nil at the end of its stdin.
type Serve func(p *shell.Process, os *phone.Phone) error

// Main is the server's main class, whose Args are those of app_process.
func Main(os *phone.Phone, serve Serve) shell.Program {
	return func(p *shell.Process) int {
		release, err := os.ConnectAutomation()
		if err == nil {
			defer release()
			_, stop := p.Daemonize("app_process")
			defer stop()
			err = serve(p, os)
		}
		switch {
		case p.Ctx.Err() != nil, errors.Is(err, errKilled):
			return shell.ExitKilled
		case err != nil:
			fmt.Fprintln(p.Stderr, err)
			return 1
		}
		return 0
	}
}

var errKilled = errors.New("killed")

type server struct {
	process *shell.Process
	os      *phone.Phone
	child   *Shell
	log     func() []byte
	lastID  int
	// logFollowed is false until logcat has been started, at the first reply.
	logFollowed bool
	// window is the last one read, and tree its encoding.
	window hierarchy.Window
	tree   []byte
	// picture is the last one taken, of pictured.
	picture  []byte
	pictured subject
}

// subject is all that a picture depends on.
type subject struct {
	window  hierarchy.Window
	display protocol.Display
	wanted  protocol.Picture
}

// scratch is the room for one reply, which an idle phone need not keep.
type scratch struct {
	reply          []byte
	stdout, stderr bytes.Buffer
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Twin serves requests in Go.
func Twin(p *shell.Process, os *phone.Phone) (err error) {
	s := &server{process: p, os: os}
	defer func() { s.child.Stop() }()
	if s.log, err = FollowLog(p, os); err != nil {
		return err
	}
	for _, err = p.Stdout.Write(protocol.AppendHello(nil)); err == nil; {
		var request protocol.Request
		if request, err = protocol.ReadRequest(p.Stdin); errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && p.Ctx.Err() != nil {
			return errKilled
		}
		if err == nil {
			err = s.answer(p.Ctx, request)
		}
	}
	return err
}

// FollowLog runs the logcat command in a server's arguments.
func FollowLog(p *shell.Process, os *phone.Phone) (next func() []byte, err error) {
	const logcatAt = 3 // after app_process, its folder and the class
	if len(p.Args) <= logcatAt || p.Args[logcatAt] != "logcat" {
		return nil, errors.New("the arguments are no logcat command")
	}
	return os.Log.Follow(p.Args[logcatAt+1:])
}

func (s *server) answer(ctx context.Context, request protocol.Request) error {
	stdout, room := s.process.Stdout, scratches.Get().(*scratch)
	defer scratches.Put(room)
	if len(request.Inputs) > 0 {
		done := protocol.Done{ID: request.ID, Undelivered: "its id has been used"}
		if request.ID > s.lastID {
			done.Undelivered, done.Refused = perform(ctx, s.os, request.Inputs)
		}
		if _, err := stdout.Write(done.Append(room.reply[:0])); err != nil {
			return err
		}
	}
	s.lastID = max(s.lastID, request.ID)
	reply := s.look(ctx, request, room).Append(room.reply[:0])
	room.reply = reply
	switch board := &s.os.Failures; {
	case !request.Tree:
	case board.Fires(failures.DumpCrash):
		return errors.New("java.lang.OutOfMemoryError: while reading the tree")
	case board.Fires(failures.DumpTaken):
		return errors.New("java.lang.Error: the UiAutomation connection is lost")
	case board.Fires(failures.DumpKilled):
		_, _ = stdout.Write(reply[:len(reply)/2])
		return errKilled
	case board.Fires(failures.DumpErrorText):
		reply = append([]byte("WARNING: linker: unused DT entry\n"), reply...)
	}
	_, err := stdout.Write(reply)
	return err
}

// look passes no time in which nothing could change: the quiet of an idle app is simulated.
func (s *server) look(ctx context.Context, request protocol.Request, room *scratch) *protocol.Seen {
	board, wait := &s.os.Failures, request.Wait
	if quiet := min(wait.Quiet, wait.Limit); quiet > 0 {
		if board.Delays().Write > 0 {
			quiet = min(quiet, quietIfSlowed)
		}
		s.os.AwaitIdle(ctx, quiet)
		if board.Fires(failures.DumpNotIdle) {
			_ = app.Sleep(ctx, min(board.Delays().Idle, wait.Limit)) // A restless screen is read at the limit.
		}
	}
	seen := &protocol.Seen{ID: request.ID, Display: Display(s.os)}
	if request.Tree {
		seen.Tree, seen.Problem = s.readTree(ctx)
	}
	asAwaited := s.isAsAwaited(wait)
	if request.Script.Text != "" && asAwaited {
		seen.Script = s.run(request.Script, room)
	}
	if request.Picture.Wanted && asAwaited {
		// An app gives the same window again only while nothing in it has changed.
		now := subject{s.window, seen.Display, request.Picture}
		if seen.Tree == nil || now != s.pictured {
			s.picture = appendScreenshot(ctx, s.picture[:0], s.os, request.Picture)
		}
		seen.Picture, s.pictured = s.picture, now
		if seen.Tree == nil {
			s.pictured = subject{}
		}
	}
	seen.Log, seen.LogGap = s.log(), !s.logFollowed || board.Armed(failures.UnreadableLog)
	s.logFollowed = true
	return seen
}

func (s *server) run(script protocol.Script, room *scratch) protocol.Output {
	if script.Shell != "" {
		s.child.Stop()
		s.child = StartShell(s.process, script.Shell)
	}
	room.stdout.Reset()
	room.stderr.Reset()
	input := script.Setup + "{ " + script.Text + "\n} </dev/null; echo " + script.Mark + "; echo " + script.Mark + " >&2\n"
	if !s.child.Run(input, script.Mark, script.Limit, &room.stdout, &room.stderr) {
		return protocol.Output{Status: protocol.Failed}
	}
	return protocol.Output{Status: protocol.Ran, Stdout: room.stdout.Bytes(), Stderr: room.stderr.Bytes()}
}

// Display describes a phone's screen.
func Display(os *phone.Phone) protocol.Display {
	screen, window := os.Screen(), os.Window()
	return protocol.Display{
		Width: screen.Dx(), Height: screen.Dy(), Top: window.Min.Y, Bottom: screen.Max.Y - window.Max.Y, KeyboardTop: os.Keyboard().Min.Y,
	}
}

func (s *server) readTree(ctx context.Context) (tree []byte, problem string) {
	window, err := s.os.ReadWindow(ctx, s.window)
	if err != nil || s.os.Failures.Fires(failures.DumpUnwritten) {
		return nil, "no window is active; the screen may be off, or changing, or its app hung"
	}
	if window != s.window {
		w := protocol.TreeWriter{Encoded: s.tree[:0]}
		s.encode(&w, window.Package, window.Root, 1)
		s.window, s.tree = window, w.Encoded
	}
	return s.tree, ""
}

func (s *server) encode(w *protocol.TreeWriter, pkg string, v *app.View, depth int) {
	flags := protocol.FlagsOf(v.Clickable, v.LongClickable, v.Checkable, v.Checked, !v.Disabled, v.Focusable, v.Focused, v.Scrollable, v.Password, v.Selected)
	w.Add(depth, flags, v.Bounds.Intersect(s.os.Screen()), protocol.Texts{v.Text, v.Description, v.Hint, v.ResourceID, v.Class, pkg})
	for _, child := range v.Children {
		s.encode(w, pkg, child, depth+1)
	}
}

func (s *server) isAsAwaited(wait protocol.Wait) bool {
	if wait.Marker == "" || s.window.Root == nil {
		return wait.Marker == ""
	}
	for view := range s.window.Root.All() {
		if view.ResourceID == wait.Marker {
			return wait.Awaits(view.Description)
		}
	}
	return false
}
