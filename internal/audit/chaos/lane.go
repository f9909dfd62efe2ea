package chaos

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/device"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/server/fleet"
	"github.com/cartproof/cartproof/internal/sim"
)

// lane is one phone, with a bridge and a fleet of its own. So every call that a
// fault may strike is known to belong to one episode.
type lane struct {
	run      *run
	name     string
	phone    *env.Phone
	device   *adb.Device
	relay    *relay
	snapshot *sim.Snapshot
	bridge   *device.Bridge
	backend  *api.Client
	worker   *rollout.Worker
	fleet    *fleet.Fleet
	// profile's deadline is changed only between steps, and is otherwise deadline.
	profile  *profile.Profile
	deadline time.Duration

	// episode is the one being played, and storm its storm. Rehearsals and the
	// fleet's probes have no storm.
	episode  *episode
	storm    atomic.Pointer[storm]
	session  api.Session
	sessions sync.Map
}

func (r *run) newLane(ctx context.Context, phone *env.Phone) (l *lane, err error) {
	l = &lane{run: r, name: phone.Worker.Frontend.Name(), phone: phone, device: phone.Device, profile: profile.Default()}
	l.deadline = l.profile.Settle.Deadline
	if r.ADB {
		if l.relay, err = startRelay(ctx, r.adbHome(), phone.Sim.Addr()); err != nil {
			return nil, err
		}
		l.device = l.relay.server.Client().Device(phone.Sim.Addr())
	}
	l.bridge = device.New(l.device, device.Options{Name: l.name, BuiltinAPK: android.APK(), WrapShell: l.wrapShell})
	l.backend = api.NewClient(r.env.Store.PrivateURL()+lanePrefix+l.name, r.key)
	r.proxy.lanes.Store(l.name, l)

	l.worker = &rollout.Worker{Frontend: frontend{l.bridge, l}, Target: rollout.Target{Profile: l.profile, Backend: l.backend}, Out: r.Out, Listen: l.listen}
	l.fleet = fleet.New(fleet.Options{Out: r.Out, OnWait: func(time.Duration) { l.acquired() }})
	l.fleet.Add(fleet.Phone, l.worker, true)
	return l, nil
}

func (l *lane) close(ctx context.Context) {
	ended, end := context.WithCancel(ctx)
	end()
	l.fleet.Drain(ended)
	_ = l.bridge.Close(ctx) // The phone is about to go, with all that could be put back on it.
	l.backend.Close()
	if l.relay != nil {
		_ = l.device.Close()
		l.relay.kill()
	}
}

// frontend tells the proxy of each session's token before the app can use it.
type frontend struct {
	rollout.Frontend
	lane *lane
}

func (f frontend) Reset(ctx context.Context, p *profile.Profile, session api.Session) (map[string]string, error) {
	lanes := &f.lane.run.proxy.lanes
	lanes.Delete(f.lane.session.Token)
	f.lane.session = session
	lanes.Store(session.Token, f.lane)
	return f.Frontend.Reset(ctx, p, session)
}

// shell makes a moment of each script's beginning and end.
type shell struct {
	lane         *lane
	calm, stormy adb.Runner
}

func (l *lane) wrapShell(bare adb.Runner) adb.Runner {
	if l.run.WrapShell != nil {
		return shell{l, bare, l.run.WrapShell(bare)}
	}
	return shell{l, bare, bare}
}

func (sh shell) Run(ctx context.Context, script string) (adb.Output, error) {
	return sh.around(ctx, func(r adb.Runner) (adb.Output, error) { return r.Run(ctx, script) })
}

func (sh shell) Stream(ctx context.Context, script string, stdout io.Writer) (adb.Output, error) {
	return sh.around(ctx, func(r adb.Runner) (adb.Output, error) { return r.Stream(ctx, script, stdout) })
}

func (sh shell) around(ctx context.Context, run func(adb.Runner) (adb.Output, error)) (adb.Output, error) {
	runner := sh.calm
	if s := sh.lane.storm.Load(); s != nil {
		runner = sh.stormy
		s.tick(func() { s.scripts++ })
		defer s.tick(nil)
	}
	out, err := run(runner)
	if _, unanswered := errors.AsType[*adb.Error](err); unanswered && sh.lane.relay != nil {
		sh.lane.relay.mend(ctx)
	}
	return out, err
}

// rest plays a calm episode, which any leftover of a fault would spoil, and then
// closes what may rightly stay open between episodes.
func (l *lane) rest(ctx context.Context) error {
	s, err := l.run.cast(0)
	if err == nil {
		err = l.rehearse(ctx, s)
	}
	if err == nil {
		err = l.phone.Sim.KillApp(l.profile.App.Package)
	}
	if err == nil {
		l.snapshot, err = l.phone.Sim.Save()
	}
	if err != nil {
		return fmt.Errorf("bringing %s to rest: %w", l.name, err)
	}
	l.backend.Close()
	l.run.env.Clients[0].Close()
	return nil
}
