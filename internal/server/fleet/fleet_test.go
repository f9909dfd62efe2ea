package fleet

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/fault"
)

func assertFault(t *testing.T, want fault.Code, err error) {
	t.Helper()
	var got *fault.Fault
	require.ErrorAs(t, err, &got)
	assert.Equal(t, want, got.Code, got.Message)
}

func TestAnEpisodeHasItsLeaseAsSoonAsItsIDIsPublished(t *testing.T) {
	for name, delay := range map[string]func(*testFleet){
		"its own reset has not returned":    func(f *testFleet) { f.afterStart = func() { time.Sleep(time.Second) } },
		"another of its group is very slow": func(f *testFleet) { f.fakes[1].before["Reset"] = func() { time.Sleep(time.Hour) } },
	} {
		t.Run(name, func(t *testing.T) {
			withFleet(t, 2, func(t *testing.T, f *testFleet) {
				delay(f)
				began, ended := time.Now(), f.resetInBackground(2)
				id := <-f.starts
				renewed, err := f.Heartbeat(id)
				assert.NoError(t, err)
				assert.Equal(t, time.Now().Add(ttl), renewed.Expires)
				assert.Equal(t, "running", f.state(id))
				_, err = f.Release(id)
				assert.NoError(t, err)
				assert.Less(t, time.Since(began), time.Minute)

				require.NoError(t, <-ended)
				assert.Equal(t, "RELEASED", f.state(id))
				assert.ElementsMatch(t, []State{Idle, Leased}, f.deviceStates())
			})
		})
	}
}

func TestTheLeasesOfAGroupCountFromItsLastReset(t *testing.T) {
	withFleet(t, 2, func(t *testing.T, f *testFleet) {
		f.fakes[1].before["Reset"] = func() { time.Sleep(3 * ttl) }
		require.NoError(t, <-f.resetInBackground(2))
		first := <-f.starts
		time.Sleep(ttl - time.Second)
		assert.Equal(t, "running", f.state(first))
		time.Sleep(time.Second)
		assert.Equal(t, "LEASE_EXPIRED", f.state(first))
	})
}

func TestALeaseCountsFromTheEndOfALongStep(t *testing.T) {
	withFleet(t, 1, func(t *testing.T, f *testFleet) {
		id := f.mustReset()
		f.fakes[0].before["NoteTurn"] = func() { time.Sleep(3 * ttl) }
		_, err := f.Step(id, []byte(wait), nil)
		require.NoError(t, err)
		time.Sleep(ttl - time.Second)
		assert.Equal(t, "running", f.state(id))
		time.Sleep(time.Second)
		assert.Equal(t, "LEASE_EXPIRED", f.state(id))
		assert.Equal(t, []State{Idle}, f.deviceStates())
	})
}

// The timer that is set at the end of a step races with that step's last moments.
func TestALeaseThatRunsOutAsAStepEndsStillExpires(t *testing.T) {
	withFleet(t, 1, func(t *testing.T, f *testFleet) {
		for range 50 {
			id := f.mustReset()
			<-f.starts
			l := f.find(id)
			f.fakes[0].before["NoteTurn"] = func() {
				l.mu.Lock()
				defer l.mu.Unlock()
				l.ttl = 0
			}
			_, err := f.Step(id, []byte(wait), nil)
			require.NoError(t, err)
			require.Equal(t, "LEASE_EXPIRED", f.state(id))
		}
	})
}

func TestAnEpisodeOfAnotherServerIsShownButNotTouched(t *testing.T) {
	withFleet(t, 1, func(t *testing.T, f *testFleet) {
		id, other := f.mustReset(), New(f.options)
		_, err := f.Step(id, []byte(wait), nil)
		require.NoError(t, err)
		seen, err := other.Status(id)
		require.NoError(t, err)
		assert.Equal(t, []any{true, 1, time.Time{}}, []any{seen.Metadata.Running(), seen.Metadata.Steps, seen.Expires})

		_, err = other.Heartbeat(id)
		assert.ErrorIs(t, err, ErrConflict)
		_, err = other.Release(id)
		assert.ErrorIs(t, err, ErrConflict)
		for _, turn := range []*int{nil, new(0), new(1)} {
			_, err = other.Step(id, []byte(wait), turn)
			assert.ErrorIs(t, err, ErrConflict)
		}
		assert.Equal(t, "running", f.state(id))
	})
}

func TestAPanicInAStepIsFinalAndFreesTheDevice(t *testing.T) {
	withFleet(t, 1, func(t *testing.T, f *testFleet) {
		id, calls := f.mustReset(), 0
		f.fakes[0].before["NoteTurn"] = func() { calls++; panic("a bug") }
		for range 2 {
			_, err := f.Step(id, []byte(complete), new(0))
			assertFault(t, fault.Internal, err)
		}
		assert.Equal(t, 1, calls, "the retry acted again")
		assert.Empty(t, f.Live(nil))
		assert.Equal(t, []State{Idle}, f.deviceStates())
	})
}

func TestAPanicInAResetFailsOnlyItsGroup(t *testing.T) {
	// A worker asks HasDatabase before it has an episode that it could void.
	for _, method := range []string{"Reset", "HasDatabase"} {
		withFleet(t, 3, func(t *testing.T, f *testFleet) {
			bystander := f.mustReset()
			f.fakes[2].before[method] = func() { panic("a bug") }
			_, err := f.reset(2)
			assertFault(t, fault.Internal, err)
			assert.Equal(t, []State{Leased, Idle, Idle}, f.deviceStates())
			assert.Equal(t, "running", f.state(bystander))

			clear(f.fakes[2].before)
			_, err = f.reset(2)
			assert.NoError(t, err)
		})
	}
}

func TestAPanicInAProbeIsAFailedProbe(t *testing.T) {
	withFleet(t, 1, func(t *testing.T, f *testFleet) {
		repairedAt := time.Now().Add(time.Minute)
		f.fakes[0].before["Tasks"] = func() {
			if time.Now().Before(repairedAt) {
				panic("a bug")
			}
		}
		pool := f.pools[Phone]
		pool.Release(take(t, pool, "", 1)[0], fault.New(fault.DeviceLost, "gone"))
		time.Sleep(time.Second)
		assert.Equal(t, []any{Quarantined, fault.Internal}, []any{f.Devices()[0].State, f.Devices()[0].LastFault.Code})
		time.Sleep(time.Hour)
		assert.Equal(t, []State{Idle}, f.deviceStates())
	})
}
