package fleet

import (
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
	// free gives the device back. It is called once.
	free func(trajectory.Metadata)

	// stepMu is held by whoever uses the episode.
	stepMu  sync.Mutex
	episode *rollout.Episode
	freed   bool

	mu       sync.Mutex
	latest   Episode
	timer    *time.Timer
	stepping bool
}

func (f *Fleet) lend(episode *rollout.Episode, from *Pool, device *Device, ttl time.Duration, g *group) *lease {
	l := &lease{id: episode.Metadata().EpisodeID, ttl: ttl, episode: episode}
	l.ctx, l.cancel = context.WithCancelCause(f.ctx)
	l.free = func(meta trajectory.Metadata) {
		f.mu.Lock()
		delete(f.leases, l.id)
		f.mu.Unlock()
		from.Release(device, meta.Fault)
		g.ended(meta)
		f.busy.Done()
	}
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

// renew returns the lease its full time again, unless it is over.
func (l *lease) renew() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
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
	// The time that a step takes is not the trainer's, and a renewal may have raced the timer.
	if !l.stepping && !time.Now().Before(l.latest.Expires) {
		l.cancel(fault.New(fault.LeaseExpired, "no step or heartbeat came for %v; send heartbeats, or raise lease_ttl_s", l.ttl))
	}
}

// step needs the turn.
func (l *lease) step(action []byte) (rollout.Reply, error) {
	l.setStepping(true)
	var reply rollout.Reply
	var err error
	if l.ctx.Err() == nil {
		reply, err = l.episode.Step(l.ctx, action)
	}
	if l.ctx.Err() != nil && !l.episode.Ended() {
		cause := fault.Of(context.Cause(l.ctx), fault.Interrupted)
		l.episode.Abandon(l.ctx, cause)
		reply, err = rollout.Reply{}, cause
	}
	l.renew()
	l.setStepping(false)
	l.sync()
	return reply, err
}

func (l *lease) setStepping(stepping bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stepping = stepping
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
	l.sync()
}

// sync publishes the episode's state, and frees the device at its end. It needs the turn.
func (l *lease) sync() {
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

// group gathers the ends of episodes that were reset together. A nil one is a single episode.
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
	if g.members = append(g.members, meta); len(g.members) == g.size {
		g.report(g.members)
	}
}
