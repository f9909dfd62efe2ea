// Package fleet lends episodes to trainers that may be slow, may retry and may
// die. A live episode is a lease on one device. All else is read back from the
// trajectory files, so memory does not grow with the episodes served, and a
// repeated call gets its first reply even after a restart.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// The ways in which a call is refused. None is a fault.
var (
	ErrNotFound = errors.New("no such episode")
	// ErrConflict is a turn or a request id that is used again for something else, or a
	// call on an episode that another process is running.
	ErrConflict = errors.New("conflict")
	ErrBusy     = errors.New("no device is free")
	// ErrTooMany is a request that no amount of waiting could serve.
	ErrTooMany  = errors.New("too few devices")
	ErrDraining = errors.New("the server is shutting down")
)

// Kind is a sort of front end. The episodes of a group are all of one kind.
type Kind string

// The kinds.
const (
	Phone   Kind = "phone"
	Browser Kind = "browser"
)

// Options are a fleet's folder and its optional hooks, none of which may block.
type Options struct {
	// Out is the folder that every worker writes to.
	Out string
	// CheckSpace refuses a reset when the disk is full.
	CheckSpace func() error
	// OnWait is told how long each reset waited for its devices.
	OnWait func(time.Duration)
	// OnGroup is told of a group's episodes when the last has ended.
	OnGroup func([]trajectory.Metadata)
}

// Fleet is safe for concurrent use.
type Fleet struct {
	options Options
	pools   map[Kind]*Pool
	resets  recentResets
	// ctx ends when draining has run out of time.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// busy counts leases, and resets that may become some.
	busy sync.WaitGroup

	mu       sync.Mutex
	leases   map[string]*lease
	draining bool
	// resetDone has, by device, a channel that is closed when its latest reset has ended.
	resetDone map[string]chan struct{}
}

// New makes a fleet with no devices.
func New(options Options) *Fleet {
	if options.CheckSpace == nil {
		options.CheckSpace = func() error { return nil }
	}
	f := &Fleet{
		options: options, pools: map[Kind]*Pool{Phone: NewPool(probe), Browser: NewPool(probe)},
		leases: map[string]*lease{}, resetDone: map[string]chan struct{}{},
	}
	f.ctx, f.cancel = context.WithCancelCause(context.Background())
	return f
}

// Add takes in a device. One that is not known to work must pass a probe first.
func (f *Fleet) Add(kind Kind, worker *rollout.Worker, works bool) { f.pools[kind].Add(worker, works) }

// Devices describes every device, phones first.
func (f *Fleet) Devices() []DeviceStatus {
	episodeOn := map[string]string{}
	for _, l := range f.live() {
		meta := l.current().Metadata
		episodeOn[meta.Device] = meta.EpisodeID
	}
	devices := []DeviceStatus{}
	for _, kind := range []Kind{Phone, Browser} {
		for _, status := range f.pools[kind].Statuses() {
			status.Kind, status.EpisodeID = kind, episodeOn[status.Name]
			devices = append(devices, status)
		}
	}
	return devices
}

// Waiting counts the resets that are waiting for devices.
func (f *Fleet) Waiting() int { return f.pools[Phone].Waiting() + f.pools[Browser].Waiting() }

// Ready returns the reason why no reset could be served now or soon, or nil.
func (f *Fleet) Ready() error {
	f.mu.Lock()
	draining := f.draining
	f.mu.Unlock()
	if draining {
		return ErrDraining
	}
	if !slices.ContainsFunc(f.Devices(), func(d DeviceStatus) bool { return d.State != Quarantined }) {
		return errors.New("no device is healthy")
	}
	return f.options.CheckSpace()
}

// Drain refuses new episodes, and lets the live ones go on until ctx ends. It then
// voids those that are left, and returns once all are on disk.
func (f *Fleet) Drain(ctx context.Context) {
	f.mu.Lock()
	f.draining = true
	f.mu.Unlock()
	for _, p := range f.pools {
		p.Close()
	}
	stop := context.AfterFunc(ctx, func() { f.cancel(fault.New(fault.Interrupted, "the server shut down")) })
	defer stop()
	f.busy.Wait()
}

// live returns the leases, oldest first.
func (f *Fleet) live() []*lease {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.SortedFunc(maps.Values(f.leases), func(a, b *lease) int { return cmp.Compare(a.id, b.id) })
}

func (f *Fleet) find(id string) *lease {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.leases[id]
}

func probe(ctx context.Context, worker *rollout.Worker) (err error) {
	defer fault.Recover(&err)
	_, err = worker.Probe(ctx, api.Selection{})
	return err
}
