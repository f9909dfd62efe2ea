package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

// ResetRequest asks for episodes of one task.
type ResetRequest struct {
	rollout.Request
	// N is how many. More than one make a group.
	N int
	// Kind is Phone when empty, unless the fleet has only browsers, or the parent of a fork was played in one.
	Kind Kind
	// TTL is how long each lease lasts without a step or a heartbeat, and Wait how
	// long to wait for free devices.
	TTL, Wait time.Duration
	// RequestID, if set, makes a repeat by the same owner get the first episodes.
	// Digest stands for all else that the caller sent, which must be the same too.
	RequestID, Digest string
}

// Reset starts all the episodes of a request, or none, and returns them as they were
// after their prefix. ctx bounds only the wait in the queue.
func (f *Fleet) Reset(ctx context.Context, request ResetRequest) (started []Episode, err error) {
	if request.RequestID == "" {
		started, err = f.start(ctx, request)
		if ctx.Err() != nil {
			// Nobody can ever learn these ids, so their devices need not wait for the leases.
			for _, s := range started {
				_, _ = f.Release(s.Metadata.EpisodeID) // It has just been made.
			}
			return nil, ctx.Err()
		}
		return started, err
	}
	ids, finish, err := f.resets.claim(ctx, request)
	if err != nil {
		return nil, err
	}
	if finish == nil {
		return f.repeatReset(ids)
	}
	defer func() { finish(started) }() // After a panic too, or its repeats would wait for ever.
	return f.start(ctx, request)
}

func (f *Fleet) repeatReset(ids []string) ([]Episode, error) {
	started := make([]Episode, len(ids))
	for i, id := range ids {
		now, err := f.Heartbeat(id)
		if err != nil {
			return nil, err
		}
		stored, err := f.Read(id)
		if err != nil {
			return nil, err
		}
		if now.Reply, err = replyFrom(stored, now.Metadata.PrefixSteps); err != nil {
			return nil, err
		}
		started[i] = now
	}
	return started, nil
}

func (f *Fleet) start(ctx context.Context, request ResetRequest) ([]Episode, error) {
	if err := f.countReset(); err != nil {
		return nil, err
	}
	defer f.busy.Done()
	from, devices, err := f.acquire(ctx, request)
	if err != nil {
		return nil, err
	}
	var g *group
	if request.N > 1 {
		request.Group = strings.ToLower(rand.Text()[:12])
		if f.options.OnGroup != nil {
			g = &group{size: request.N, report: f.options.OnGroup}
		}
	}
	// Each episode gets its lease as soon as its own reset ends, since its id is on the
	// stream by then. The leases stay paused until the whole group has started.
	leases, started, failures := make([]*lease, request.N), make([]Episode, request.N), make([]error, request.N)
	var resetting sync.WaitGroup
	for i, device := range devices {
		resetting.Go(func() {
			defer close(f.announceReset(device))
			episode, err := resetOn(f.ctx, device.Worker, request.Request)
			if err != nil {
				failures[i] = err
				from.Release(device, fault.Of(err, fault.Released))
				return
			}
			started[i] = Episode{Metadata: episode.Metadata(), Reply: episode.Reply()}
			leases[i] = f.lend(episode, from, device, request.TTL, g)
		})
	}
	resetting.Wait()
	err = cmp.Or(failures...)
	for _, l := range leases {
		switch {
		case err == nil:
			l.resume()
		case l != nil:
			l.end(fault.New(fault.Released, "its group could not start: %v", err))
		}
	}
	if err != nil {
		return nil, err
	}
	return started, nil
}

// resetOn keeps a panic from ending the server, as nothing else in its goroutine would.
func resetOn(ctx context.Context, worker *rollout.Worker, request rollout.Request) (_ *rollout.Episode, err error) {
	defer fault.Recover(&err)
	return worker.Reset(ctx, request)
}

// announceReset returns the channel to close when a device's reset has ended.
func (f *Fleet) announceReset(device *Device) chan<- struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	done := make(chan struct{})
	f.resetDone[device.status.Name] = done
	return done
}

// countReset adds a reset to f.busy, unless the fleet is draining or the disk is full.
func (f *Fleet) countReset() error {
	if err := f.options.CheckSpace(); err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.draining {
		return ErrDraining
	}
	f.busy.Add(1)
	return nil
}

func (f *Fleet) acquire(ctx context.Context, request ResetRequest) (*Pool, []*Device, error) {
	kind := cmp.Or(request.Kind, Phone)
	wasInBrowser := request.Fork != nil && request.Fork.Parent.Metadata.InBrowser()
	if request.Kind == "" && (wasInBrowser || f.pools[Phone].Size() == 0) && f.pools[Browser].Size() > 0 {
		kind = Browser
	}
	from := f.pools[kind]
	// With no phone yet, an emulator may still be starting.
	if size := from.Size(); request.N > size && (size > 0 || kind == Browser) {
		return nil, nil, fmt.Errorf("%w: n is %d, but this server's %ss number %d", ErrTooMany, request.N, kind, size)
	}
	began := time.Now()
	devices, err := from.Acquire(ctx, request.Owner, request.N, request.Wait)
	if f.options.OnWait != nil {
		f.options.OnWait(time.Since(began))
	}
	return from, devices, err
}
