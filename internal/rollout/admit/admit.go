// Package admit lets only a few of many callers work at once.
//
// Embedded phones need nothing but this host's processors. If a thousand of them take their
// steps at once, each finds the caches cold at every turn, holds its buffers for seconds, and
// spends its deadline on the work of the others. In a queue they all finish sooner.
package admit

import (
	"context"
	"sync"
	"time"
)

// Queue admits callers in the order of their arrival. A nil one admits all at once.
type Queue struct {
	places chan struct{}
	stay   time.Duration
}

// New makes a queue with so many places. A caller that takes longer than stay is
// waiting, not working: it carries on, but its place goes to the next.
func New(places int, stay time.Duration) *Queue {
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
