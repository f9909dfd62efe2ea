package fleet

import (
	"context"
	"crypto/rand"
	"errors"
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
	// Kind is Phone when empty, unless the fleet has only browsers.
	Kind Kind
	// TTL is how long each lease lasts without a step or a heartbeat, and Wait how
	// long to wait for free devices.
	TTL, Wait time.Duration
	// RequestID, if set, makes a repeat by the same owner get the first episodes.
	// Digest stands for all else that the caller sent, which must be the same too.
	RequestID, Digest string
}

// Reset starts all the episodes of a request, or none, and returns them as they were
// at step 0. ctx bounds only the wait in the queue.
func (f *Fleet) Reset(ctx context.Context, request ResetRequest) ([]Episode, error) {
	if request.RequestID == "" {
		started, err := f.start(ctx, request)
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
	started, err := f.start(ctx, request)
	finish(started)
	return started, err
}

func (f *Fleet) repeatReset(ids []string) ([]Episode, error) {
	started := make([]Episode, len(ids))
	for i, id := range ids {
		now, err := f.Heartbeat(id)
		if err != nil {
			return nil, err
		}
		stored, err := f.read(id)
		if err != nil {
			return nil, err
		}
		if now.Reply, err = replyFrom(stored, 0); err != nil {
			return nil, err
		}
		started[i] = now
	}
	return started, nil
}

func (f *Fleet) start(ctx context.Context, request ResetRequest) ([]Episode, error) {
	if err := f.enter(); err != nil {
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
	episodes, err := f.resetAll(devices, request.Request)
	if err != nil {
		for i, episode := range episodes {
			cause := fault.New(fault.Released, "its group could not start: %v", err)
			if episode != nil {
				episode.Abandon(f.ctx, cause)
				cause = episode.Metadata().Fault
			}
			from.Release(devices[i], cause)
		}
		return nil, err
	}
	started := make([]Episode, request.N)
	for i, episode := range episodes {
		started[i] = f.lend(episode, from, devices[i], request.TTL, g).current()
	}
	return started, nil
}

func (f *Fleet) enter() error {
	if err := f.checkSpace(); err != nil {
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
	kind := request.Kind
	if kind == "" {
		if kind = Phone; f.pools[Phone].Size() == 0 && f.pools[Browser].Size() > 0 {
			kind = Browser
		}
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
	switch {
	case errors.Is(err, ErrClosed):
		err = ErrDraining
	case err != nil && ctx.Err() == nil:
		err = fmt.Errorf("%w after %v; try again, raise wait_s, or release the episodes that you have finished with", ErrBusy, request.Wait)
	}
	return from, devices, err
}

// resetAll returns the first error. An episode is nil where its task was refused.
func (f *Fleet) resetAll(devices []*Device, request rollout.Request) ([]*rollout.Episode, error) {
	episodes, failures := make([]*rollout.Episode, len(devices)), make([]error, len(devices))
	var resetting sync.WaitGroup
	for i, device := range devices {
		resetting.Go(func() { episodes[i], failures[i] = device.Worker.Reset(f.ctx, request) })
	}
	resetting.Wait()
	for _, err := range failures {
		if err != nil {
			return episodes, err
		}
	}
	return episodes, nil
}
