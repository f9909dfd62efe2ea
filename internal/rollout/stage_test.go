package rollout_test

import (
	"cmp"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

const (
	wait     = `{"action_type": "wait"}`
	complete = `{"action_type": "status", "goal_status": "complete"}`
	goHome   = `{"action_type": "navigate_home"}`
)

// interceptor stands in front of both of the store's listeners.
type interceptor func(w http.ResponseWriter, r *http.Request, store http.Handler)

// stage is one checkout on a simulated phone, with every layer real.
type stage struct {
	testing.TB
	env     *env.Env
	phone   *sim.Phone
	out     string
	taskID  string
	episode *rollout.Episode
	oracle  rollout.Agent
	events  []rollout.Event

	intercept atomic.Pointer[interceptor]
}

func newStage(t testing.TB, options env.Options) *stage {
	t.Helper()
	s := &stage{TB: t, out: t.TempDir(), taskID: checkoutWithConfirmation(t)}
	options.Out = s.out
	options.Listen = func(event rollout.Event) { s.events = append(s.events, event) }
	options.WrapBackend = func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if intercept := s.intercept.Load(); intercept != nil {
				(*intercept)(w, r, store)
				return
			}
			store.ServeHTTP(w, r)
		})
	}
	s.env = envtest.Start(t, options)
	s.phone = s.env.Phones()[0].Sim
	s.reset(rollout.Request{})
	return s
}

// withEachDriver runs a named test with the stock driver, and with the builtin one.
func withEachDriver(t *testing.T, name string, test func(t *testing.T, driverName string)) {
	for _, driverName := range []string{driver.StockName, driver.BuiltinName} {
		t.Run(name+" by "+driverName, func(t *testing.T) { test(t, driverName) })
	}
}

// cutInput cuts the reply to the next input, whichever driver makes it.
func (s *stage) cutInput(drop bool) {
	s.phone.Transport().CutNext(adbd.Cut{Match: "input ", Drop: drop})
	s.phone.Transport().CutNext(adbd.Cut{Match: protocol.TagInput, Drop: drop})
}

func checkoutWithConfirmation(t testing.TB) string {
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	cheater, err := agents.Named(agents.SkipConfirmation)
	require.NoError(t, err)
	list, err := library.Select(api.Selection{Families: []string{"VU-CHECKOUT"}, N: 20})
	require.NoError(t, err)
	for _, summary := range list.Tasks {
		task, err := library.Get(summary.ID)
		require.NoError(t, err)
		if attempt, _ := cheater.Attempt(task); attempt != nil && task.Spec.Setup.Look.Popup == "" {
			return task.ID
		}
	}
	require.FailNow(t, "no checkout asks for confirmation")
	return ""
}

func (s *stage) reset(request rollout.Request) {
	s.Helper()
	request.TaskID, s.events = s.taskID, nil
	request.Variation.UI = cmp.Or(request.Variation.UI, api.Classic)
	var err error
	s.episode, err = s.env.Workers()[0].Reset(s.Context(), request)
	require.NoError(s, err)
	s.oracle, err = agents.Oracle(rollout.Privileged{Task: s.episode.Session().Task})
	require.NoError(s, err)
}

func (s *stage) interceptWith(intercept interceptor) { s.intercept.Store(&intercept) }

func (s *stage) step(action string) rollout.Reply {
	s.Helper()
	reply, err := s.episode.Step(s.Context(), []byte(action))
	require.NoError(s, err)
	return reply
}

// advance lets the oracle take one step.
func (s *stage) advance() error {
	s.Helper()
	action, err := s.oracle.Act(s.Context(), *s.episode.Reply().Observation)
	require.NoError(s, err)
	_, err = s.episode.Step(s.Context(), action)
	return err
}

// finish lets the oracle play on, and returns what is on disk at the end.
func (s *stage) finish() trajectory.Metadata {
	s.Helper()
	for !s.episode.Ended() && s.advance() == nil { //nolint:staticcheck // The condition does the work.
	}
	return s.stored().Metadata
}

func (s *stage) stored() *trajectory.Episode {
	s.Helper()
	episode, err := trajectory.Read(s.out + "/" + s.episode.Metadata().EpisodeID)
	require.NoError(s, err)
	return episode
}

func (s *stage) wantReward(reward float64, outcome hybrid.Outcome) trajectory.Metadata {
	s.Helper()
	meta := s.finish()
	require.Nil(s, meta.Fault)
	assert.Equal(s, reward, *meta.TerminalReward)
	assert.Equal(s, outcome, *meta.Outcome)
	assert.Equal(s, meta.Verdict, s.episode.Reply().Verdict)
	assert.Equal(s, rollout.EventEnd, s.events[len(s.events)-1].Type)
	return meta
}

// wantVoid holds that a fault is a number nowhere, and is recorded and published.
func (s *stage) wantVoid(codes ...fault.Code) trajectory.Metadata {
	s.Helper()
	meta := s.finish()
	require.NotNil(s, meta.Fault, "the episode has a reward")
	assert.Contains(s, codes, meta.Fault.Code, meta.Fault.Message)
	assert.Equal(s, trajectory.Verdict{}, meta.Verdict)
	assert.Equal(s, trajectory.Verdict{}, s.episode.Reply().Verdict)
	assert.Equal(s, rollout.EventFault, s.events[len(s.events)-1].Type)
	_, err := s.episode.Step(s.Context(), []byte(complete))
	assert.Equal(s, meta.Fault.Code, fault.Of(err, "").Code, "a void episode stays void")
	return meta
}
