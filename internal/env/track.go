package env

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/cartproof/cartproof/adb"
)

// retrack is the pause before asking an adb server that went away again.
const retrack = time.Second

// NewEmulators attaches and yields each emulator that appears, until ctx ends. It
// yields none unless the environment was started with AllEmulators.
func (e *Env) NewEmulators(ctx context.Context) iter.Seq[*Phone] {
	return func(yield func(*Phone) bool) {
		for slices.Contains(e.options.Devices, AllEmulators) {
			for devices := range e.options.ADB.Track(ctx) {
				for _, serial := range e.arrivals(ctx, devices) {
					if !yield(e.attach(serial)) {
						return
					}
				}
			}
			select {
			case <-time.After(retrack):
			case <-ctx.Done():
				return
			}
		}
	}
}

// arrivals returns the virtual devices that have no worker yet.
func (e *Env) arrivals(ctx context.Context, attached []adb.DeviceInfo) []string {
	var inUse []string
	for _, phone := range e.Phones() {
		if phone.Sim == nil {
			inUse = append(inUse, phone.Device.Serial())
		}
	}
	attached = slices.DeleteFunc(attached, func(device adb.DeviceInfo) bool { return slices.Contains(inUse, device.Serial) })
	return e.distinct(ctx, inUse, e.virtualDevices(ctx, attached))
}
