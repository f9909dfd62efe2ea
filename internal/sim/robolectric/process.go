package robolectric

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"sync"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

// Android's KeyEvent has these values.
const (
	keyPress, keyRelease = 0, 1
	keyV                 = app.KeyA + 'v' - 'a'
)

var errDead = errors.New("the app is not running")

// process stands for the app in the JVM. There the window is the whole display,
// so coordinates move by the window's corner on their way in and out.
type process struct {
	// ctx does not end with the process, whose JVM goes on to serve the next.
	ctx    context.Context
	host   *Host
	sys    app.System
	tunnel *tunnel
	tree   *app.View

	mu   sync.Mutex
	dead bool
}

var (
	_ app.Database = (*process)(nil)
	_ app.Editor   = (*process)(nil)
)

func startProcess(ctx context.Context, host *Host, sys app.System) (*process, error) {
	t, err := openTunnel(ctx, sys)
	if err != nil {
		return nil, err
	}
	p := &process{ctx: context.WithoutCancel(ctx), host: host, sys: sys, tunnel: t}
	err = p.do(call{
		"op": "start", "dataDir": sys.DataDir, "devicePort": wire.DevicePort, "hostPort": t.port,
		"qualifiers": qualifiers(sys.Window.Dx(), sys.Window.Dy(), sys.Density),
	})
	if err != nil {
		t.close()
		return nil, err
	}
	return p, nil
}

func (p *process) ask(c call) (reply, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.dead {
		return reply{}, errDead
	}
	p.dead = c["op"] == "kill"
	return p.host.jvm.call(p.ctx, c)
}

func (p *process) do(c call) error {
	_, err := p.ask(c)
	return err
}

func (p *process) Resume(extras map[string]string) error {
	return p.do(call{"op": "resume", "extras": extras})
}

func (p *process) Pause() error { return p.do(call{"op": "pause"}) }

func (p *process) Touch(event app.TouchEvent) error {
	corner := p.sys.Window.Min
	return p.do(call{
		"op": "touch", "action": event.Action, "elapsed": event.Elapsed.Milliseconds(),
		"x": event.X - float64(corner.X), "y": event.Y - float64(corner.Y),
	})
}

func (p *process) Key(event app.KeyEvent) error {
	action := keyPress
	switch {
	case event.Up:
		action = keyRelease
	case event.Code == app.KeyPaste || (event.Code == keyV && event.Meta&app.Ctrl != 0):
		return nil // Paste presses it, once the clipboard has its text.
	}
	return p.do(call{"op": "key", "action": action, "code": event.Code, "meta": event.Meta, "rune": event.Rune, "repeat": event.Repeat})
}

func (p *process) Paste(text string) error {
	if err := p.do(call{"op": "copy", "text": text}); err != nil {
		return err
	}
	return p.do(call{"op": "key", "action": keyPress, "code": app.KeyPaste})
}

func (p *process) SetText(field *app.View, text string) error {
	path, found := pathTo(p.tree, field)
	if !found {
		return errors.New("that view is not on the current screen")
	}
	return p.do(call{"op": "setText", "path": path, "text": text})
}

func pathTo(from, target *app.View) (indexes []int, found bool) {
	if from == nil || from == target {
		return []int{}, from != nil
	}
	for _, child := range from.Children {
		if rest, found := pathTo(child, target); found {
			return append([]int{child.Index}, rest...), true
		}
	}
	return nil, false
}

func (p *process) Tree() (*app.View, error) {
	r, err := p.ask(call{"op": "tree"})
	if p.tree = r.Tree; p.tree != nil {
		for view := range p.tree.All() {
			view.Bounds = view.Bounds.Add(p.sys.Window.Min)
		}
	}
	return p.tree, err
}

func (p *process) Draw(dst paint.Frame) error {
	r, err := p.ask(call{"op": "draw"})
	if err != nil {
		return err
	}
	picture, err := png.Decode(bytes.NewReader(r.PNG))
	if err == nil {
		paint.NewCanvas(dst, nil).Image(p.sys.Window, picture)
	}
	return err
}

func (p *process) Checkpoint() error { return p.Exec("PRAGMA wal_checkpoint(PASSIVE)") }

func (p *process) Exec(statement string) error { return p.do(call{"op": "execute", "text": statement}) }

// Kill cuts the tunnel first, so that a request in flight never gets its reply.
func (p *process) Kill() {
	p.tunnel.close()
	if err := p.do(call{"op": "kill"}); err != nil {
		p.sys.Log('E', "Robolectric", err.Error())
	}
	p.host.free <- struct{}{}
}
