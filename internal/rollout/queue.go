package rollout

import (
	"context"
	"sync"
	"time"
)

// Queue lets only a few resets and steps run at once, in the order of their arrival.
// A nil Queue sets no limit.
//
// Embedded phones need nothing but this host's processors. If a thousand of them step
// at once, each finds the caches cold, holds its buffers for seconds, and spends its
// deadline on the work of the others. In a queue they all finish sooner.
type Queue struct {
	places chan struct{}
	stay   time.Duration
}

// NewQueue makes a queue with so many places. A caller that takes longer than stay is
// waiting, not working: it carries on, but its place goes to the next.
func NewQueue(places int, stay time.Duration) *Queue {
	return &Queue{places: make(chan struct{}, places), stay: stay}
}

// Enter waits for a place, or for ctx to end. Either way, call leave afterwards.
func (q *Queue) Enter(ctx context.Context) (leave func()) {
	if q == nil {
		return func() {}
	}
	select {
	case q.places <- struct{}{}:
	case <-ctx.Done():
		return func() {}
	}
	free := sync.OnceFunc(func() { <-q.places })
	overstayed := time.AfterFunc(q.stay, free)
	return func() {
		overstayed.Stop()
		free()
	}
}
