package rollout_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/failures"
)

func TestAResetRidesOutAFailedReadOfTheLog(t *testing.T) {
	s := newStage(t, env.Options{})
	s.phone.Inject(failures.UnreadableLog, 2)
	s.reset(rollout.Request{})
	assert.Equal(t, 2, s.phone.Fired(failures.UnreadableLog))
}

func TestASessionWhoseReplyWasLostIsClosed(t *testing.T) {
	s := newStage(t, env.Options{})
	closed := make(chan string, 1)
	s.interceptWith(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		reply := httptest.NewRecorder()
		if store.ServeHTTP(reply, r); r.Method == http.MethodDelete && reply.Code == http.StatusOK {
			closed <- r.URL.Path
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	episode, err := s.env.Workers()[0].Reset(t.Context(), rollout.Request{TaskID: s.taskID})
	require.True(t, fault.Is(err, fault.BackendFailed), err)
	require.Len(t, closed, 1)
	assert.Equal(t, "/api/sessions/"+episode.Metadata().EpisodeID, <-closed)
}

func TestAVoidEpisodeLeavesNothingForTheNext(t *testing.T) {
	s := newStage(t, env.Options{Driver: "stock"})
	s.phone.Inject(failures.DumpKilled, failures.Always)
	s.phone.Transport().CutNext(adbd.Cut{Match: "uiautomator", Drop: true})
	settle := &s.env.Targets[0].Profile.Settle
	patient := settle.Deadline
	settle.Deadline = patient / 100
	s.wantVoid(fault.ScreenUnreadable, fault.NotSettled, fault.DeviceLost)
	settle.Deadline = patient

	s.phone.ClearFailures()
	s.reset(rollout.Request{})
	s.wantReward(1, hybrid.Success)
	files, err := s.env.Phones()[0].Device.Run(t.Context(), "ls /data/local/tmp")
	require.NoError(t, err)
	assert.NotContains(t, string(files.Stdout), ".xml")
}

func TestLateInputOfAVoidEpisodeDoesNotReachTheNext(t *testing.T) {
	for name, strike := range map[string]func(*stage){
		"sent to the app":      func(s *stage) { s.cutInput(false) },
		"sent to the launcher": func(s *stage) { require.NoError(s, s.phone.KillApp(wire.Package)) },
	} {
		withEachDriver(t, name, func(t *testing.T, driverName string) {
			s := newStage(t, env.Options{Driver: driverName})
			s.phone.SetDelays(failures.Delays{Input: 300 * time.Millisecond})
			strike(s)
			s.wantVoid(fault.InputUncertain, fault.AppStopped)

			s.phone.ClearFailures()
			s.reset(rollout.Request{})
			s.wantReward(1, hybrid.Success)
		})
	}
}

func TestAPhoneRestoredBehindTheLauncherIsNoDisagreement(t *testing.T) {
	s := newStage(t, env.Options{})
	older, err := s.phone.Save()
	require.NoError(t, err)
	s.reset(rollout.Request{})
	require.NoError(t, s.advance())
	s.step(goHome)
	require.NoError(t, s.phone.Restore(older))

	s.env.Targets[0].Profile.Settle.Deadline = 3 * time.Second
	_, err = s.episode.Step(t.Context(), []byte(wait))
	require.Error(t, err, "the honest agent has a reward")
	s.wantVoid(fault.DeviceLost, fault.NotSettled)
}

func TestAResetIsNotFooledByAStaleDumpOfARestartedApp(t *testing.T) {
	s := newStage(t, env.Options{})
	require.NoError(t, s.phone.RestartApp(wire.Package))
	s.wantVoid(fault.AppStopped)

	s.phone.Inject(failures.DumpStale, 1)
	s.reset(rollout.Request{})
	s.wantReward(1, hybrid.Success)
}
