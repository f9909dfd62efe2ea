package fleet

import (
	"context"
	"fmt"
	"sync"
)

// RememberedResets is how many request ids are remembered, the latest ones.
const RememberedResets = 10_000

// recentResets makes resets idempotent. Its zero value is ready to use.
type recentResets struct {
	mu    sync.Mutex
	byKey map[resetKey]*recentReset
	// byAge holds the keys of the resets that succeeded, oldest first.
	byAge []resetKey
}

type resetKey struct{ owner, requestID string }

type recentReset struct {
	digest string
	done   chan struct{}
	ids    []string
}

// claim returns the ids that a request has had already, waiting for them if need be.
// Otherwise it returns finish, which the caller must call with what it started. A
// reset that failed is forgotten, so that its repeat tries afresh.
func (r *recentResets) claim(ctx context.Context, request ResetRequest) (ids []string, finish func([]Episode), err error) {
	key := resetKey{request.Owner, request.RequestID}
	for {
		first, isNew := r.lookUp(key, request.Digest)
		if isNew {
			return nil, func(started []Episode) { r.finish(key, first, started) }, nil
		}
		if first.digest != request.Digest {
			return nil, nil, fmt.Errorf("%w: request_id %q was used for another request", ErrConflict, request.RequestID)
		}
		select {
		case <-first.done:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
		if len(first.ids) > 0 {
			return first.ids, nil, nil
		}
	}
}

func (r *recentResets) lookUp(key resetKey, digest string) (reset *recentReset, isNew bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known := r.byKey[key]; known != nil {
		return known, false
	}
	if r.byKey == nil {
		r.byKey = map[resetKey]*recentReset{}
	}
	r.byKey[key] = &recentReset{digest: digest, done: make(chan struct{})}
	return r.byKey[key], true
}

func (r *recentResets) finish(key resetKey, reset *recentReset, started []Episode) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer close(reset.done)
	if len(started) == 0 {
		delete(r.byKey, key)
		return
	}
	for _, s := range started {
		reset.ids = append(reset.ids, s.Metadata.EpisodeID)
	}
	r.byAge = append(r.byAge, key)
	if len(r.byAge) > RememberedResets {
		delete(r.byKey, r.byAge[0])
		r.byAge = r.byAge[1:]
	}
}
