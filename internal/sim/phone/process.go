package phone

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/logd"
	"github.com/cartproof/cartproof/internal/sim/panics"
	"github.com/cartproof/cartproof/internal/sim/shell"
)

// Why a process gave no answer.
var (
	ErrNotRunning    = errors.New("the app is not running")
	ErrNotResponding = errors.New("the app is not responding")
)

// process is one life of an app.
type process struct {
	phone      *Phone
	inst       *installation
	pid        int
	ctx        context.Context
	cancel     context.CancelFunc
	unregister func()
	// responsive ends when the process hangs or dies.
	responsive context.Context
	hang       context.CancelFunc

	// Only the main thread uses these two. app is nil until Start has returned,
	// and idle is closed when the app next stops working.
	app  app.Process
	idle chan struct{}

	database atomic.Pointer[app.Database]
}

// spawn starts a process. The caller holds the lock.
func (p *Phone) spawn(inst *installation) *process {
	pr := &process{phone: p, inst: inst, pid: p.Machine.NewPID()}
	pr.ctx, pr.cancel = context.WithCancel(p.life)
	pr.responsive, pr.hang = context.WithCancel(pr.ctx)
	pr.unregister = p.Machine.Register(shell.Task{PID: pr.pid, Name: inst.pkg.Package, User: inst.pkg.User, Kill: pr.kill})
	inst.process = pr
	p.Log.Write(event("am_proc_start", "[0,%d,%d,%s,next-top-activity,{%s}]", pr.pid, inst.pkg.User.ID, inst.pkg.Package, inst.pkg.Component()))
	pr.post(func() error {
		if err := inst.checkFiles(); err != nil {
			return err
		}
		started, err := inst.app.Start(pr.ctx, pr.system())
		if err != nil {
			return fmt.Errorf("unable to start activity: %w", err)
		}
		pr.app = started
		if database, ok := started.(app.Database); ok {
			inst.noteFiles()
			pr.database.Store(&database)
		}
		return nil
	})
	return pr
}

func (pr *process) system() app.System {
	p := pr.phone
	return app.System{
		DataDir: pr.inst.dataDir, Screen: p.Screen(), Window: p.Window(), Density: p.Density(),
		Dial: pr.dial,
		Post: func(work func()) {
			pr.post(func() error { work(); return nil })
		},
		ShowKeyboard:      pr.showKeyboard,
		RequestPermission: pr.requestPermission,
		Finish:            pr.finish,
		Crash:             pr.crash,
		Log: func(priority byte, tag, message string) {
			if pr.ctx.Err() == nil {
				p.Log.Write(logd.Entry{PID: pr.pid, Priority: priority, Tag: tag, Message: message})
			}
		},
		WriteDelay: func() time.Duration { return p.Failures.Delays().Write },
	}
}

// post queues work for the main thread.
func (pr *process) post(work func() error) { pr.inst.main.post(func() { pr.run(work) }) }

// run does work unless the process is hung or dead. An error or a panic crashes the app.
func (pr *process) run(work func() error) {
	if pr.responsive.Err() != nil {
		return
	}
	defer panics.Recover(pr.crash)
	if err := work(); err != nil {
		pr.crash(err)
	}
	if pr.idle != nil && !pr.working() {
		close(pr.idle)
		pr.idle = nil
	}
}

func (pr *process) working() bool {
	worker, ok := pr.app.(app.Worker)
	return ok && worker.Working()
}

// call is post that waits. Once it returns, work has finished or will never start.
func (pr *process) call(ctx context.Context, work func() error) error {
	var taken atomic.Bool
	done := make(chan struct{})
	pr.inst.main.post(func() {
		defer close(done)
		if !taken.Swap(true) {
			pr.run(work)
		}
	})
	select {
	case <-done:
	case <-ctx.Done():
	case <-pr.responsive.Done():
	}
	if taken.Swap(true) {
		<-done
	}
	switch {
	case pr.ctx.Err() != nil:
		return ErrNotRunning
	case pr.responsive.Err() != nil:
		return ErrNotResponding
	}
	return ctx.Err()
}

// end takes the process off the phone, and has the main thread clean up. The caller holds the lock.
func (pr *process) end() {
	p := pr.phone
	if pr.inst.process != pr {
		return
	}
	pr.inst.process = nil
	if p.front == pr {
		p.front = nil
	}
	if p.dialog != nil && p.dialog.about == pr.inst.pkg.Package {
		p.dialog = nil
	}
	pr.cancel()
	pr.unregister()
	p.Log.Write(event("am_proc_died", "[0,%d,%s,0,2]", pr.pid, pr.inst.pkg.Package))
	pr.inst.main.post(func() {
		defer panics.Recover(nil) // It is dead already.
		if pr.app != nil {
			pr.app.Kill()
		}
	})
}

// kill is SIGKILL, which is no crash.
func (pr *process) kill() {
	pr.phone.mu.Lock()
	defer pr.phone.mu.Unlock()
	pr.end()
}

func (pr *process) finish() {
	pr.phone.mu.Lock()
	defer pr.phone.mu.Unlock()
	if pr.phone.front == pr {
		pr.phone.bringForward(nil)
	}
}

// event is an entry of the system server's in the events buffer.
func event(tag, format string, fields ...any) logd.Entry {
	return logd.Entry{Buffer: logd.Events, PID: systemServerPID, Priority: 'I', Tag: tag, Message: fmt.Sprintf(format, fields...)}
}
