package fleet

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

type named struct {
	rollout.Frontend
	name string
}

func (n named) Name() string { return n.name }

// withPool runs a test on a fake clock. Probes pass while repaired is true.
func withPool(t *testing.T, size int, test func(t *testing.T, p *Pool, repaired *atomic.Bool)) {
	synctest.Test(t, func(t *testing.T) {
		var repaired atomic.Bool
		p := NewPool(func(context.Context, *rollout.Worker) error {
			if !repaired.Load() {
				return errors.New("still broken")
			}
			return nil
		})
		defer p.Close()
		for i := range size {
			p.Add(&rollout.Worker{Frontend: named{name: fmt.Sprint(i)}}, true)
		}
		test(t, p, &repaired)
	})
}

func take(t *testing.T, p *Pool, owner string, n int) []*Device {
	t.Helper()
	devices, err := p.Acquire(t.Context(), owner, n, 0)
	require.NoError(t, err)
	return devices
}

// queue starts a wait, and sends the owner's name when it is served.
func queue(t *testing.T, p *Pool, owner string, n int, served chan<- string) {
	go func() {
		if _, err := p.Acquire(t.Context(), owner, n, time.Hour); err == nil {
			served <- fmt.Sprint(owner, n)
		}
	}()
	synctest.Wait()
}

func TestGroupsOfEverySizeNeverDeadlockOrShareADevice(t *testing.T) {
	withPool(t, 8, func(t *testing.T, p *Pool, _ *atomic.Bool) {
		var inUse sync.Map
		var trainers sync.WaitGroup
		for seed := range uint64(40) {
			trainers.Go(func() {
				random := rand.New(rand.NewPCG(seed, 0))
				for range 20 {
					devices, err := p.Acquire(t.Context(), fmt.Sprint(seed%3), 1+random.IntN(8), 24*time.Hour)
					assert.NoError(t, err)
					for _, device := range devices {
						_, taken := inUse.LoadOrStore(device, true)
						assert.False(t, taken)
					}
					for _, device := range devices {
						<-time.After(time.Duration(random.IntN(1000)) * time.Millisecond)
						inUse.Delete(device)
						p.Release(device, nil)
					}
				}
			})
		}
		trainers.Wait()
		assert.Len(t, take(t, p, "", 8), 8)
	})
}

func TestSinglesDoNotStarveAGroup(t *testing.T) {
	withPool(t, 2, func(t *testing.T, p *Pool, _ *atomic.Bool) {
		held, served := take(t, p, "", 1), make(chan string, 2)
		queue(t, p, "", 2, served)
		queue(t, p, "", 1, served)
		assert.Empty(t, served, "the single went ahead of the group")
		p.Release(held[0], nil)
		assert.Equal(t, "2", <-served)
	})
}

func TestOneOwnersBacklogDoesNotShutOutAnother(t *testing.T) {
	withPool(t, 2, func(t *testing.T, p *Pool, _ *atomic.Bool) {
		held, served := take(t, p, "greedy", 2), make(chan string, 3)
		for _, owner := range []string{"greedy", "greedy", "modest"} {
			queue(t, p, owner, 1, served)
		}
		p.Release(held[0], nil)
		assert.Equal(t, "modest1", <-served)
	})
}

func TestAGroupThatGivesUpLetsTheNextGo(t *testing.T) {
	withPool(t, 2, func(t *testing.T, p *Pool, _ *atomic.Bool) {
		take(t, p, "", 1)
		served := make(chan string, 1)
		time.AfterFunc(time.Second, func() { queue(t, p, "", 1, served) })
		_, err := p.Acquire(t.Context(), "", 2, time.Minute)
		require.ErrorIs(t, err, ErrBusy)
		assert.Equal(t, "1", <-served)
	})
}

func TestAFaultingDeviceIsQuarantinedProbedAndLentAgain(t *testing.T) {
	withPool(t, 1, func(t *testing.T, p *Pool, repaired *atomic.Bool) {
		crash, notItsFault := fault.New(fault.AppCrashed, "crash"), fault.New(fault.LeaseExpired, "late")
		for _, cause := range []*fault.Fault{crash, crash, nil, crash, notItsFault, crash, crash} {
			p.Release(take(t, p, "", 1)[0], cause)
		}
		_, err := p.Acquire(t.Context(), "", 1, time.Hour)
		require.Error(t, err)
		status := p.Statuses()[0]
		assert.Equal(t, []any{Quarantined, 7, 5, "still broken"}, []any{status.State, status.Episodes, status.Faults, status.LastFault.Message})

		repaired.Store(true)
		_, err = p.Acquire(t.Context(), "", 1, time.Minute)
		assert.NoError(t, err)
	})
}

func TestAGroupThatLostADeviceBlocksNobody(t *testing.T) {
	withPool(t, 2, func(t *testing.T, p *Pool, _ *atomic.Bool) {
		held, served := take(t, p, "", 1), make(chan string, 2)
		queue(t, p, "", 2, served)
		queue(t, p, "", 1, served)
		p.Release(held[0], fault.New(fault.DeviceLost, "gone"))
		assert.Equal(t, "1", <-served)
	})
}
