package chaos

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize/english"

	"github.com/cartproof/cartproof/backend/tasks"
)

const (
	// voidLimit is the share of its episodes, in percent, that a passing failure must stay under.
	voidLimit = 1
	// maxKept bounds the failed episodes in a report, and maxListed those that Print lists.
	maxKept, maxListed = 1000, 20
	// noFailure names the row of the episodes that nothing struck.
	noFailure = "(none)"
)

// Report is what a run found.
type Report struct {
	Seed  int64 `json:"seed"`
	Steps int   `json:"steps"`
	Total Count `json:"total"`
	// Rewards counts the judged episodes by their terminal reward.
	Rewards map[string]int     `json:"rewards"`
	Agents  map[string]int     `json:"agents"`
	Kinds   map[tasks.Kind]int `json:"kinds"`
	Rows    []Row              `json:"faults"`
	Leaks   []string           `json:"leaks"`
	// Failed holds the first episodes that were wrong, or void for no good reason.
	Failed []Result `json:"failed"`
}

// Row counts the episodes that one failure struck.
type Row struct {
	Failure string `json:"fault"`
	Class   Class  `json:"class"`
	Count
}

// Count counts episodes. Mild ones met nothing that may void an episode, and
// Needless is those of them that were void all the same.
type Count struct {
	Episodes int `json:"episodes"`
	Void     int `json:"void"`
	Wrong    int `json:"wrong"`
	Mild     int `json:"mild"`
	Needless int `json:"needless"`
}

func newReport(seed int64, failures []Failure) *Report {
	r := &Report{Seed: seed, Rewards: map[string]int{}, Agents: map[string]int{}, Kinds: map[tasks.Kind]int{}, Leaks: []string{}, Failed: []Result{}}
	r.Rows = []Row{{Failure: noFailure, Class: Passing}}
	for _, f := range failures {
		r.Rows = append(r.Rows, Row{Failure: f.Name, Class: f.Class})
	}
	return r
}

func (r *Report) add(result Result) {
	r.Total.add(result)
	r.Steps += result.Steps
	r.Agents[result.Agent]++
	r.Kinds[result.Kind]++
	if result.Reward != nil {
		r.Rewards[fmt.Sprint(*result.Reward)]++
	}
	for i, row := range r.Rows {
		if slices.Contains(result.Struck, row.Failure) || (row.Failure == noFailure && len(result.Struck) == 0) {
			r.Rows[i].add(result)
		}
	}
	if result.Failed() && len(r.Failed) < maxKept {
		r.Failed = append(r.Failed, result)
	}
}

func (c *Count) add(result Result) {
	count := func(n *int, when bool) {
		if when {
			*n++
		}
	}
	c.Episodes++
	count(&c.Void, result.Fault != nil)
	count(&c.Wrong, result.Wrong != "")
	count(&c.Mild, !result.Excused)
	count(&c.Needless, result.Needless())
}

func (r *Report) leaked(when string, leaks []string) {
	if len(leaks) > 0 {
		r.Leaks = append(r.Leaks, strings.Join(leaks, ", ")+" "+when)
	}
}

// Err is nil only if no episode was wrong, nothing leaked, and passing failures voided too few episodes to matter.
func (r *Report) Err() error {
	if r.Total.Wrong > 0 {
		return fmt.Errorf("%d of %d episodes are wrong", r.Total.Wrong, r.Total.Episodes)
	}
	if len(r.Leaks) > 0 {
		return fmt.Errorf("leaked: %s", r.Leaks[0])
	}
	for _, row := range r.Rows {
		if row.Needless > 0 && 100*row.Needless >= voidLimit*row.Mild {
			return fmt.Errorf("%d of the %d episodes with the fault %s and no graver one are void; it must be under %d%%", row.Needless, row.Mild, row.Failure, voidLimit)
		}
	}
	return nil
}

// Failed reports whether the episode is worth playing again.
func (r Result) Failed() bool { return r.Wrong != "" || r.Needless() }

// String describes a failed episode. A fault may quote a device, so it is escaped.
func (r Result) String() string {
	what := r.Wrong
	if what == "" {
		what = fmt.Sprint("needless void: ", r.Fault)
	}
	what = strconv.QuoteToGraphic(what)
	return fmt.Sprintf("episode %d, %s on %s, struck by %v: %s", r.Episode, r.Agent, r.TaskID, r.Struck, what[1:len(what)-1])
}

// Print writes the table, the failed episodes and a summary. again returns the
// command that plays an episode again.
func (r *Report) Print(w io.Writer, again func(episode int) string) error {
	text := bufio.NewWriter(w)
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "fault\tclass\tstruck\tvoid\twrong\tvoid with no graver fault")
	for _, row := range r.Rows {
		needless := "-"
		if row.Class == Passing {
			needless = fmt.Sprintf("%d of %d", row.Needless, row.Mild)
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%s\n", row.Failure, row.Class, row.Episodes, row.Void, row.Wrong, needless)
	}
	_ = table.Flush() // The buffer keeps the first error for its own Flush.
	fmt.Fprintln(text)
	for _, failed := range r.Failed[:min(len(r.Failed), maxListed)] {
		fmt.Fprintf(text, "%s\n  again: %s\n", failed, again(failed.Episode))
		if failed.Trajectory != "" {
			fmt.Fprintf(text, "  kept:  %s\n", failed.Trajectory)
		}
	}
	if more := len(r.Failed) - maxListed; more > 0 {
		fmt.Fprintf(text, "... and %d more, which --json lists\n", more)
	}
	for _, leak := range r.Leaks {
		fmt.Fprintln(text, "leaked:", leak)
	}
	fmt.Fprintf(text, "Seed %d: %d episodes of %s, %d steps. %d got +1, %d got 0, %d got -1, and %d are void.\n%d wrong, %d needlessly void, %d leaks.\n",
		r.Seed, r.Total.Episodes, english.Plural(len(r.Agents), "agent", ""), r.Steps, r.Rewards["1"], r.Rewards["0"], r.Rewards["-1"], r.Total.Void, r.Total.Wrong, r.Total.Needless, len(r.Leaks))
	return text.Flush()
}
