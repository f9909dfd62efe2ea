package phone

import (
	"errors"
	"fmt"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/logd"
	"github.com/cartproof/cartproof/internal/sim/sysui"
)

const (
	// repeatedCrash is how soon a second crash must follow to earn a dialog.
	repeatedCrash = time.Minute
	// appFlags stands for ApplicationInfo.flags in events.
	appFlags = 552124230
)

type dialog struct {
	about string // a package
	// owner is the package whose window it is, if not the system's.
	owner string
	title string
	ui    app.Process
}

// showDialog reports false if dialogs are hidden. It needs the lock.
func (p *Phone) showDialog(d *dialog) bool {
	shown := p.API() == 26 || p.settings[setting{"global", "hide_error_dialogs"}] != "1"
	if shown {
		p.dialog = d
	}
	return shown
}

// CloseDialogs dismisses any dialog of the system's, and the clipboard's preview.
func (p *Phone) CloseDialogs() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dialog, p.copied = nil, time.Time{}
}

// CrashApp ends an app with an uncaught exception.
func (p *Phone) CrashApp(name string) error {
	pr, err := p.running(name)
	if err == nil {
		pr.crash(errors.New("shell-induced crash"))
	}
	return err
}

// CrashAppNatively ends an app with a segmentation fault.
func (p *Phone) CrashAppNatively(name string) error {
	pr, err := p.running(name)
	if err != nil {
		return err
	}
	thread := name[max(0, len(name)-15):]
	pr.die(
		logd.Entry{Buffer: logd.Crash, PID: pr.pid, Priority: 'F', Tag: "libc", Message: fmt.Sprintf(
			"Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0 in tid %d (%s), pid %[1]d (%[2]s)", pr.pid, thread)},
		logd.Entry{Buffer: logd.Crash, PID: p.Machine.NewPID(), Priority: 'F', Tag: "DEBUG", Message: fmt.Sprintf(
			"*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***\nCmdline: %s\n"+
				"pid: %d, tid: %[2]d, name: %s  >>> %[1]s <<<\nsignal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0", name, pr.pid, thread)},
		// Android logs the system server's own pid for a native crash.
		event("am_crash", "[%d,0,%s,%d,Native crash,Segmentation fault,unknown,0,0]", systemServerPID, name, appFlags))
	return nil
}

func (pr *process) crash(cause error) {
	const exception = "java.lang.RuntimeException"
	name := pr.inst.pkg.Package
	pr.die(
		FatalException(pr.pid, fmt.Sprintf("Process: %s, ", name), exception+": "+cause.Error()),
		event("am_crash", "[%d,0,%s,%d,%s,%v,Looper.java,294,0]", pr.pid, name, appFlags, exception, cause))
}

// FatalException is what the Java runtime logs as a process dies. Only an app's has a prefix that names it.
func FatalException(pid int, prefix, exception string) logd.Entry {
	return logd.Entry{Buffer: logd.Crash, PID: pid, Priority: 'E', Tag: "AndroidRuntime", Message: fmt.Sprintf(
		"FATAL EXCEPTION: main\n%sPID: %d\n%s\n\tat android.os.Looper.loop(Looper.java:294)", prefix, pid, exception)}
}

// die logs a crash before anyone can see that the process is gone.
func (pr *process) die(report ...logd.Entry) {
	p, inst := pr.phone, pr.inst
	p.mu.Lock()
	defer p.mu.Unlock()
	if pr.ctx.Err() != nil {
		return
	}
	p.Log.Write(report...)
	pr.end()
	if time.Since(inst.lastCrash) < repeatedCrash {
		p.showDialog(&dialog{
			about: inst.pkg.Package, title: "Application Error: " + inst.pkg.Package,
			ui: sysui.ErrorDialog(p.Screen(), inst.pkg.Label, p.CloseDialogs, nil),
		})
	}
	inst.lastCrash = time.Now()
}

// HangApp stops an app's main thread for good. The system reports an ANR after [failures.Delays].ANR.
func (p *Phone) HangApp(name string) error {
	pr, err := p.running(name)
	if err != nil {
		return err
	}
	pr.hang()
	report := func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if pr.ctx.Err() == nil && !p.reportANR(name, pr.inst.pkg.Label, pr.pid, pr.kill) {
			pr.end()
		}
	}
	if delay := p.Failures.Delays().ANR; delay > 0 {
		time.AfterFunc(delay, report)
	} else {
		report()
	}
	return nil
}

// HangSystemUI reports an ANR of System UI, whose dialog stays on top of every app until it is dismissed.
func (p *Phone) HangSystemUI() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reportANR(sysui.BarsPackage, "System UI", systemUIPID, p.CloseDialogs)
}

// reportANR reports false if no dialog could be shown. It needs the lock.
func (p *Phone) reportANR(name, label string, pid int, closeApp func()) bool {
	reason := fmt.Sprintf("Input dispatching timed out (%s (server) is not responding. Waited 5001ms for MotionEvent)", name)
	p.Log.Write(
		event("am_anr", "[0,%d,%s,%d,%s]", pid, name, appFlags, reason),
		logd.Entry{Buffer: logd.System, PID: systemServerPID, Priority: 'E', Tag: "ActivityManager",
			Message: fmt.Sprintf("ANR in %s\nPID: %d\nReason: %s", name, pid, reason)})
	return p.showDialog(&dialog{
		about: name, title: "Application Not Responding: " + name,
		ui: sysui.ErrorDialog(p.Screen(), label, closeApp, p.CloseDialogs),
	})
}
