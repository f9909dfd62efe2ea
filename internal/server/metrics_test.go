package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func TestSeriesStartAtZeroAndNameNoEpisode(t *testing.T) {
	s := servertest.Start(t, server.Options{})
	scrape := func() string {
		return string(servertest.NewClient(t, s.Base, "").Call(http.MethodGet, "/metrics", nil).Body)
	}
	series := map[string]int{
		`verifier_results_total{status="PASS",verifier_id="NO_CRASH"}`:             4,
		`verifier_results_total{status="FAIL",verifier_id="VU-CHECKOUT"}`:          1,
		`device_checks_total{device="sim-0",status="FAIL",verifier_id="VALID_UI"}`: 0,
		`outcomes_total{kind="VU-CHECKOUT",outcome="failure"}`:                     1,
		`rewards_total{reward="-1"}`:                                               1,
		`failure_codes_total{code="TARGET_NOT_REACHED"}`:                           1,
		`faults_total{code="LEASE_EXPIRED",device="sim-0"}`:                        1,
		`leases_expired_total`:                                                     1,
		`step_phase_seconds_count{phase="act"}`:                                    1,
		`step_seconds_count`:                                                       2,
		`queue_wait_seconds_count`:                                                 2,
		`devices{state="leased"}`:                                                  0,
	}
	before := scrape()
	s.Reset(servertest.Object{"lease_ttl_s": 0.001})
	started := s.Reset(servertest.Object{"family": "VU-CHECKOUT", "seed": 0})
	s.Step(started.EpisodeID, `{"action_type": "scroll", "direction": "down"}`)
	s.Step(started.EpisodeID, `{"action_type": "status", "goal_status": "complete"}`)
	after := scrape()
	for name, want := range series {
		assert.True(t, strings.Contains(before, "\ncartproof_"+name+" 0\n"), "%s does not start at zero", name)
		assert.True(t, strings.Contains(after, fmt.Sprintf("\ncartproof_%s %d\n", name, want)), "%s is not %d", name, want)
	}
	assert.False(t, strings.Contains(after, started.EpisodeID) || strings.Contains(after, started.TaskID))
}

func TestABackendCannotFloodALabelAndGroupsAreSorted(t *testing.T) {
	m := server.NewMetrics(nil, nil)
	rewarded := func(reward float64) trajectory.Metadata {
		return trajectory.Metadata{Verdict: trajectory.VerdictOf(hybrid.Verdict{Reward: reward, Outcome: hybrid.Failure})}
	}
	for i := range 1000 {
		meta := rewarded(-1)
		meta.FailureCode = new(fmt.Sprint("TASK_", i))
		m.Listen(rollout.Event{Type: rollout.EventEnd, Episode: meta})
	}
	m.GroupEnded([]trajectory.Metadata{rewarded(0), rewarded(0), {}})
	m.GroupEnded([]trajectory.Metadata{rewarded(0), rewarded(1)})
	m.GroupEnded([]trajectory.Metadata{rewarded(1), {}})

	page := httptest.NewRecorder()
	m.Handler().ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/", nil))
	assert.Less(t, strings.Count(page.Body.String(), "TASK_"), 100)
	for _, rewards := range []string{"equal", "varied", "too_few"} {
		assert.Contains(t, page.Body.String(), `cartproof_groups_total{rewards="`+rewards+`"} 1`)
	}
}
