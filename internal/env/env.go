// Package env puts together what a run or a server needs: the backends that the
// profiles name, and phones and browsers, each with a worker to run episodes on.
package env

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/backend"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/device/browser"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/devserver"
	"github.com/cartproof/cartproof/internal/sim/grocerapp"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
	"github.com/cartproof/cartproof/internal/tempdir"
)

// Options say what to start. The zero value starts our store and no phone.
type Options struct {
	// Profiles describe the apps; the first is the default. With none, it is our store.
	Profiles []*profile.Profile
	// Sim is how many simulated phones to start, and SimApps what they have
	// installed in place of the store, and of the example's app if a profile names it.
	Sim     int
	SimApps []app.App
	// SimSpec is their API level and screen.
	SimSpec phone.Spec
	// SimListens gives each a loopback port for an adb server. Such a port takes no key.
	SimListens bool
	// Devices are serials of the adb server's devices, or AllEmulators.
	Devices []string
	// AwaitEmulators lets AllEmulators find none yet; see NewEmulators.
	AwaitEmulators bool
	// Notify, if set, is told of each device that is skipped or falls back to the stock driver, and why.
	Notify func(notice string)
	// ADB is the server that has those devices. The default is the environment's.
	ADB *adb.Client
	// Driver and UIAutomator2Jar choose the phones' driver, as in device.Options.
	Driver          string
	UIAutomator2Jar string
	// SimServer, if set, runs on simulated phones in place of the device server's twin.
	SimServer devserver.Serve
	// Browsers is how many contexts to keep in the Chromium that Chromium names: a
	// program or a CDP endpoint, or if it is empty, one on PATH.
	Browsers int
	Chromium string

	// Out holds the trajectories and our store's ledger. If it is empty, nothing is kept.
	Out    string
	Record trajectory.Record
	Origin trajectory.Origin
	Listen func(rollout.Event)

	// Tasks, Key and Storefront are for our store: its splits, the bearer key of
	// its private API (by default one that nobody else learns), and a listen address.
	Tasks      *tasks.Library
	Key        string
	Storefront string

	// WrapBackend and WrapShell let tests inject failures.
	WrapBackend func(http.Handler) http.Handler
	WrapShell   func(adb.Runner) adb.Runner
}

// Env is a running set of backends and phones. It is safe for concurrent use.
type Env struct {
	// Targets has one entry for each profile, in order.
	Targets []rollout.Target
	// Clients are the HTTP clients that the targets have as their backends.
	Clients []*api.Client
	// Store is our own backend, or nil if no profile names it.
	Store *backend.Server

	options Options
	// apk and serverJar are shared by all phones.
	apk, serverJar []byte
	descriptors    trajectory.DescriptorLimit
	// skipped has the notices that Notify has had.
	skipped sync.Map
	// These three do not change after the start.
	simStorage *tempdir.Dir
	queriers   []*devicedb.Querier
	browsers   []*rollout.Worker
	mu         sync.Mutex
	phones     []*Phone
	closers    []func(context.Context) error
}

// Start starts everything, or nothing.
func Start(ctx context.Context, options Options) (*Env, error) {
	if err := driver.CheckChoice(options.Driver, options.UIAutomator2Jar); err != nil {
		return nil, err
	}
	if len(options.Profiles) == 0 {
		options.Profiles = []*profile.Profile{profile.Default()}
	}
	apk := android.APK()
	if len(options.SimApps) == 0 {
		options.SimApps = []app.App{storeapp.New(apk)}
		if slices.ContainsFunc(options.Profiles, func(p *profile.Profile) bool { return p.App.Package == grocerapp.Package }) {
			options.SimApps = append(options.SimApps, grocerapp.New())
		}
	}
	e := &Env{options: options, apk: apk, serverJar: android.Server()}
	// Devices come first: a mistyped serial should leave no files behind.
	serials, err := e.chooseDevices(ctx)
	var chromium *browser.Host
	if err == nil {
		chromium, err = e.startChromium(ctx)
	}
	if err == nil {
		err = e.startTargets(ctx)
	}
	if err == nil {
		e.addBrowsers(chromium)
	}
	for _, serial := range serials {
		if err == nil {
			e.attach(serial)
		}
	}
	queue := simQueue(options.Profiles)
	for i := 0; i < options.Sim && err == nil; i++ {
		err = e.startSim(ctx, i, queue)
	}
	if err != nil {
		return nil, errors.Join(err, e.Close(ctx))
	}
	return e, nil
}

// NewWorker puts a front end to work, with the default target, the folder and the listener.
func (e *Env) NewWorker(frontend rollout.Frontend) *rollout.Worker {
	return &rollout.Worker{
		Frontend: frontend, Target: e.Targets[0], Out: e.options.Out, Listen: e.options.Listen,
		Record: e.options.Record, Origin: e.options.Origin, Descriptors: &e.descriptors,
	}
}

// Close stops what Start started, and puts back what was changed on devices. It
// does so even when ctx has ended.
func (e *Env) Close(ctx context.Context) error {
	e.mu.Lock()
	phones, closers := e.phones, e.closers
	e.phones, e.closers = nil, nil
	e.mu.Unlock()

	// All at once, so that one hung phone does not keep the others waiting.
	failures := make([]error, len(phones))
	var closing sync.WaitGroup
	for i, phone := range phones {
		closing.Go(func() { failures[i] = phone.close(ctx) })
	}
	closing.Wait()
	for _, closer := range slices.Backward(closers) {
		failures = append(failures, closer(ctx))
	}
	return errors.Join(failures...)
}

func (e *Env) atClose(closer func(context.Context) error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closers = append(e.closers, closer)
}
