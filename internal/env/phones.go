package env

import (
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"slices"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/device"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/tempdir"
)

// AllEmulators, among Options.Devices, names every attached virtual device. A physical
// phone is used only when its own serial is given.
const AllEmulators = "all"

const listTimeout = 30 * time.Second

// Phone is one device with its worker.
type Phone struct {
	Worker *rollout.Worker
	Device *adb.Device
	// Sim is nil unless this is a simulated phone that Start started.
	Sim    *sim.Phone
	bridge *device.Bridge
}

// Phones returns every phone, in the order of their arrival.
func (e *Env) Phones() []*Phone {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.phones)
}

// Workers returns every worker: the phones', then the browsers'.
func (e *Env) Workers() []*rollout.Worker {
	var workers []*rollout.Worker
	for _, phone := range e.Phones() {
		workers = append(workers, phone.Worker)
	}
	return append(workers, e.browsers...)
}

// PhoneOf returns a worker's phone, or nil.
func (e *Env) PhoneOf(worker *rollout.Worker) *Phone {
	for _, phone := range e.Phones() {
		if phone.Worker == worker {
			return phone
		}
	}
	return nil
}

// ExecSQL runs a statement on an app's database on a worker's simulated phone, without the app.
func (e *Env) ExecSQL(worker *rollout.Worker, appPackage, statement string) error {
	if phone := e.PhoneOf(worker); phone != nil && phone.Sim != nil {
		return phone.Sim.Exec(appPackage, statement)
	}
	return errors.New("only a simulated phone's database can be edited; use --sim")
}

func (e *Env) attach(serial string) *Phone {
	return e.add(&Phone{Device: e.options.ADB.Device(serial)}, serial, nil)
}

// simQueue is nil if a profile settles by the clock, as its steps mostly wait.
func simQueue(profiles []*profile.Profile) *rollout.Queue {
	const placesPerCore, stay = 4, 250 * time.Millisecond
	if slices.ContainsFunc(profiles, func(p *profile.Profile) bool { return !p.CountsInputs() }) {
		return nil
	}
	return rollout.NewQueue(placesPerCore*runtime.GOMAXPROCS(0), stay)
}

func (e *Env) startSim(ctx context.Context, number int, queue *rollout.Queue) (err error) {
	if e.simStorage == nil {
		if e.simStorage, err = tempdir.New(tempdir.Phone); err != nil {
			return fmt.Errorf("making the simulated phones' storage: %w", err)
		}
		e.atClose(func(context.Context) error { return e.simStorage.Remove() })
	}
	phone, err := sim.Start(context.WithoutCancel(ctx), sim.Options{
		Spec: e.options.SimSpec, Apps: e.options.SimApps, NoListener: !e.options.SimListens, DeviceServer: e.options.SimServer,
		Storage: e.simStorage,
	})
	if err != nil {
		return fmt.Errorf("starting simulated phone %d: %w", number, err)
	}
	name := fmt.Sprintf("sim-%d", number)
	link := adb.DirectVia(name, phone.Connect)
	if e.Store != nil {
		link.ServeInProcess(e.Store.StorefrontPort(), e.Store.ServeStorefront)
	}
	e.add(&Phone{Device: link, Sim: phone}, name, e.querier(number)).Worker.Queue = queue
	return nil
}

// querier returns the one that a simulated phone shares with others of a large fleet. Few of
// them are in a step at once, and their databases are small and alike.
func (e *Env) querier(number int) *devicedb.Querier {
	const queriersPerCore = 16
	if len(e.queriers) < queriersPerCore*runtime.GOMAXPROCS(0) {
		querier := devicedb.NewQuerier()
		e.queriers = append(e.queriers, querier)
		e.atClose(func(context.Context) error { return querier.Close() })
	}
	return e.queriers[number%len(e.queriers)]
}

func (e *Env) add(phone *Phone, name string, querier *devicedb.Querier) *Phone {
	phone.bridge = device.New(phone.Device, device.Options{
		Name: name, BuiltinAPK: e.apk, UIAutomator2Jar: e.options.UIAutomator2Jar, WrapShell: e.options.WrapShell,
		KillDelay: e.options.SimSpec.KillDelay, Driver: e.options.Driver, ServerJar: e.serverJar, Notify: e.options.Notify,
		OldestVersions: map[string]int{wire.Package: wire.AppVersion},
		Querier:        querier,
	})
	phone.Worker = e.NewWorker(phone.bridge)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.phones = append(e.phones, phone)
	return phone
}

func (p *Phone) close(ctx context.Context) error {
	if p.Sim == nil {
		return errors.Join(p.bridge.Close(ctx), p.Device.Close())
	}
	// The phone goes away whole, so there is nothing to put back on it.
	err := errors.Join(p.Device.Close(), p.Sim.Close())
	_ = p.bridge.Close(ctx)
	return err
}

// chooseDevices checks that each named device is there and ready.
func (e *Env) chooseDevices(ctx context.Context) (serials []string, err error) {
	if len(e.options.Devices) == 0 {
		return nil, nil
	}
	if e.options.ADB == nil {
		if e.options.ADB, err = adb.FromEnv(); err != nil {
			return nil, err
		}
	}
	if err := e.checkTunnels(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	attached, err := e.options.ADB.Devices(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range e.options.Devices {
		chosen, err := e.choose(ctx, name, attached)
		if err != nil {
			return nil, err
		}
		serials = append(serials, chosen...)
	}
	// Of two serials of one device, the emulator's own is kept.
	slices.Sort(serials)
	serials = slices.Compact(serials)
	others := slices.DeleteFunc(slices.Clone(serials), hasEmulatorSerial)
	emulators := slices.DeleteFunc(serials, func(serial string) bool { return !hasEmulatorSerial(serial) })
	return append(emulators, e.distinct(ctx, emulators, others)...), nil
}

// checkTunnels refuses an adb server elsewhere: its reverse tunnels end on its own host.
func (e *Env) checkTunnels() error {
	host, _, _ := net.SplitHostPort(e.options.ADB.Addr())
	isLocal := host == "localhost" || net.ParseIP(host).IsLoopback()
	for _, p := range e.options.Profiles {
		if !isLocal && p.Backend.URL == profile.Builtin {
			return fmt.Errorf("the phones of the adb server at %s could not reach a store on this host; run cartproof on theirs", e.options.ADB.Addr())
		}
	}
	return nil
}

func (e *Env) choose(ctx context.Context, name string, attached []adb.DeviceInfo) ([]string, error) {
	if name == AllEmulators {
		serials := e.virtualDevices(ctx, attached)
		if len(serials) == 0 && !e.options.AwaitEmulators {
			return nil, errors.New("no emulator is attached and ready; start one, or name another device by the serial that 'cartproof devices' shows")
		}
		return serials, nil
	}
	switch device, found := adb.FindSerial(attached, name); {
	case !found:
		return nil, fmt.Errorf("device %q is not attached; 'cartproof devices' lists those that are", name)
	case !isReady(device):
		return nil, fmt.Errorf("device %s is %s; 'cartproof doctor -s %[1]s' says how to fix that", name, device.State)
	default:
		return []string{device.Serial}, nil
	}
}

// Driver returns the name of the phone's driver, once it has been reset. If that is stock
// only because the builtin one failed its self-test, fallback says why.
func (p *Phone) Driver() (name string, fallback error) { return p.bridge.Driver() }
