package phone

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/panics"
	"github.com/cartproof/cartproof/internal/sim/sysui"
)

// Launch is an activity on its way to the front.
type Launch struct {
	// Cold says that a process was started, and WasInFront that nothing had to move.
	Cold, WasInFront bool
	// Lost says that the process was killed before it had a window.
	Lost    bool
	process *process
}

// Wait returns once the activity has resumed.
func (l Launch) Wait(ctx context.Context) error {
	if l.Lost {
		const launchTimeout = 10 // times the delay, as on Android
		return cmp.Or(app.Sleep(ctx, launchTimeout*l.process.phone.spec.KillDelay), ErrNotResponding)
	}
	return l.process.call(ctx, func() error { return nil })
}

// Launch brings an app to the front and hands it an intent's extras.
func (p *Phone) Launch(name string, extras map[string]string) (Launch, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	inst := p.packages[name]
	if inst == nil || !inst.installed {
		return Launch{}, fmt.Errorf("%s: %w", name, ErrUnknownPackage)
	}
	launch := p.launch(inst, extras)
	if launch.Lost = launch.Cold && time.Now().Before(inst.killUntil); launch.Lost {
		p.lose(launch.process)
	}
	return launch, nil
}

// LoseLaunch kills the process of a launch, as the removal of the app's old task can.
func (p *Phone) LoseLaunch(launch Launch) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lose(launch.process)
}

// lose needs the lock. API 34 leaves the activity in front, with no window; others show the launcher.
func (p *Phone) lose(pr *process) {
	if pr.end(); p.API() == 34 {
		p.orphan = pr.inst
	}
}

func (p *Phone) hasOrphan() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.orphan != nil
}

// Open launches an app as a tap on its icon does.
func (p *Phone) Open(name string) {
	_, _ = p.Launch(name, nil) // an app that has just been uninstalled opens nothing
}

// launch needs the lock.
func (p *Phone) launch(inst *installation, extras map[string]string) Launch {
	if !inst.pkg.System {
		p.orphan = nil
	}
	pr := inst.process
	launch := Launch{Cold: pr == nil, WasInFront: pr != nil && pr == p.front}
	if launch.Cold {
		pr = p.spawn(inst)
		if p.dialog != nil && p.dialog.about == inst.pkg.Package {
			p.dialog = nil
		}
	}
	p.bringForward(pr)
	pr.post(func() error { return pr.app.Resume(extras) })
	launch.process = pr
	return launch
}

// bringForward pauses the app in front, and puts next there. It needs the lock.
func (p *Phone) bringForward(next *process) {
	if old := p.front; old != nil && old != next {
		old.post(func() error { return old.app.Pause() })
	}
	p.front = next
}

// top returns the app in front, and the dialog over it if there is one.
func (p *Phone) top() (*process, *dialog) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.front == nil {
		p.launch(p.packages[sysui.LauncherPackage], nil)
	}
	return p.front, p.dialog
}

// Focus tells what is in front.
type Focus struct {
	Package Package
	PID     int
	// Window is the title of the window that gets keys: the activity's, or a dialog's.
	Window string
}

// Focus tells what is in front.
func (p *Phone) Focus() Focus {
	front, dialog := p.top()
	pkg := front.inst.pkg
	focus := Focus{pkg, front.pid, pkg.Package + "/" + pkg.Class()}
	if dialog != nil {
		focus.Window = dialog.title
	}
	return focus
}

func (p *Phone) goHome() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dialog, p.orphan, p.typing = nil, nil, nil
	p.bringForward(nil)
}

// ForceStop ends an app's process, and returns when its files are closed.
func (p *Phone) ForceStop(name string) {
	if inst, err := p.find(name); err == nil {
		_ = p.whileStopped(inst, "from pid 0", nil) // no work, so no error
	}
}

// whileStopped force-stops an app, and does work, if any, before it can start again.
func (p *Phone) whileStopped(inst *installation, reason string, work func() error) error {
	name, result := inst.pkg.Package, make(chan error, 1)
	p.mu.Lock()
	if p.orphan == inst {
		p.orphan = nil
	}
	if pr := inst.process; pr != nil {
		if p.API() == 34 && p.front == pr {
			inst.killUntil = time.Now().Add(p.spec.KillDelay)
		}
		p.Log.Write(event("am_kill", "[0,%d,%s,0,stop %[2]s due to %s]", pr.pid, name, reason))
		pr.end()
	}
	if p.dialog != nil && p.dialog.about == name {
		p.dialog = nil
	}
	inst.lastCrash = time.Time{}
	inst.main.post(func() {
		defer close(result)
		defer panics.Recover(func(err error) { result <- err })
		if work != nil {
			result <- work()
		}
	})
	p.mu.Unlock()
	return <-result
}

func (p *Phone) running(name string) (*process, error) {
	inst, err := p.find(name)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if inst.process == nil {
		return nil, fmt.Errorf("%s: %w", name, ErrNotRunning)
	}
	return inst.process, nil
}

// KillApp ends an app's process as the low-memory killer does. That is no crash.
func (p *Phone) KillApp(name string) error {
	pr, err := p.running(name)
	if err == nil {
		pr.kill()
	}
	return err
}

// RestartApp kills an app's process and, if it was in front, starts a new one
// with no extras, as Android does for an activity that is being shown.
func (p *Phone) RestartApp(name string) error {
	pr, err := p.running(name)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	wasInFront := p.front == pr
	if pr.end(); wasInFront {
		p.launch(pr.inst, nil)
	}
	return nil
}
