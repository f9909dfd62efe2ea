package fleet

import (
	"time"

	"github.com/cartproof/cartproof/internal/rollout/fault"
)

const (
	firstRest   = 250 * time.Millisecond
	longestRest = 30 * time.Second
)

// needsRest takes in how an episode ended.
func (d *Device) needsRest(cause *fault.Fault) bool {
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
	// Only a paid episode clears its strikes, so a device that passes probes and
	// fails episodes rests longer each time.
	rest := min(firstRest<<min(max(device.strikes-fault.MaxStrikes, 0), 10), longestRest)
	p.probing.Go(func() { p.nurse(device, rest) })
}

// nurse probes a device, ever more rarely, until it passes.
func (p *Pool) nurse(device *Device, rest time.Duration) {
	for ; ; rest = min(2*rest, longestRest) {
		select {
		case <-time.After(rest):
		case <-p.ctx.Done():
			return
		}
		err := p.probe(p.ctx, device.Worker)
		p.mu.Lock()
		if err == nil {
			p.quarantined--
			p.admit(device)
			p.mu.Unlock()
			return
		}
		device.status.LastFault = fault.Of(err, fault.ResetFailed)
		p.mu.Unlock()
	}
}
