package fleet

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// traffic is other owners' single episodes, which keep every device busy.
type traffic struct {
	served  atomic.Int64
	stopped atomic.Bool
	running sync.WaitGroup
}

// Each episode has up to steps steps, each at most gap after the last.
func startTraffic(t *testing.T, p *Pool, seed uint64, owners, steps int, gap time.Duration) *traffic {
	tr := new(traffic)
	for i := range 3 * p.Size() {
		tr.running.Go(func() {
			random := rand.New(rand.NewPCG(seed, uint64(i)))
			for !tr.stopped.Load() {
				devices, err := p.Acquire(t.Context(), fmt.Sprint(i%owners), 1, 1000*time.Hour)
				if !assert.NoError(t, err) {
					return
				}
				tr.served.Add(1)
				for range 1 + random.IntN(steps) {
					<-time.After(gap - time.Duration(random.Int64N(int64(gap/2))))
					devices[0].markActive()
				}
				p.Release(devices[0], nil)
			}
		})
	}
	synctest.Wait()
	return tr
}

func (tr *traffic) stop() {
	tr.stopped.Store(true)
	tr.running.Wait()
}

func forSeeds(t *testing.T, test func(t *testing.T, p *Pool, seed uint64, random *rand.Rand)) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			withPool(t, 3+random.IntN(10), func(t *testing.T, p *Pool, _ *atomic.Bool) { test(t, p, seed, random) })
		})
	}
}

func TestAnOwnerWhoHoldsDevicesIsPassedABoundedNumberOfTimes(t *testing.T) {
	forSeeds(t, func(t *testing.T, p *Pool, seed uint64, random *rand.Rand) {
		held, owners := 1+random.IntN(p.Size()-2), 1+random.IntN(30)
		take(t, p, "holder", held)
		tr := startTraffic(t, p, seed, owners, 5, time.Second)
		defer tr.stop()
		before := tr.served.Load()
		devices, err := p.Acquire(t.Context(), "holder", 1+random.IntN(p.Size()-held), time.Hour)
		require.NoError(t, err)
		assert.LessOrEqual(t, int(tr.served.Load()-before), maxPasses+owners)
		for _, device := range devices {
			p.Release(device, nil)
		}
	})
}

func TestAGroupOfEveryDeviceIsServedHoweverSlowTheSteps(t *testing.T) {
	forSeeds(t, func(t *testing.T, p *Pool, seed uint64, random *rand.Rand) {
		gap, steps, owners := time.Second<<random.IntN(9), 1+random.IntN(20), 1+random.IntN(4)
		tr := startTraffic(t, p, seed, owners, steps, gap)
		defer tr.stop()
		episode := time.Duration(steps) * gap
		devices, err := p.Acquire(t.Context(), "0", p.Size(), 1000*time.Hour)
		require.NoError(t, err)
		for _, device := range devices {
			p.Release(device, nil)
		}
		// An owner with no backlog, and no devices, waits only for the episodes that are running.
		devices, err = p.Acquire(t.Context(), "new", p.Size(), 2*gap+time.Duration(owners+1)*episode+recheckInterval)
		require.NoError(t, err)
		for _, device := range devices {
			p.Release(device, nil)
		}
	})
}

func TestGroupsBehindAnOrphanedLeaseStallIdleDevicesOnceAndBriefly(t *testing.T) {
	forSeeds(t, func(t *testing.T, p *Pool, _ uint64, random *rand.Rand) {
		orphan, served := take(t, p, "dead", 1), make(chan string, 3)
		patience := stallLimit + recheckInterval
		for i := range 3 {
			queue(t, p, fmt.Sprint("group", i), p.Size(), served)
			devices, err := p.Acquire(t.Context(), fmt.Sprint("group", random.IntN(4)), 1+random.IntN(p.Size()-1), patience)
			require.NoError(t, err)
			for _, device := range devices {
				p.Release(device, nil)
			}
			patience = 0
			<-time.After(time.Duration(random.IntN(100)) * time.Second)
		}
		p.Release(orphan[0], nil)
		assert.Equal(t, fmt.Sprint("group0", p.Size()), <-served, "the group lost its place")
	})
}

func TestARefusalSaysWhatWasWaitedFor(t *testing.T) {
	withPool(t, 8, func(t *testing.T, p *Pool, _ *atomic.Bool) {
		take(t, p, "dead", 1)
		take(t, p, "me", 2)
		_, err := p.Acquire(t.Context(), "me", 8, 30*time.Second)
		require.ErrorIs(t, err, ErrBusy)
		assert.ErrorContains(t, err, "waited 30s for 8 of 8 devices: 5 idle, 0 quarantined, 3 leased (2 by this owner, 3 with no step for 10s); other requests waiting: 0")
	})
}
