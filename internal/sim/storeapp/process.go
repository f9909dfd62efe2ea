package storeapp

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/panics"
	"github.com/cartproof/cartproof/internal/sim/roomdb"
)

// process is the app's main thread. Its database and network work is a job,
// which runs elsewhere, one at a time.
type process struct {
	ctx   context.Context // the process's lifetime
	sys   app.System
	store *store
	fonts *paint.Fonts
	run   string

	// shown is nil before the first Resume.
	shown   *session
	page    *page
	job     *job
	held    []func()
	inputs  int
	finger  *point // where it went down
	keyDown bool
	// tree is the last answer of Tree, and stands while its marker does and no
	// input has been handled.
	tree *tree
}

type job struct {
	cancel context.CancelFunc
	done   chan struct{}
}

var (
	_ app.Database = (*process)(nil)
	_ app.Editor   = (*process)(nil)
	_ app.Worker   = (*process)(nil)
)

func newProcess(ctx context.Context, sys app.System, db *roomdb.DB, fonts *paint.Fonts) *process {
	return &process{
		ctx: ctx, sys: sys, fonts: fonts,
		store: &store{db: db, front: newStorefront(sys), writeDelay: sys.WriteDelay},
		run:   fmt.Sprintf("%08x", rand.Uint32()),
	}
}

func (p *process) Resume(extras map[string]string) error {
	token := extras[wire.TokenExtra]
	if p.shown != nil && (token == "" || token == p.shown.token) {
		return nil
	}
	p.held, p.page = nil, nil
	p.show(session{token: token, screen: notice("Loading…")})
	p.begin(func(ctx context.Context, show func(session)) (session, error) {
		return p.store.open(ctx, token, show)
	})
	return nil
}

// Pause forgets what was pressed, as its release will go to another window.
func (p *process) Pause() error {
	p.finger, p.keyDown = nil, false
	return nil
}

func (p *process) Kill() {
	if p.job != nil {
		p.job.cancel()
		<-p.job.done
	}
	p.store.front.close()
	if err := p.store.db.Kill(); err != nil {
		p.sys.Log('W', logTag, "closing the database: "+err.Error())
	}
}

func (p *process) Working() bool { return p.job != nil }

func (p *process) Checkpoint() error { return p.store.db.Checkpoint() }

func (p *process) Exec(statement string) error { return p.store.db.Exec(statement) }

// send starts an operation. Input is held until its reply is on the screen.
func (p *process) send(op, text string) {
	if op == "" {
		return
	}
	token := p.shown.token
	p.begin(func(ctx context.Context, _ func(session)) (session, error) {
		return p.store.send(ctx, token, op, text)
	})
}

// begin starts a job, in place of any other. The job may show sessions on its
// way to the one that it returns.
func (p *process) begin(work func(ctx context.Context, show func(session)) (session, error)) {
	ctx, cancel := context.WithCancel(p.ctx)
	previous, current := p.job, &job{cancel: cancel, done: make(chan struct{})}
	p.job = current
	post := func(result func()) {
		p.sys.Post(func() {
			if p.job == current {
				result()
			}
		})
	}
	go func() {
		defer close(current.done)
		defer cancel()
		defer panics.Recover(p.sys.Crash)
		if previous != nil {
			previous.cancel()
			<-previous.done
		}
		last, err := work(ctx, func(s session) { post(func() { p.show(s) }) })
		switch {
		case ctx.Err() != nil:
		case err != nil:
			p.sys.Crash(err)
		default:
			post(func() { p.finish(last) })
		}
	}()
}

func (p *process) finish(s session) {
	p.job = nil
	p.show(s)
	for p.job == nil && len(p.held) > 0 {
		next := p.held[0]
		p.held = p.held[1:]
		next()
	}
}

func (p *process) show(s session) {
	p.shown, p.tree = &s, nil
	p.page = newPage(&s.screen, p.sys.Window, p.page)
}

// handle acts on an input now, or once the pending request has had its reply.
func (p *process) handle(input func()) {
	if p.job != nil {
		p.held = append(p.held, input)
		return
	}
	p.tree = nil
	input()
}

func (p *process) marker() wire.Marker {
	busy := p.job != nil || p.finger != nil || p.keyDown
	return wire.Marker{Busy: busy, Revision: p.shown.revision, Inputs: p.inputs, Run: p.run}
}

// notice is a screen of the app's own, for when it has none from the backend.
func notice(text string) wire.Screen {
	whole := wire.Box{0, 0, wire.Width, wire.Height}
	return wire.Screen{Root: wire.Node{Kind: wire.Group, Box: whole, Fill: 0xFFFFFFFF, Children: []wire.Node{
		{Kind: wire.Text, Box: whole, Text: text, Ink: 0xFF555555, Size: 16, Align: wire.Center, Pad: 24, Lines: 3},
	}}}
}
