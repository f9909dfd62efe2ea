package fleet

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Episode is an episode at one moment, with the reply to its latest step.
type Episode struct {
	Metadata trajectory.Metadata
	Reply    rollout.Reply
	// Expires is when the lease runs out, and zero once the episode has ended.
	Expires time.Time
}

// lease is a live episode with its device.
type lease struct {
	id  string
	ttl time.Duration
	// ctx ends, with a fault as its cause, when the episode must. Steps run under
	// it and not under their caller's, so that a dropped connection voids nothing.
	ctx    context.Context
	cancel context.CancelCauseFunc
	device *Device
	// free gives the device back. It is called once.
	free func(trajectory.Metadata)

	// stepMu is held by whoever uses the episode.
	stepMu  sync.Mutex
	episode *rollout.Episode
	freed   bool

	mu     sync.Mutex
	latest Episode
	timer  *time.Timer
	// pauses counts the calls that are at work on the episode. Their time is not the
	// trainer's, so the lease cannot expire until they end.
	pauses int
}

// lend returns a lease that is paused.
func (f *Fleet) lend(episode *rollout.Episode, from *Pool, device *Device, ttl time.Duration, g *group) *lease {
	l := &lease{id: episode.Metadata().EpisodeID, ttl: ttl, device: device, episode: episode, pauses: 1}
	l.ctx, l.cancel = context.WithCancelCause(f.ctx)
	l.free = func(meta trajectory.Metadata) {
		f.mu.Lock()
		delete(f.leases, l.id)
		f.mu.Unlock()
		from.Release(device, meta.Fault)
		g.ended(meta)
		f.busy.Done()
	}
	device.markActive()
	f.busy.Add(1)
	l.mu.Lock()
	l.latest = Episode{Metadata: episode.Metadata(), Reply: episode.Reply(), Expires: time.Now().Add(ttl)}
	// After Expires, so that it cannot fire before then.
	l.timer = time.AfterFunc(ttl, l.expire)
	l.mu.Unlock()
	f.mu.Lock()
	f.leases[l.id] = l
	f.mu.Unlock()
	context.AfterFunc(l.ctx, l.abandon)
	return l
}

func (l *lease) current() Episode {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest
}

// renew gives the lease its full time again, and reports false if it is over.
func (l *lease) renew() bool { return l.renewAndPause(0) }

func (l *lease) pause()  { l.renewAndPause(1) }
func (l *lease) resume() { l.renewAndPause(-1) }

// renewAndPause does both under one lock. Otherwise the new timer could fire while the
// lease was still paused, and nothing would set it again.
func (l *lease) renewAndPause(pauses int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pauses += pauses
	if l.ctx.Err() != nil {
		return false
	}
	l.latest.Expires = time.Now().Add(l.ttl)
	l.timer.Reset(l.ttl)
	return true
}

func (l *lease) expire() {
	l.mu.Lock()
	defer l.mu.Unlock()
	// A renewal may have raced the timer.
	if l.pauses == 0 && !time.Now().Before(l.latest.Expires) {
		l.cancel(fault.New(fault.LeaseExpired, "no step or heartbeat came for %v; send heartbeats, or raise lease_ttl_s", l.ttl))
	}
}

// step is called with stepMu held. Any error leaves the episode void, so a retry never acts again.
func (l *lease) step(action []byte) (rollout.Reply, error) {
	l.pause()
	l.device.markActive()
	defer l.update()
	defer l.device.markActive()
	defer l.resume()
	reply, err := l.tryStep(action)
	if cause := cmp.Or(err, context.Cause(l.ctx)); cause != nil && !l.episode.Ended() {
		l.episode.Abandon(l.ctx, fault.Of(cause, fault.Interrupted))
		return rollout.Reply{}, l.episode.Metadata().Fault
	}
	return reply, err
}

func (l *lease) tryStep(action []byte) (reply rollout.Reply, err error) {
	defer fault.Recover(&err)
	if err := context.Cause(l.ctx); err != nil {
		return reply, err
	}
	return l.episode.Step(l.ctx, action)
}

// end voids the episode, unless it has ended, and returns once the device is free.
func (l *lease) end(cause *fault.Fault) {
	l.cancel(cause)
	l.abandon()
}

func (l *lease) abandon() {
	l.stepMu.Lock()
	defer l.stepMu.Unlock()
	l.episode.Abandon(l.ctx, fault.Of(context.Cause(l.ctx), fault.Interrupted))
	l.update()
}

// update copies the episode's state to latest, and frees the device at its end. The
// caller holds stepMu.
func (l *lease) update() {
	if l.freed {
		return
	}
	l.freed = l.episode.Ended()
	l.mu.Lock()
	l.latest.Metadata, l.latest.Reply = l.episode.Metadata(), l.episode.Reply()
	if l.freed {
		l.latest.Expires = time.Time{}
		l.timer.Stop()
		l.cancel(rollout.ErrEnded)
	}
	l.mu.Unlock()
	if l.freed {
		l.free(l.episode.Metadata())
	}
}

// group reports the episodes that were reset together once all have ended. It is nil for a single episode.
type group struct {
	size   int
	report func([]trajectory.Metadata)

	mu      sync.Mutex
	members []trajectory.Metadata
}

func (g *group) ended(meta trajectory.Metadata) {
	if g == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.members = append(g.members, meta)
	if len(g.members) == g.size {
		g.report(g.members)
	}
}
