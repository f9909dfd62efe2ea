package fleet

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

// State is what a device is doing.
type State string

// The states.
const (
	Idle        State = "idle"
	Leased      State = "leased"
	Quarantined State = "quarantined"
)

// DeviceStatus describes one device.
type DeviceStatus struct {
	Name  string `json:"name"`
	State State  `json:"state" enum:"idle,leased,quarantined"`
	Owner string `json:"owner,omitempty" doc:"Who has leased it."`
	// Episodes and Faults count since the server started; Faults only those that blame the device.
	Episodes  int          `json:"episodes"`
	Faults    int          `json:"faults"`
	LastFault *fault.Fault `json:"last_fault,omitempty"`
	Kind      Kind         `json:"frontend" enum:"phone,browser"`
	EpisodeID string       `json:"episode_id,omitempty" doc:"The episode that it is in."`
}

// Device is one member of a pool. Only its borrower may use Worker.
type Device struct {
	Worker  *rollout.Worker
	status  DeviceStatus
	strikes fault.Strikes
}

// Probe reports whether a quarantined device works again.
type Probe func(ctx context.Context, worker *rollout.Worker) error

// Pool lends devices, each to one borrower at a time, from a fair queue. It quarantines
// those that keep faulting until a probe passes. It is safe for concurrent use.
type Pool struct {
	probe   Probe
	ctx     context.Context
	cancel  context.CancelFunc
	probing sync.WaitGroup

	mu      sync.Mutex
	devices []*Device
	// idle is in order of release, so that work goes round all the devices.
	idle        []*Device
	quarantined int
	waiters     []*waiter
	held        map[string]int
}

type waiter struct {
	owner   string
	n       int
	granted chan []*Device
}

// NewPool makes an empty pool.
func NewPool(probe Probe) *Pool {
	p := &Pool{probe: probe, held: map[string]int{}}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

// Add takes in a device. One that is not known to work must pass a probe first.
func (p *Pool) Add(worker *rollout.Worker, works bool) {
	device := &Device{Worker: worker, status: DeviceStatus{Name: worker.Frontend.Name()}}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.devices = append(p.devices, device)
	if works {
		p.makeIdle(device)
	} else {
		p.quarantine(device)
	}
}

// Size counts the devices, whatever their state.
func (p *Pool) Size() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.devices)
}

// Statuses describes every device.
func (p *Pool) Statuses() []DeviceStatus {
	p.mu.Lock()
	defer p.mu.Unlock()
	statuses := make([]DeviceStatus, len(p.devices))
	for i, device := range p.devices {
		statuses[i] = device.status
	}
	return statuses
}

// Waiting counts the borrowers in the queue.
func (p *Pool) Waiting() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.waiters)
}

// Acquire returns n devices, all at once or none, so that two groups can never
// each hold a part of what the other needs. It returns ErrBusy after timeout, and
// ErrDraining once the pool is closed.
func (p *Pool) Acquire(ctx context.Context, owner string, n int, timeout time.Duration) ([]*Device, error) {
	w := &waiter{owner: owner, n: n, granted: make(chan []*Device, 1)}
	p.mu.Lock()
	p.waiters = append(p.waiters, w)
	p.dispatch()
	p.mu.Unlock()

	err := ErrDraining
	select {
	case devices := <-w.granted:
		return devices, nil
	case <-time.After(timeout):
		err = fmt.Errorf("%w after %v; try again, raise wait_s, or release the episodes that you have finished with", ErrBusy, timeout)
	case <-ctx.Done():
		err = ctx.Err()
	case <-p.ctx.Done():
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.Index(p.waiters, w)
	if i < 0 {
		return <-w.granted, nil
	}
	p.waiters = slices.Delete(p.waiters, i, i+1)
	p.dispatch()
	return nil, err
}

// Release takes a device back, with the fault that ended its episode, or nil.
func (p *Pool) Release(device *Device, cause *fault.Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held[device.status.Owner]--
	if p.held[device.status.Owner] == 0 {
		delete(p.held, device.status.Owner)
	}
	device.status.Owner = ""
	device.status.Episodes++
	if device.recordEnd(cause) {
		p.quarantine(device)
	} else {
		p.makeIdle(device)
	}
}

// Close ends every wait and every probe. Devices may still be released.
func (p *Pool) Close() {
	p.mu.Lock()
	p.cancel()
	p.mu.Unlock()
	p.probing.Wait()
}

func (p *Pool) makeIdle(device *Device) {
	device.status.State = Idle
	p.idle = append(p.idle, device)
	p.dispatch()
}

// dispatch serves the queue. The next in line holds up the rest until it can be
// served, or a stream of single episodes would starve every group.
func (p *Pool) dispatch() {
	for p.ctx.Err() == nil {
		i := p.nextInLine()
		if i < 0 || p.waiters[i].n > len(p.idle) {
			return
		}
		w := p.waiters[i]
		devices := slices.Clone(p.idle[:w.n])
		p.waiters, p.idle = slices.Delete(p.waiters, i, i+1), p.idle[w.n:]
		for _, device := range devices {
			device.status.State, device.status.Owner = Leased, w.owner
		}
		p.held[w.owner] += w.n
		w.granted <- devices
	}
}

// nextInLine is the oldest waiter of the owners who hold the fewest devices, so
// that one trainer's backlog cannot shut out another. It passes over a group that
// is larger than the healthy devices, which could only block.
func (p *Pool) nextInLine() int {
	next := -1
	for i, w := range p.waiters {
		if w.n <= len(p.devices)-p.quarantined && (next < 0 || p.held[w.owner] < p.held[p.waiters[next].owner]) {
			next = i
		}
	}
	return next
}
