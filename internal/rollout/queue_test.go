package rollout_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/internal/rollout"
)

// These run on synctest's clock, which moves only when every goroutine waits.

func TestOnlySoManyWorkAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, began := rollout.NewQueue(3, time.Hour), time.Now()
		var working atomic.Int64
		var all sync.WaitGroup
		for range 30 {
			all.Go(func() {
				defer queue.Enter(t.Context())()
				assert.LessOrEqual(t, working.Add(1), int64(3))
				<-time.After(time.Second)
				working.Add(-1)
			})
		}
		all.Wait()
		assert.Equal(t, 10*time.Second, time.Since(began))
	})
}

func TestACallerThatHangsLosesItsPlaceOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, began := rollout.NewQueue(1, time.Second), time.Now()
		hung := queue.Enter(t.Context())
		defer queue.Enter(t.Context())()
		assert.Equal(t, time.Second, time.Since(began))
		hung()
		queue.Enter(t.Context())()
		assert.Equal(t, 2*time.Second, time.Since(began), "leaving late must not free another's place")
	})
}

func TestWaitingEndsWithTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, began := rollout.NewQueue(1, time.Hour), time.Now()
		defer queue.Enter(t.Context())()
		for range 2 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			queue.Enter(ctx)()
			cancel()
		}
		assert.Equal(t, 2*time.Second, time.Since(began))
	})
}
