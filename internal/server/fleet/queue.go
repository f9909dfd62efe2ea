package fleet

import (
	"fmt"
	"slices"
	"time"
)

// The queue's bounds, which docs/service.md states.
const (
	// maxPasses is how often an owner's next request lets owners with fewer devices go first.
	maxPasses = 8
	// stallLimit is how long a lease may go without a step before groups stop counting on its device.
	stallLimit = 10 * time.Second
	// recheckInterval is how often a group that keeps devices idle has to justify it.
	recheckInterval = time.Second
)

type waiter struct {
	owner string
	n     int
	since time.Time
	// passes counts the requests that were served while this was its owner's next.
	passes  int
	granted chan []*Device
}

// markActive notes that the device's episode is moving towards its end, which a heartbeat does not show.
func (d *Device) markActive() { d.active.Store(new(time.Now())) }

// dispatch serves the queue. The next in line holds up the rest until it can be
// served, or a stream of single episodes would starve every group.
func (p *Pool) dispatch() {
	for p.ctx.Err() == nil && len(p.idle) > 0 && len(p.waiters) > 0 {
		candidates := p.candidates()
		var next *waiter
		for _, w := range candidates {
			if next == nil || p.goesBefore(w, next) {
				next = w
			}
		}
		if next == nil {
			return
		}
		if next.n > len(p.idle) {
			p.recheck.Reset(recheckInterval)
			return
		}
		for _, w := range candidates {
			w.passes++
		}
		p.grant(next)
	}
}

// candidates returns each owner's oldest request that could be served soon, oldest first.
func (p *Pool) candidates() (candidates []*waiter) {
	seen := map[string]bool{}
	for _, w := range p.waiters {
		if !seen[w.owner] && p.couldServe(w) {
			seen[w.owner] = true
			candidates = append(candidates, w)
		}
	}
	return candidates
}

// couldServe is false for a group that needs a quarantined device or a stalled lease's, as it could
// only block. Its patience grows as it waits, so leases whose steps are merely slow cannot starve it.
// An orphaned lease's silence grows faster.
func (p *Pool) couldServe(w *waiter) bool {
	return w.n <= len(p.idle) || w.n <= len(p.devices)-p.quarantined-p.stalled(max(stallLimit, time.Since(w.since)/2))
}

// stalled counts the leases that have had no step for limit.
func (p *Pool) stalled(limit time.Duration) (count int) {
	cutoff := time.Now().Add(-limit)
	for _, device := range p.devices {
		if device.status.State == Leased && !device.active.Load().After(cutoff) {
			count++
		}
	}
	return count
}

// goesBefore favours the owner with fewer devices, so that one trainer's backlog cannot
// shut out another, until either request has been passed too often. Equals take turns.
func (p *Pool) goesBefore(w, other *waiter) bool {
	if max(w.passes, other.passes) >= maxPasses || p.held[w.owner] == p.held[other.owner] {
		return w.passes > other.passes
	}
	return p.held[w.owner] < p.held[other.owner]
}

func (p *Pool) grant(w *waiter) {
	devices := slices.Clone(p.idle[:w.n])
	p.idle = p.idle[w.n:]
	p.leave(w)
	for _, device := range devices {
		device.status.State, device.status.Owner = Leased, w.owner
		device.markActive()
	}
	p.held[w.owner] += w.n
	w.granted <- devices
}

// leave takes a request off the queue, and reports whether it was on it.
func (p *Pool) leave(w *waiter) bool {
	i := slices.Index(p.waiters, w)
	if i >= 0 {
		p.waiters = slices.Delete(p.waiters, i, i+1)
	}
	return i >= 0
}

// refusal explains a wait that has run out, once the request has left the queue.
func (p *Pool) refusal(w *waiter, waited time.Duration) error {
	return fmt.Errorf("%w: waited %v for %d of %d devices: %d idle, %d quarantined, %d leased (%d by this owner, %d with no step for %v); "+
		"other requests waiting: %d; try again, raise wait_s, or release the episodes that you have finished with",
		ErrBusy, waited, w.n, len(p.devices), len(p.idle), p.quarantined, len(p.devices)-len(p.idle)-p.quarantined,
		p.held[w.owner], p.stalled(stallLimit), stallLimit, len(p.waiters))
}
