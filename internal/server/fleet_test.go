package server_test

import (
	"context"
	"math"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/server/fleet"
	"github.com/cartproof/cartproof/internal/server/retention"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func states(s *servertest.Server) (states []fleet.State) {
	for _, device := range servertest.Decode[server.DeviceList](s.Call(get, "/v1/devices", nil)).Devices {
		states = append(states, device.State)
	}
	return states
}

func TestAnExpiredLeaseIsVoidAndFreesItsPhone(t *testing.T) {
	s := withPhones(t, 1)
	id := s.Reset(checkout(servertest.Object{"lease_ttl_s": 0.02})).EpisodeID
	s.Reset(checkout(nil))
	assert.True(t, s.TryStep(id, complete).Refused(http.StatusGone, string(fault.LeaseExpired)).Fault)
	s.Call(post, "/v1/episodes/"+id+"/heartbeat", nil).Refused(http.StatusGone, string(fault.LeaseExpired))
	status := s.Status(id)
	assert.Equal(t, []any{"void", trajectory.Verdict{}}, []any{status.Status, status.Verdict})
}

func TestStepsAndHeartbeatsRenewALease(t *testing.T) {
	s := withPhones(t, 1)
	id := s.Reset(checkout(servertest.Object{"owner": "a"})).EpisodeID
	for _, renew := range []func(){
		func() { s.Step(id, wait) },
		func() { s.Call(post, "/v1/episodes/"+id+"/heartbeat", nil) },
		func() { s.Call(post, "/v1/heartbeat?owner=a", nil) },
	} {
		before := s.Status(id).LeaseExpiresAt
		renew()
		assert.True(t, s.Status(id).LeaseExpiresAt.After(*before))
	}
}

func TestNoFreePhoneIsNoFaultAndAnOwnerReleasesOnlyItsOwn(t *testing.T) {
	s := withPhones(t, 3)
	other := s.Reset(checkout(servertest.Object{"owner": "b"})).EpisodeID
	group := servertest.Decode[server.Group](s.Call(post, "/v1/groups", checkout(servertest.Object{"owner": "a", "n": 2}))).Episodes
	busy := s.Call(post, "/v1/episodes", checkout(servertest.Object{"wait_s": 0.01}))
	assert.False(t, busy.Refused(http.StatusServiceUnavailable, server.CodeBusy).Fault)
	assert.NotEmpty(t, busy.Header.Get("Retry-After"))

	assert.Len(t, servertest.Decode[server.EpisodeList](s.Call(get, "/v1/episodes?owner=b", nil)).Episodes, 1)
	assert.Len(t, servertest.Decode[server.EpisodeList](s.Call(remove, "/v1/episodes?owner=a", nil)).Episodes, 2)
	s.TryStep(group[0].EpisodeID, wait).Refused(http.StatusGone, string(fault.Released))
	s.Step(other, wait)
	assert.ElementsMatch(t, []fleet.State{fleet.Leased, fleet.Idle, fleet.Idle}, states(s))
}

func TestAGroupStartsWholeOrNotAtAll(t *testing.T) {
	s := withPhones(t, 2)
	s.Env.Phones()[1].Sim.Inject(failures.MissingActivity, 1)
	request := checkout(servertest.Object{"n": 2, "request_id": "again"})
	assert.True(t, s.Call(post, "/v1/groups", request).Refused(http.StatusBadGateway, string(fault.ResetFailed)).Fault)
	assert.Equal(t, []fleet.State{fleet.Idle, fleet.Idle}, states(s))
	assert.Len(t, servertest.Decode[server.Group](s.Call(post, "/v1/groups", request)).Episodes, 2)
}

func TestAPhoneThatKeepsFaultingIsQuarantinedAndComesBack(t *testing.T) {
	s := withPhones(t, 1)
	phone := s.Env.Phones()[0].Sim
	for range 3 {
		id := s.Reset(checkout(nil)).EpisodeID
		require.NoError(t, phone.CrashApp(wire.Package))
		phone.Inject(failures.MissingActivity, failures.Always)
		assert.True(t, s.TryStep(id, complete).Refused(http.StatusBadGateway, string(fault.AppCrashed)).Fault)
		if states(s)[0] == fleet.Idle {
			phone.ClearFailures()
		}
	}
	servertest.Eventually(t, "a probe fails", func() bool { return phone.Fired(failures.MissingActivity) > 0 })
	assert.Equal(t, []fleet.State{fleet.Quarantined}, states(s))
	s.Call(get, "/ready", nil).Refused(http.StatusServiceUnavailable, server.CodeNotReady)

	phone.ClearFailures()
	assert.True(t, s.Step(s.Reset(checkout(nil)).EpisodeID, complete).Done)
	dirs, err := trajectory.List(s.Out)
	require.NoError(t, err)
	assert.Len(t, dirs, 4, "probes leave no trajectory")
}

func TestAHungPhoneHoldsUpNoOtherAndCanBeReleased(t *testing.T) {
	s := withPhones(t, 2)
	hung := s.Reset(checkout(nil)).EpisodeID
	phone := s.Env.Phones()[0].Sim
	phone.SetDelays(failures.Delays{Input: time.Hour})
	before, _ := phone.Injected()
	stuck := make(chan servertest.Response)
	go func() { stuck <- s.TryStep(hung, scroll) }()
	servertest.Eventually(t, "the step hangs", func() bool { touches, _ := phone.Injected(); return touches > before })

	for range 3 {
		assert.True(t, s.Step(s.Reset(checkout(nil)).EpisodeID, complete).Done)
	}
	assert.Equal(t, "running", s.Status(hung).Status)
	assert.Equal(t, "void", servertest.Decode[server.EpisodeStatus](s.Call(remove, "/v1/episodes/"+hung, nil)).Status)
	(<-stuck).Refused(http.StatusGone, string(fault.Released))
}

func TestDrainingLetsEpisodesEndAndVoidsTheRest(t *testing.T) {
	s := withPhones(t, 2)
	finishing, lingering := s.Reset(checkout(nil)).EpisodeID, s.Reset(checkout(nil)).EpisodeID
	queued := make(chan servertest.Response)
	go func() { queued <- s.Call(post, "/v1/episodes", checkout(nil)) }()
	servertest.Eventually(t, "a reset waits", func() bool { return s.Fleet.Waiting() == 1 })

	ctx, timeIsUp := context.WithCancel(t.Context())
	drained := make(chan struct{})
	go func() { s.Fleet.Drain(ctx); close(drained) }()
	(<-queued).Refused(http.StatusServiceUnavailable, server.CodeDraining)
	s.Call(get, "/ready", nil).Refused(http.StatusServiceUnavailable, server.CodeNotReady)
	assert.True(t, s.Step(finishing, complete).Done)
	timeIsUp()
	<-drained
	s.TryStep(lingering, complete).Refused(http.StatusGone, string(fault.Interrupted))
}

func TestAFullDiskRefusesNewEpisodes(t *testing.T) {
	s := servertest.Start(t, server.Options{Retention: retention.Limits{MinFree: math.MaxInt64}})
	refusal := s.Call(post, "/v1/episodes", checkout(nil)).Refused(http.StatusInsufficientStorage, server.CodeDiskFull)
	assert.Contains(t, refusal.Message, "--max-disk")
	s.Call(get, "/ready", nil).Refused(http.StatusServiceUnavailable, server.CodeNotReady)
}

func TestALimitDeletesOnlyEpisodesThatHaveEnded(t *testing.T) {
	s := servertest.Start(t, server.Options{Env: env.Options{Sim: 2}, Retention: retention.Limits{Episodes: 1}})
	running := s.Reset(checkout(nil)).EpisodeID
	var latest string
	for range 3 {
		latest = s.Reset(checkout(nil)).EpisodeID
		s.Step(latest, complete)
	}
	servertest.Eventually(t, "old episodes go", func() bool { dirs, _ := trajectory.List(s.Out); return len(dirs) == 2 })
	assert.Equal(t, "done", s.Status(latest).Status)
	assert.True(t, s.Step(running, complete).Done)
}

// panicOnce is a front end with a bug in its first gesture.
type panicOnce struct {
	rollout.Frontend
	gestures atomic.Int32
}

func (p *panicOnce) Perform(ctx context.Context, g action.Gesture) (string, error) {
	if p.gestures.Add(1) == 1 {
		panic("a bug")
	}
	return p.Frontend.Perform(ctx, g)
}

func TestAPanicVoidsItsEpisodeAndNothingElse(t *testing.T) {
	s := withPhones(t, 2)
	worker := s.Env.Workers()[0]
	buggy := &panicOnce{Frontend: worker.Frontend}
	worker.Frontend = buggy
	voided, other := s.Reset(checkout(nil)).EpisodeID, s.Reset(checkout(nil)).EpisodeID
	for range 2 {
		assert.True(t, stepAt(s.Client, voided, 0, scroll).Refused(http.StatusBadGateway, string(fault.Internal)).Fault)
	}
	assert.EqualValues(t, 1, buggy.gestures.Load(), "the retry acted again")
	status := s.Status(voided)
	assert.Equal(t, []any{"void", trajectory.Verdict{}}, []any{status.Status, status.Verdict})

	for _, id := range []string{s.Reset(checkout(servertest.Object{"wait_s": 0})).EpisodeID, other} {
		s.Step(id, scroll)
		assert.Equal(t, new(-1.0), s.Step(id, complete).TerminalReward)
	}
}
