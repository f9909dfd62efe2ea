package eval

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Tally counts episodes as they end. Its zero value is ready to use.
type Tally struct {
	Episodes, Steps int
	// Positive, Unpaid and Punished count the rewards +1, 0 and -1.
	Positive, Zero, Negative, Void int
	// LastFault is that of the latest void episode.
	LastFault error

	failures, faults map[string]int
}

// Add counts one episode that has ended.
func (t *Tally) Add(meta trajectory.Metadata) {
	if t.failures == nil {
		t.failures, t.faults = map[string]int{}, map[string]int{}
	}
	t.Episodes++
	t.Steps += meta.Steps
	switch {
	case meta.Fault != nil:
		t.Void++
		t.faults[string(meta.Fault.Code)]++
		t.LastFault = meta.Fault
	case *meta.TerminalReward > 0:
		t.Positive++
	case *meta.TerminalReward < 0:
		t.Negative++
	default:
		t.Zero++
	}
	if meta.FailureCode != nil {
		t.failures[*meta.FailureCode]++
	}
}

// Print writes the summary. The success rate leaves void episodes out, and has
// the void rate beside it.
func (t *Tally) Print(w io.Writer) {
	judged := t.Episodes - t.Void
	fmt.Fprintf(w, "  success  %s\n", share(t.Positive, judged))
	fmt.Fprintf(w, "  void     %s\n", share(t.Void, t.Episodes))
	fmt.Fprintf(w, "  rewards  +1: %d   0: %d   -1: %d\n", t.Positive, t.Zero, t.Negative)
	if len(t.failures) > 0 {
		fmt.Fprintf(w, "  failures %s\n", counts(t.failures))
	}
	if t.Void > 0 {
		fmt.Fprintf(w, "  faults   %s\n", counts(t.faults))
	}
}

func share(part, whole int) string {
	if whole == 0 {
		return "none judged"
	}
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(part)/float64(whole), part, whole)
}

func counts(byCode map[string]int) string {
	var parts []string
	for _, code := range slices.Sorted(maps.Keys(byCode)) {
		parts = append(parts, fmt.Sprintf("%s: %d", code, byCode[code]))
	}
	return strings.Join(parts, "   ")
}
