package robolectric

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/rollout/fastpng"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/devserver"
	"github.com/cartproof/cartproof/internal/sim/hierarchy"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
)

// Server is the device server's real code, in a JVM of its own as it has a process of its
// own on Android. The simulated phone answers what it would ask of the system server.
type Server struct {
	jvm *jvm
	// serving is held for each life of the server.
	serving sync.Mutex
}

// question is what android/host's PhoneDevice asks.
type question struct {
	Op             string
	Data           []byte
	Text, Mark     string
	Action, Millis int
	X, Y           float64
	Code           app.KeyCode
	Meta           app.Meta
}

// StartServer starts a JVM with the framework of an API level, and waits until it answers.
func (b *Build) StartServer(ctx context.Context, api int) (*Server, error) {
	vm, err := b.startJVM(ctx, api, "ServerProcess")
	if err != nil {
		return nil, err
	}
	return &Server{jvm: vm}, nil
}

// Close ends the JVM.
func (s *Server) Close() error { return s.jvm.close() }

// Serve is one life of the server, for sim.Options.DeviceServer.
func (s *Server) Serve(p *shell.Process, os *phone.Phone) (err error) {
	s.serving.Lock()
	defer s.serving.Unlock()
	life := &serverLife{process: p, os: os}
	defer func() { life.child.Stop() }()
	if life.log, err = devserver.FollowLog(p, os); err != nil {
		return err
	}
	for answer := (call{}); ; {
		// The JVM outlives the process, whose end it learns of from its stdin.
		r, err := s.jvm.call(context.WithoutCancel(p.Ctx), answer)
		if err != nil || r.Ask.Op == "start" {
			return err
		}
		if answer, err = life.answer(r.Ask); err != nil {
			return err
		}
	}
}

type serverLife struct {
	process     *shell.Process
	os          *phone.Phone
	log         func() []byte
	logFollowed bool
	window      hierarchy.Window
	child       *devserver.Shell
	// down is when the finger went down. Robolectric's own clock stands still.
	down time.Time
}

func (l *serverLife) answer(q question) (answer call, err error) {
	ctx, os := l.process.Ctx, l.os
	switch answer = (call{}); q.Op {
	case "read":
		data := make([]byte, 4096)
		n, _ := l.process.Stdin.Read(data) // No data is the end.
		answer["data"] = data[:n]
	case "write":
		_, _ = l.process.Stdout.Write(q.Data) // If the host has left, the next read says so.
	case "log":
		answer["data"], answer["ok"], l.logFollowed = l.log(), l.logFollowed, true
	case "screen":
		answer["display"] = devserver.Display(os)
	case "window":
		l.window, _ = os.ReadWindow(ctx, l.window) // A failure is a null root.
		answer["package"], answer["root"] = l.window.Package, l.window.Root
	case "screenshot":
		os.Screenshot(ctx, func(frame paint.Frame) { answer["data"] = fastpng.Append(nil, frame.Picture()) })
	case "touch":
		if app.TouchAction(q.Action) == app.Down {
			l.down = time.Now()
		}
		event := app.TouchEvent{Action: app.TouchAction(q.Action), X: q.X, Y: q.Y, Elapsed: time.Since(l.down)}
		answer["ok"] = os.Deliver(ctx, func() { os.Touch(event) })
	case "key":
		answer["ok"] = os.Deliver(ctx, func() { os.Keys(phone.Press(q.Code, q.Meta)[q.Action]) })
	case "keys":
		answer["keys"], _ = phone.Typing(q.Text)
	case "setText":
		answer["ok"], _ = os.EditFocused(ctx, func(string) string { return q.Text })
	case "shell":
		l.child.Stop()
		l.child = devserver.StartShell(l.process, q.Text)
	case "script":
		var stdout, stderr bytes.Buffer
		answer["ok"] = l.child.Run(q.Text, q.Mark, time.Duration(q.Millis)*time.Millisecond, &stdout, &stderr)
		answer["data"], answer["stderr"] = stdout.Bytes(), stderr.String()
	default:
		err = errors.New("the device server asks the unknown question " + q.Op)
	}
	return answer, err
}
