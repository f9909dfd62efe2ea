package sim

import (
	"time"

	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/phone"
)

// Transport returns the daemon, which has the failures of connections and tunnels.
func (p *Phone) Transport() *adbd.Server { return p.daemon }

// Inject makes a failure fire the next so many times, or [failures.Always]. Zero switches it off.
func (p *Phone) Inject(kind failures.Kind, times int) { p.os.Failures.Inject(kind, times) }

// Fired counts the times that a failure has fired since the phone started.
func (p *Phone) Fired(kind failures.Kind) int { return p.os.Failures.Fired(kind) }

// Injected counts the touches, and the keys other than modifiers and deletions,
// that the phone has been sent.
func (p *Phone) Injected() (touches, keys int) { return p.os.Injected() }

// SetDelays replaces all the delays. Input that is already late stays so.
func (p *Phone) SetDelays(delays failures.Delays) { p.os.Failures.SetDelays(delays) }

// ClearFailures switches off every failure and delay, the transport's too, and
// dismisses any dialog. A hung app stays hung until it is stopped.
func (p *Phone) ClearFailures() {
	p.os.Failures.Clear()
	p.os.CloseDialogs()
	p.daemon.ClearFailures()
}

// CrashApp ends an app with an uncaught exception.
func (p *Phone) CrashApp(pkg string) error { return p.os.CrashApp(pkg) }

// CrashAppNatively ends an app with a segmentation fault.
func (p *Phone) CrashAppNatively(pkg string) error { return p.os.CrashAppNatively(pkg) }

// HangApp stops an app's main thread, which the system reports as an ANR.
func (p *Phone) HangApp(pkg string) error { return p.os.HangApp(pkg) }

// KillApp ends an app's process without a crash. The launcher takes its place.
func (p *Phone) KillApp(pkg string) error { return p.os.KillApp(pkg) }

// RestartApp is KillApp, but an app that was in front comes back in a new process.
func (p *Phone) RestartApp(pkg string) error { return p.os.RestartApp(pkg) }

// HangSystemUI puts the ANR dialog of another package on top of every app.
func (p *Phone) HangSystemUI() { p.os.HangSystemUI() }

// Exec runs SQL on a running app's database, behind the app's back.
// A CREATE or a PRAGMA names the database as app.
func (p *Phone) Exec(pkg, statement string) error {
	database, err := p.os.Database(pkg)
	if err != nil {
		return err
	}
	return database.Exec(statement)
}

// Checkpoint moves a running app's write-ahead log into the main file.
func (p *Phone) Checkpoint(pkg string) error {
	database, err := p.os.Database(pkg)
	if err != nil {
		return err
	}
	return database.Checkpoint()
}

// Snapshot is the apps' data at one moment.
type Snapshot = phone.Snapshot

// Save takes a snapshot. The app in front restarts.
func (p *Phone) Save() (*Snapshot, error) { return p.os.Save() }

// Restore does what loading an emulator's snapshot does: it returns at once, with the
// connections lost, the phone offline for Options.RestartTime, and the older data in place.
func (p *Phone) Restore(snapshot *Snapshot) error {
	p.daemon.SetOffline(true)
	p.daemon.DropConnections()
	defer time.AfterFunc(p.restartTime, func() { p.daemon.SetOffline(false) })
	return p.os.Restore(snapshot)
}
