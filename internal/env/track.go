package env

import (
	"context"
	"iter"
	"slices"
	"time"
)

// retrack is the pause before asking an adb server that went away again.
const retrack = time.Second

// NewEmulators attaches and yields each emulator that appears, until ctx ends. It
// yields none unless the environment was started with AllEmulators.
func (e *Env) NewEmulators(ctx context.Context) iter.Seq[*Phone] {
	return func(yield func(*Phone) bool) {
		for slices.Contains(e.options.Devices, AllEmulators) {
			for devices := range e.options.ADB.Track(ctx) {
				for _, device := range devices {
					isKnown := slices.ContainsFunc(e.Phones(), func(p *Phone) bool { return p.Device.Serial() == device.Serial })
					if isEmulator(device) && isReady(device) && !isKnown && !yield(e.attach(device.Serial)) {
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
