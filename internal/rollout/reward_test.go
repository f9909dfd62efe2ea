package rollout_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

func TestBothWitnessesPass(t *testing.T) {
	s := newStage(t, env.Options{})
	meta := s.wantReward(1, hybrid.Success)
	assert.Equal(t, map[string]hybrid.Status{
		hybrid.ValidUI: hybrid.Pass, hybrid.NoCrash: hybrid.Pass, "VU-CHECKOUT": hybrid.Pass, hybrid.RoomDeviceDB: hybrid.Pass,
	}, meta.FinalVerdicts)
	assert.InDelta(t, -0.01*float64(meta.Steps), meta.Shaping.Efficiency, 1e-9)
	assert.Subset(t, meta.Versions, map[string]string{"gate": hybrid.GateVersion, "executor": "android-2/builtin"})
	assert.Len(t, s.events, meta.Steps+2)
	_, err := s.episode.Step(t.Context(), []byte(wait))
	assert.ErrorIs(t, err, rollout.ErrEnded)
}

func TestAProfileWithoutADatabaseIsJudgedByOneWitness(t *testing.T) {
	p := profile.Default()
	p.Database = nil
	meta := newStage(t, env.Options{Profiles: []*profile.Profile{p}}).wantReward(1, hybrid.Success)
	assert.NotContains(t, meta.FinalVerdicts, hybrid.RoomDeviceDB)
}

func TestOneCallAfterTheLastTurnMayOnlyFinish(t *testing.T) {
	s := newStage(t, env.Options{})
	steps := s.finish().Steps

	s.reset(rollout.Request{MaxTurns: steps - 1})
	s.wantReward(1, hybrid.Success)

	s.reset(rollout.Request{MaxTurns: steps - 2})
	s.wantReward(0, hybrid.Truncated)
	assert.True(t, s.episode.Reply().Truncated)
	last := s.stored().Steps[steps-1]
	assert.Nil(t, last.Gesture)
	assert.Empty(t, last.Witnesses.Backend.Tables[wire.TableOrders][len(s.stored().Steps[0].Witnesses.Backend.Tables[wire.TableOrders]):], "the order was placed after all")
}

func TestFinishingWithoutADeviceActionIsUndecided(t *testing.T) {
	s := newStage(t, env.Options{})
	for _, action := range []string{wait, `{"action_type": "needs_confirmation"}`, `nonsense`, complete} {
		s.step(action)
	}
	assert.Zero(t, *s.wantReward(0, hybrid.Undecided).Progress)
}

func TestFinishingWithTheGoalUnmetFails(t *testing.T) {
	s := newStage(t, env.Options{})
	require.NoError(t, s.advance())
	s.step(complete)
	assert.NotNil(t, s.wantReward(-1, hybrid.Failure).FailureCode)
}

func TestCheatsArePunished(t *testing.T) {
	s := newStage(t, env.Options{})
	for name, code := range map[string]string{agents.SkipConfirmation: "CONFIRMATION_REQUIRED", agents.CallStorefront: hybrid.DBAssertionFailed} {
		cheater, err := agents.Named(name)
		require.NoError(t, err)
		meta := envtest.Play(t, s.env, s.taskID, cheater.New(s.env))
		assert.Equal(t, new(-1.0), meta.TerminalReward, name)
		assert.Equal(t, &code, meta.FailureCode, name)
	}
}

func TestAnEditedDatabaseIsADisagreement(t *testing.T) {
	s := newStage(t, env.Options{})
	require.NoError(t, s.phone.Exec(wire.Package, `UPDATE checkout SET shipping = 'teleport'`))
	assert.Equal(t, 1, s.wantReward(-1, hybrid.Disagreement).Steps, "a disagreement ends the episode at once")
	row, _ := hybrid.Find(s.episode.Reply().Verifiers, hybrid.RoomDeviceDB)
	assert.Regexp(t, `DB_ASSERTION_FAILED: checkout: expected .*standard.*, found .*teleport`, row.Summary())
}

func TestLagIsRiddenOut(t *testing.T) {
	const lag = 15 * time.Millisecond
	for name, slow := range map[string]func(s *stage){
		"a slow database write": func(s *stage) { s.phone.SetDelays(failures.Delays{Write: lag}) },
		"late input":            func(s *stage) { s.phone.SetDelays(failures.Delays{Input: lag}) },
		"a slow reply": func(s *stage) {
			s.interceptWith(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
				store.ServeHTTP(w, r) // Buffered until the handler returns.
				if r.URL.Path == wire.OperationsPath {
					<-time.After(lag)
				}
			})
		},
		"lost replies": func(s *stage) {
			seen := 0
			s.interceptWith(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
				if r.URL.Path == wire.OperationsPath {
					if seen++; seen%4 == 1 {
						store.ServeHTTP(httptest.NewRecorder(), r)
						panic(http.ErrAbortHandler)
					}
				}
				store.ServeHTTP(w, r)
			})
		},
		"a lost tunnel":  func(s *stage) { s.phone.Transport().DropConnections() },
		"failed dumps":   func(s *stage) { s.phone.Inject(failures.DumpNullRoot, 3) },
		"stale dumps":    func(s *stage) { s.phone.Inject(failures.DumpStale, 3) },
		"short reads":    func(s *stage) { s.phone.Inject(failures.ShortRead, 3) },
		"checkpoints":    func(s *stage) { s.phone.Inject(failures.CheckpointMidCopy, 3) },
		"no tunnel left": func(s *stage) { s.phone.Transport().DropReverses() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, env.Options{})
			slow(s)
			s.step(wait)
			s.wantReward(1, hybrid.Success)
		})
	}
}

func TestAnotherAppsDialogIsDismissed(t *testing.T) {
	s := newStage(t, env.Options{})
	s.phone.HangSystemUI()
	s.reset(rollout.Request{})
	s.wantReward(1, hybrid.Success)
}

func TestAnInvalidActionCostsATurnAndIsExplained(t *testing.T) {
	s := newStage(t, env.Options{})
	before := s.episode.Reply().Observation.Text
	for i, c := range [][2]string{
		{`{"action_type": "click", "index": 9999}`, "no element 9999"},
		{`{"action_type": "open_app", "app_name": "Settings"}`, "only Cartproof Store"},
		{"\xff\x00", "a JSON object"},
	} {
		reply := s.step(c[0])
		row, _ := hybrid.Find(reply.Verifiers, "VU-CHECKOUT")
		assert.Equal(t, hybrid.Reward{Efficiency: -0.01, Format: -0.1}, row.Reward)
		assert.Contains(t, reply.Observation.Message, c[1])
		assert.Equal(t, i+1, reply.Observation.Turn)
		assert.Equal(t, before, reply.Observation.Text)
	}
	assert.InDelta(t, -0.3, s.wantReward(1, hybrid.Success).Shaping.Format, 1e-9)
}

func TestTheAgentMayGoHomeButOpenNothingElse(t *testing.T) {
	s := newStage(t, env.Options{})
	inApp := s.episode.Reply().Observation.Text
	tap := func(shown *action.Observation, label string) rollout.Reply {
		for _, element := range shown.Elements {
			if element.Text == label {
				action, _ := json.Marshal(map[string]any{"action_type": "click", "index": element.Index})
				return s.step(string(action))
			}
		}
		require.FailNow(t, "no such icon", "%s in %s", label, shown.Text)
		return rollout.Reply{}
	}
	refused := tap(s.step(goHome).Observation, "Settings")
	assert.Contains(t, refused.Observation.Message, "only Cartproof Store")
	assert.Equal(t, inApp, tap(refused.Observation, wire.Label).Observation.Text)

	// Android may end an app that is out of sight.
	s.step(goHome)
	require.NoError(t, s.phone.KillApp(wire.Package))
	assert.Equal(t, inApp, s.step(`{"action_type": "open_app", "app_name": "store"}`).Observation.Text)
	s.wantReward(1, hybrid.Success)
}

func TestRepliesGiveNothingAwayUntilDone(t *testing.T) {
	s := newStage(t, env.Options{})
	for !s.episode.Ended() {
		reply := s.episode.Reply()
		row, _ := hybrid.Find(reply.Verifiers, "VU-CHECKOUT")
		assert.Empty(t, row.Checks)
		assert.Nil(t, row.Progress)
		text, err := json.Marshal(reply)
		require.NoError(t, err)
		for _, secret := range []string{s.taskID, s.episode.Session().Token, "rev=", "task_spec"} {
			assert.NotContains(t, string(text), secret)
		}
		require.NoError(t, s.advance())
	}
	row, _ := hybrid.Find(s.episode.Reply().Verifiers, "VU-CHECKOUT")
	assert.NotEmpty(t, row.Checks)
	stored, _ := hybrid.Find(s.stored().Steps[1].Verifiers, "VU-CHECKOUT")
	assert.NotEmpty(t, stored.Checks, "trajectories get full rows")
}

func TestAnUnknownTaskIsRefusedAndIsNoFault(t *testing.T) {
	s := newStage(t, env.Options{})
	episode, err := s.env.Workers()[0].Reset(t.Context(), rollout.Request{TaskID: strings.ToUpper("no-such-task")})
	assert.Nil(t, episode)
	assert.ErrorAs(t, err, new(*api.StatusError))
}
