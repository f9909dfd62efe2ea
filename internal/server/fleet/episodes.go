package fleet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Step takes an action. If turn is given and that turn has been played, it returns
// the first reply and does not act again.
func (f *Fleet) Step(id string, action []byte, turn *int) (rollout.Reply, error) {
	l, stored, err := f.lookUp(id)
	if err != nil {
		return rollout.Reply{}, err
	}
	if l != nil {
		l.stepMu.Lock()
		defer l.stepMu.Unlock()
		meta := l.episode.Metadata()
		switch {
		case turn != nil && *turn < meta.Steps:
			l.renew()
		case l.episode.Ended():
			return rollout.Reply{}, whyOver(meta)
		case turn != nil && *turn > meta.Steps:
			return rollout.Reply{}, fmt.Errorf("%w: turn is %d, but the episode is at turn %d", ErrConflict, *turn, meta.Steps)
		default:
			return l.step(action)
		}
		if stored, err = f.Read(id); err != nil {
			return rollout.Reply{}, err
		}
		stored.Metadata = meta
	} else if stored.Metadata.Running() {
		return rollout.Reply{}, runsElsewhere(id)
	}
	// After a kill, a step may be on disk with no verdict: it must not look like one that went on.
	if stored.Metadata.Fault != nil || turn == nil || *turn >= len(stored.Steps)-1 {
		return rollout.Reply{}, whyOver(stored.Metadata)
	}
	if stored.Steps[*turn+1].Prefix {
		return rollout.Reply{}, fmt.Errorf("%w: turn %d is in the prefix; the first turn to play is %d", ErrConflict, *turn, stored.Metadata.PrefixSteps)
	}
	if !sameAction(stored.Steps[*turn+1].Action, trajectory.ActionOf(action)) {
		return rollout.Reply{}, fmt.Errorf("%w: turn %d was played with another action", ErrConflict, *turn)
	}
	last := *turn + 1
	for last+1 < len(stored.Steps) && stored.Steps[last+1].Continues {
		last++
	}
	return replyFrom(stored, last)
}

func whyOver(meta trajectory.Metadata) error {
	if meta.Fault != nil {
		return meta.Fault
	}
	return rollout.ErrEnded
}

// sameAction allows for a client that orders its keys or escapes its text anew.
func sameAction(a, b json.RawMessage) bool {
	var left, right any
	return bytes.Equal(a, b) || (json.Unmarshal(a, &left) == nil && json.Unmarshal(b, &right) == nil && reflect.DeepEqual(left, right))
}

// Status describes an episode, live or stored, without its screenshot.
func (f *Fleet) Status(id string) (Episode, error) {
	l, stored, err := f.lookUp(id)
	switch {
	case err != nil:
		return Episode{}, err
	case l != nil:
		return l.current(), nil
	}
	return episodeOf(stored), nil
}

func episodeOf(stored *trajectory.Episode) Episode {
	return Episode{Metadata: stored.Metadata, Reply: storedReply(stored, len(stored.Steps)-1)}
}

// Screenshot returns the picture served after a step, or after the latest one. It is
// nil if there was none.
func (f *Fleet) Screenshot(id string, step *int) ([]byte, error) {
	if l := f.find(id); l != nil {
		if now := l.current(); now.Reply.Observation != nil && (step == nil || *step == now.Metadata.Steps) {
			return now.Reply.Observation.Screenshot, nil
		}
	}
	stored, err := f.Read(id)
	if err != nil {
		return nil, err
	}
	if step == nil {
		step = new(len(stored.Steps) - 1)
	}
	return stored.Screenshot(*step)
}

// Heartbeat renews a lease. For a void episode it returns the fault.
func (f *Fleet) Heartbeat(id string) (Episode, error) {
	now, err := f.change(id, func(l *lease) {
		if !l.renew() {
			l.abandon()
		}
	})
	if err == nil && now.Metadata.Fault != nil {
		err = now.Metadata.Fault
	}
	return now, err
}

// Release voids an episode unless it has ended, and returns once its device is free.
func (f *Fleet) Release(id string) (Episode, error) {
	return f.change(id, func(l *lease) { l.end(released()) })
}

// change calls apply with an episode's lease, unless it has ended, and then describes it.
func (f *Fleet) change(id string, apply func(*lease)) (Episode, error) {
	l, stored, err := f.lookUp(id)
	switch {
	case err != nil:
		return Episode{}, err
	case l != nil:
		apply(l)
		return l.current(), nil
	case stored.Metadata.Running():
		return Episode{}, runsElsewhere(id)
	}
	return episodeOf(stored), nil
}

func runsElsewhere(id string) error {
	return fmt.Errorf("%w: another process is running the episode %s", ErrConflict, id)
}

func released() *fault.Fault { return fault.New(fault.Released, "it was released before its end") }

// Live describes the live episodes of an owner, or of all if owner is nil.
func (f *Fleet) Live(owner *string) []Episode { return f.each(owner, func(*lease) {}) }

// HeartbeatAll renews every lease of an owner.
func (f *Fleet) HeartbeatAll(owner string) []Episode {
	return f.each(&owner, func(l *lease) { l.renew() })
}

// ReleaseAll releases every episode of an owner.
func (f *Fleet) ReleaseAll(owner string) []Episode {
	return f.each(&owner, func(l *lease) { l.end(released()) })
}

func (f *Fleet) each(owner *string, visit func(*lease)) []Episode {
	chosen := slices.DeleteFunc(f.live(), func(l *lease) bool { return owner != nil && l.current().Metadata.Owner != *owner })
	episodes := make([]Episode, len(chosen))
	var visiting sync.WaitGroup
	for i, l := range chosen {
		visiting.Go(func() {
			visit(l)
			episodes[i] = l.current()
		})
	}
	visiting.Wait()
	return episodes
}

// lookUp returns an episode's lease, or else its files.
func (f *Fleet) lookUp(id string) (*lease, *trajectory.Episode, error) {
	if l := f.find(id); l != nil {
		return l, nil, nil
	}
	stored, err := f.Read(id)
	if err != nil || !stored.Metadata.Running() {
		return nil, stored, err
	}
	// A reset stores and publishes its episode just before it returns, and the lease comes after.
	f.mu.Lock()
	done := f.resetDone[stored.Metadata.Device]
	f.mu.Unlock()
	if done != nil {
		<-done
	}
	if l := f.find(id); l != nil {
		return l, nil, nil
	}
	stored, err = f.Read(id) // It may have ended meanwhile.
	return nil, stored, err
}

// Read returns an episode's files, live or ended.
func (f *Fleet) Read(id string) (*trajectory.Episode, error) {
	err := fs.ErrNotExist
	var stored *trajectory.Episode
	if trajectory.IsID(id) {
		stored, err = trajectory.Read(filepath.Join(f.options.Out, id))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: %.80q", ErrNotFound, id)
	}
	return stored, err
}

// storedReply is the reply to a step, without its screenshot. It says so if its screen was not kept.
func storedReply(stored *trajectory.Episode, number int) rollout.Reply {
	reply := rollout.ReplyTo(stored.Metadata, stored.Steps[number])
	if reply.Observation != nil && stored.ScreensDropped {
		reply.Observation.Message = strings.TrimSpace(reply.Observation.Message + " No screen is shown: " + trajectory.ErrScreensNotKept.Error() + ".")
	}
	return reply
}

func replyFrom(stored *trajectory.Episode, number int) (reply rollout.Reply, err error) {
	reply = storedReply(stored, number)
	if reply.Observation != nil && !stored.ScreensDropped {
		reply.Observation.Screenshot, err = stored.Screenshot(number)
	}
	return reply, err
}
