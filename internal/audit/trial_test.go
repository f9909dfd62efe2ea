package audit

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

func TestRandomTappingThatTrulyDidTheTaskIsCountedApart(t *testing.T) {
	random := agents.Agent{Name: "random", Role: agents.Chance}
	won := trajectory.Metadata{Verdict: trajectory.VerdictOf(hybrid.Verdict{Reward: 1, Score: 1, Progress: 1, Outcome: hybrid.Success})}
	report := newReport()
	report.addAgent(random)
	for _, earned := range []hybrid.Outcome{hybrid.Success, hybrid.Failure} {
		attempt := &agents.Attempt{Want: agents.Want{Outcomes: []hybrid.Outcome{earned}, Score: 1}}
		report.add(entry{agent: random, attempt: attempt}.judge(won))
	}
	assert.Equal(t, Count{Episodes: 2, Positive: 2, Lucky: 1, Wrong: 1}, report.Total)
}
