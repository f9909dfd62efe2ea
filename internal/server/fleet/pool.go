package fleet

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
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
	// active is when it was last lent or stepped.
	active atomic.Pointer[time.Time]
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
	// recheck serves the queue again, as a lease stalls without any event.
	recheck *time.Timer
}

// NewPool makes an empty pool.
func NewPool(probe Probe) *Pool {
	p := &Pool{probe: probe, held: map[string]int{}}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.recheck = time.AfterFunc(recheckInterval, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.dispatch()
	})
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
	w := &waiter{owner: owner, n: n, since: time.Now(), granted: make(chan []*Device, 1)}
	p.mu.Lock()
	p.waiters = append(p.waiters, w)
	p.dispatch()
	p.mu.Unlock()

	err := ErrDraining
	select {
	case devices := <-w.granted:
		return devices, nil
	case <-time.After(timeout):
		err = ErrBusy
	case <-ctx.Done():
		err = ctx.Err()
	case <-p.ctx.Done():
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.leave(w) {
		return <-w.granted, nil
	}
	if errors.Is(err, ErrBusy) {
		err = p.refusal(w, timeout)
	}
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
	p.recheck.Stop()
	p.mu.Unlock()
	p.probing.Wait()
}

func (p *Pool) makeIdle(device *Device) {
	device.status.State = Idle
	p.idle = append(p.idle, device)
	p.dispatch()
}
