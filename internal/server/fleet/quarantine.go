package fleet

import (
	"time"

	"github.com/cartproof/cartproof/internal/rollout/fault"
)

const (
	firstProbeDelay = 250 * time.Millisecond
	maxProbeDelay   = 30 * time.Second
)

// recordEnd counts how an episode ended, and reports whether to quarantine the device.
func (d *Device) recordEnd(cause *fault.Fault) bool {
	out := d.strikes.Add(cause)
	if cause == nil || !cause.Code.BlamesDevice() {
		return false
	}
	d.status.Faults++
	d.status.LastFault = cause
	// A lost device does not wait for its strikes, as a probe will bring it back.
	return out || cause.Code == fault.DeviceLost
}

func (p *Pool) quarantine(device *Device) {
	device.status.State = Quarantined
	p.quarantined++
	p.dispatch()
	if p.ctx.Err() != nil {
		return
	}
	// Only an episode with a reward clears its strikes, so a device that passes probes and
	// fails episodes waits longer each time.
	delay := min(firstProbeDelay<<min(max(device.strikes-fault.MaxStrikes, 0), 10), maxProbeDelay)
	p.probing.Go(func() { p.probeUntilHealthy(device, delay) })
}

// probeUntilHealthy probes a device, ever more rarely, until it passes.
func (p *Pool) probeUntilHealthy(device *Device, delay time.Duration) {
	for ; ; delay = min(2*delay, maxProbeDelay) {
		select {
		case <-time.After(delay):
		case <-p.ctx.Done():
			return
		}
		err := p.probe(p.ctx, device.Worker)
		p.mu.Lock()
		if err == nil {
			p.quarantined--
			p.makeIdle(device)
			p.mu.Unlock()
			return
		}
		device.status.LastFault = fault.Of(err, fault.ResetFailed)
		p.mu.Unlock()
	}
}
