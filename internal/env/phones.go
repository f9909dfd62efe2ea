package env

import (
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/device"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/sim"
)

// AllEmulators, among Options.Devices, names every attached emulator. A physical
// phone is used only when its own serial is given.
const AllEmulators = "all"

const listTimeout = 30 * time.Second

// Phone is one device with its environment.
type Phone struct {
	Worker *rollout.Worker
	Device *adb.Device
	// Sim is nil unless the rig started this phone.
	Sim    *sim.Phone
	bridge *device.Bridge
}

// Phones returns every phone, in the order of their arrival.
func (r *Env) Phones() []*Phone {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.phones)
}

// Workers returns every environment: the phones', then the browsers'.
func (r *Env) Workers() []*rollout.Worker {
	var workers []*rollout.Worker
	for _, phone := range r.Phones() {
		workers = append(workers, phone.Worker)
	}
	return append(workers, r.browsers...)
}

// PhoneOf returns an environment's phone, or nil.
func (r *Env) PhoneOf(worker *rollout.Worker) *Phone {
	for _, phone := range r.Phones() {
		if phone.Worker == worker {
			return phone
		}
	}
	return nil
}

func (r *Env) attach(serial string) *Phone {
	return r.add(&Phone{Device: r.options.ADB.Device(serial)}, serial)
}

// simQueue is nil if a profile settles by the clock, as its steps mostly wait.
func simQueue(profiles []*profile.Profile) *rollout.Queue {
	const placesPerCore, stay = 4, 250 * time.Millisecond
	if slices.ContainsFunc(profiles, func(p *profile.Profile) bool { return !p.CountsInputs() }) {
		return nil
	}
	return rollout.NewQueue(placesPerCore*runtime.GOMAXPROCS(0), stay)
}

func (r *Env) startSim(ctx context.Context, number int, queue *rollout.Queue) error {
	phone, err := sim.Start(context.WithoutCancel(ctx), sim.Options{Apps: r.options.SimApps})
	if err != nil {
		return fmt.Errorf("starting simulated phone %d: %w", number, err)
	}
	r.add(&Phone{Device: adb.Direct(phone.Addr()), Sim: phone}, fmt.Sprintf("sim-%d", number)).Worker.Queue = queue
	return nil
}

func (r *Env) add(phone *Phone, name string) *Phone {
	phone.bridge = device.New(phone.Device, device.Options{
		Name: name, BuiltinAPK: r.apk, UIAutomator2Jar: r.options.UIAutomator2Jar, WrapShell: r.options.WrapShell,
	})
	phone.Worker = r.NewWorker(phone.bridge)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.phones = append(r.phones, phone)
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

func isReady(device adb.DeviceInfo) bool { return device.State == "device" }

func isEmulator(device adb.DeviceInfo) bool { return strings.HasPrefix(device.Serial, "emulator-") }

// chooseDevices checks that each named device is there and ready.
func (r *Env) chooseDevices(ctx context.Context) (serials []string, err error) {
	if len(r.options.Devices) == 0 {
		return nil, nil
	}
	if r.options.ADB == nil {
		if r.options.ADB, err = adb.FromEnv(); err != nil {
			return nil, err
		}
	}
	if err := r.checkTunnels(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	attached, err := r.options.ADB.Devices(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range r.options.Devices {
		chosen, err := r.choose(name, attached)
		if err != nil {
			return nil, err
		}
		serials = append(serials, chosen...)
	}
	slices.Sort(serials)
	return slices.Compact(serials), nil
}

// checkTunnels refuses an adb server elsewhere: its reverse tunnels end on its own host.
func (r *Env) checkTunnels() error {
	host, _, _ := net.SplitHostPort(r.options.ADB.Addr())
	isLocal := host == "localhost" || net.ParseIP(host).IsLoopback()
	for _, p := range r.options.Profiles {
		if !isLocal && p.Backend.URL == profile.Builtin {
			return fmt.Errorf("the phones of the adb server at %s could not reach a store on this host; run cartproof on theirs", r.options.ADB.Addr())
		}
	}
	return nil
}

func (r *Env) choose(name string, attached []adb.DeviceInfo) (serials []string, err error) {
	for _, device := range attached {
		switch {
		case isReady(device) && (device.Serial == name || (name == AllEmulators && isEmulator(device))):
			serials = append(serials, device.Serial)
		case device.Serial == name:
			return nil, fmt.Errorf("device %s is %s; 'cartproof doctor -s %[1]s' says how to mend that", name, device.State)
		}
	}
	switch {
	case len(serials) > 0 || (name == AllEmulators && r.options.AwaitEmulators):
		return serials, nil
	case name == AllEmulators:
		return nil, errors.New("no emulator is attached and ready; start one, or name another device by the serial that 'cartproof devices' shows")
	default:
		return nil, fmt.Errorf("device %q is not attached; 'cartproof devices' lists those that are", name)
	}
}
