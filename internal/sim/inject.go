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
func (p *Phone) Inject(kind failures.Kind, times int) { p.Failures.Inject(kind, times) }

// Fired counts the times that a failure has fired since the phone started.
func (p *Phone) Fired(kind failures.Kind) int { return p.Failures.Fired(kind) }

// SetDelays replaces all the delays. Input that is already late stays so.
func (p *Phone) SetDelays(delays failures.Delays) { p.Failures.SetDelays(delays) }

// ClearFailures switches off every failure and delay, the transport's too, and
// dismisses any dialog. A hung app stays hung until it is stopped.
func (p *Phone) ClearFailures() {
	p.Failures.Clear()
	p.CloseDialogs()
	p.daemon.ClearFailures()
}

// Exec runs SQL on a running app's database, behind the app's back.
// A CREATE or a PRAGMA names the database as app.
func (p *Phone) Exec(pkg, statement string) error {
	database, err := p.Database(pkg)
	if err != nil {
		return err
	}
	return database.Exec(statement)
}

// Checkpoint moves a running app's write-ahead log into the main file.
func (p *Phone) Checkpoint(pkg string) error {
	database, err := p.Database(pkg)
	if err != nil {
		return err
	}
	return database.Checkpoint()
}

// Snapshot is the apps' data at one moment.
type Snapshot = phone.Snapshot

// Restore does what loading an emulator's snapshot does: it returns at once, with the
// connections lost, the phone offline for Options.RestartTime, and the older data in place.
func (p *Phone) Restore(snapshot *Snapshot) error {
	p.daemon.SetOffline(true)
	defer time.AfterFunc(p.restartTime, func() { p.daemon.SetOffline(false) })
	return p.Phone.Restore(snapshot)
}
