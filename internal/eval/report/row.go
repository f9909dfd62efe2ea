package report

import (
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Row holds the figures of one family or tier, or of all.
type Row struct {
	Kind string `json:"kind"`
	// Episodes are the Judged and the Void ones, and Successes those with +1.
	Episodes  int     `json:"episodes"`
	Judged    int     `json:"judged"`
	Successes int     `json:"successes"`
	Void      int     `json:"void"`
	VoidRate  float64 `json:"void_rate"`
	// Tasks counts those with a judged episode. Success and Score are means over them, so
	// repeats of one task neither outweigh the rest nor narrow the interval. Both
	// are nil if there is no such task.
	Tasks   int       `json:"tasks"`
	Success *Estimate `json:"success"`
	Score   *float64  `json:"score"`
	// Pass has each k from 1 to the most judged episodes of a task. It is empty if no task was repeated.
	Pass []Pass `json:"pass,omitempty"`
	// Claims counts judged episodes that the agent called complete, and FalseClaims those of them without +1.
	Claims      int `json:"completion_claims"`
	FalseClaims int `json:"false_completion_claims"`

	Outcomes     map[string]int `json:"outcomes"`
	FailureCodes map[string]int `json:"failure_codes"`
	Faults       map[string]int `json:"faults"`

	successSum, scoreSum float64
}

func newRow(kind string) *Row {
	return &Row{Kind: kind, Outcomes: map[string]int{}, FailureCodes: map[string]int{}, Faults: map[string]int{}}
}

func (r *Row) add(meta trajectory.Metadata) {
	if meta.Fault != nil {
		r.Void++
		r.Faults[string(meta.Fault.Code)]++
		return
	}
	r.Judged++
	r.Outcomes[string(*meta.Outcome)]++
	if meta.FailureCode != nil {
		r.FailureCodes[*meta.FailureCode]++
	}
	if meta.Claim == api.TurnComplete {
		r.Claims++
	}
	if *meta.TerminalReward > 0 {
		r.Successes++
	} else if meta.Claim == api.TurnComplete {
		r.FalseClaims++
	}
}

// absorb takes in another row's episodes, but not its tasks.
func (r *Row) absorb(other *Row) {
	r.Judged += other.Judged
	r.Successes += other.Successes
	r.Void += other.Void
	r.Claims += other.Claims
	r.FalseClaims += other.FalseClaims
	addCounts(r.Outcomes, other.Outcomes)
	addCounts(r.FailureCodes, other.FailureCodes)
	addCounts(r.Faults, other.Faults)
}

func addCounts(to, from map[string]int) {
	for name, count := range from {
		to[name] += count
	}
}

func (r *Row) addTask(task *taskCount) {
	r.Tasks++
	r.addPasses(task.judged, task.successes)
	r.successSum += task.success()
	r.scoreSum += task.score / float64(task.judged)
}

func (r *Row) finish() {
	r.finishPasses()
	r.Episodes = r.Judged + r.Void
	r.VoidRate = float64(r.Void) / float64(r.Episodes)
	if r.Success = wilson(r.successSum, r.Tasks); r.Success != nil {
		r.Score = new(r.scoreSum / float64(r.Tasks))
	}
}
