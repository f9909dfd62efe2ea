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
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/server/fleet"
	"github.com/cartproof/cartproof/internal/sim"
)

// testPhone is one phone, with a bridge and a fleet of its own. So every call that a
// failure may strike is known to belong to one episode.
type testPhone struct {
	run      *run
	name     string
	phone    *env.Phone
	device   *adb.Device
	relay    *relay
	snapshot *sim.Snapshot
	bridge   *device.Bridge
	// builtin is whether the bridge uses the device server. The first baseline settles it.
	builtin bool
	backend *api.Client
	worker  *rollout.Worker
	fleet   *fleet.Fleet
	// profile's deadline is changed only between steps, and is otherwise deadline.
	profile  *profile.Profile
	deadline time.Duration

	// episode is the one being played, and injector is its own. Baselines and the
	// fleet's probes have none.
	episode  *episode
	injector atomic.Pointer[injector]
	session  api.Session
	sessions sync.Map
}

func (r *run) newTestPhone(ctx context.Context, phone *env.Phone) (tp *testPhone, err error) {
	tp = &testPhone{run: r, name: phone.Worker.Frontend.Name(), phone: phone, device: phone.Device, profile: profile.Default()}
	backendURL := r.env.Store.PrivateURL()
	if r.Grocer {
		if tp.profile, err = profile.Parse(grocerProfile); err != nil {
			return nil, err
		}
		backendURL = r.shop.URL
	}
	tp.deadline = tp.profile.Settle.Deadline
	if r.ADB {
		if tp.relay, err = startRelay(ctx, r.adbHome(), phone.Sim.Addr()); err != nil {
			return nil, err
		}
		tp.device = tp.relay.server.Client().Device(phone.Sim.Addr())
	}
	tp.bridge = device.New(tp.device, device.Options{
		Name: tp.name, BuiltinAPK: android.APK(),
		Driver: r.Driver, ServerJar: android.Server(), WrapShell: tp.wrapShell, WrapServer: tp.wrapServer,
	})
	tp.backend = api.NewClient(backendURL+phonePrefix+tp.name, r.key)
	r.proxy.testPhones.Store(tp.name, tp)

	tp.worker = &rollout.Worker{Frontend: frontend{tp.bridge, tp}, Target: rollout.Target{Profile: tp.profile, Backend: tp.backend}, Out: r.Out, Listen: tp.listen}
	tp.fleet = fleet.New(fleet.Options{Out: r.Out, OnWait: func(time.Duration) { tp.acquired() }})
	tp.fleet.Add(fleet.Phone, tp.worker, true)
	return tp, nil
}

func (tp *testPhone) close(ctx context.Context) {
	ended, end := context.WithCancel(ctx)
	end()
	tp.fleet.Drain(ended)
	_ = tp.bridge.Close(ctx) // The phone is about to go, with all that could be put back on it.
	tp.backend.Close()
	if tp.relay != nil {
		_ = tp.device.Close()
		tp.relay.kill()
	}
}

// frontend tells the proxy of each session's token before the app can use it.
type frontend struct {
	rollout.Frontend
	testPhone *testPhone
}

func (f frontend) Reset(ctx context.Context, p *profile.Profile, session api.Session) (map[string]string, error) {
	testPhones := &f.testPhone.run.proxy.testPhones
	testPhones.Delete(f.testPhone.session.Token)
	f.testPhone.session = session
	testPhones.Store(session.Token, f.testPhone)
	return f.Frontend.Reset(ctx, p, session)
}

// shell tells the injector of each script's beginning and end.
type shell struct {
	testPhone      *testPhone
	plain, wrapped adb.Runner
}

func (tp *testPhone) wrapShell(bare adb.Runner) adb.Runner {
	if tp.run.WrapShell != nil {
		return shell{tp, bare, tp.run.WrapShell(bare)}
	}
	return shell{tp, bare, bare}
}

func (sh shell) Run(ctx context.Context, script string) (adb.Output, error) {
	return sh.around(ctx, func(r adb.Runner) (adb.Output, error) { return r.Run(ctx, script) })
}

func (sh shell) Stream(ctx context.Context, script string, stdout io.Writer) (adb.Output, error) {
	return sh.around(ctx, func(r adb.Runner) (adb.Output, error) { return r.Stream(ctx, script, stdout) })
}

func (sh shell) around(ctx context.Context, run func(adb.Runner) (adb.Output, error)) (adb.Output, error) {
	return around(ctx, sh.testPhone, sh.plain, sh.wrapped, run)
}

// wrapServer tells the injector of the beginning and end of each request to the device server.
func (tp *testPhone) wrapServer(plain driver.Exchange) driver.Exchange {
	wrapped := plain
	if tp.run.WrapServer != nil {
		wrapped = tp.run.WrapServer(plain)
	}
	return func(ctx context.Context, request protocol.Request) (driver.Reply, error) {
		return around(ctx, tp, plain, wrapped, func(exchange driver.Exchange) (driver.Reply, error) { return exchange(ctx, request) })
	}
}

// around makes one call of the phone: the wrapped way while failures may strike, and otherwise the plain way.
func around[Way, Result any](ctx context.Context, tp *testPhone, plain, wrapped Way, call func(Way) (Result, error)) (Result, error) {
	way := plain
	if in := tp.injector.Load(); in != nil {
		way = wrapped
		in.tick(func() { in.scripts++ })
		defer in.tick(nil)
	}
	result, err := call(way)
	if _, unanswered := errors.AsType[*adb.Error](err); unanswered && tp.relay != nil {
		tp.relay.repair(ctx)
	}
	return result, err
}

// rest plays a baseline, which any leftover of a failure would spoil, and then
// closes what may rightly stay open between episodes.
func (tp *testPhone) rest(ctx context.Context) error {
	s, err := tp.run.drawScenario(0)
	if err == nil {
		err = tp.playBaseline(ctx, s)
	}
	if err == nil {
		// The bridge keeps one shell for reads that come with no screen, which it opens when it first needs it.
		_, err = tp.bridge.Records(ctx)
	}
	if err == nil {
		err = tp.phone.Sim.KillApp(tp.profile.App.Package)
	}
	if err == nil {
		tp.snapshot, err = tp.phone.Sim.Save()
	}
	if err != nil {
		return fmt.Errorf("bringing %s to rest: %w", tp.name, err)
	}
	name, _ := tp.bridge.Driver()
	tp.builtin = name == driver.BuiltinName
	tp.backend.Close()
	tp.run.env.Clients[0].Close()
	return nil
}
