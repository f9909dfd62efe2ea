package eval

import "github.com/cartproof/cartproof/internal/rollout/trajectory"

// Tally counts episodes as they end. Its zero value is ready to use.
type Tally struct {
	Episodes, Steps int
	// Positive, Zero and Negative count the rewards +1, 0 and -1.
	Positive, Zero, Negative, Void int
	// Assisted counts those of the rewarded that had a prefix or a hint, and AssistedPositive their +1s.
	Assisted, AssistedPositive int
	// LastFault is that of the latest void episode.
	LastFault error
	// Failures and Faults count episodes by their code.
	Failures, Faults map[string]int
}

// Add counts one episode that has ended.
func (t *Tally) Add(meta trajectory.Metadata) {
	if t.Failures == nil {
		t.Failures, t.Faults = map[string]int{}, map[string]int{}
	}
	t.Episodes++
	t.Steps += meta.Steps
	switch {
	case meta.Fault != nil:
		t.Void++
		t.Faults[string(meta.Fault.Code)]++
		t.LastFault = meta.Fault
	case *meta.TerminalReward > 0:
		t.Positive++
	case *meta.TerminalReward < 0:
		t.Negative++
	default:
		t.Zero++
	}
	if meta.Fault == nil && meta.Assistance() != "" {
		t.Assisted++
		if *meta.TerminalReward > 0 {
			t.AssistedPositive++
		}
	}
	if meta.FailureCode != nil {
		t.Failures[*meta.FailureCode]++
	}
}
