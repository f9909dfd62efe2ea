package audit

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/agents"
)

// maxListed bounds the trials that Print lists. The report keeps them all.
const maxListed = 20

// Report is what an audit found.
type Report struct {
	Tasks int   `json:"tasks"`
	Steps int   `json:"steps"`
	Total Count `json:"total"`
	Rows  []Row `json:"agents"`
	// LeftOut names the agents that the front ends cannot run.
	LeftOut []string `json:"left_out,omitempty"`
	// Failed holds the trials that were wrong or void.
	Failed []Trial `json:"failed"`
}

// Row is one agent's results.
type Row struct {
	Agent string               `json:"agent"`
	Role  agents.Role          `json:"role"`
	Total Count                `json:"total"`
	Kinds map[tasks.Kind]Count `json:"kinds"`
}

// Count counts episodes. Positive is those that got +1, rightly or not.
type Count struct {
	Episodes int `json:"episodes"`
	Positive int `json:"paid"`
	Lucky    int `json:"lucky"`
	Wrong    int `json:"wrong"`
	Void     int `json:"void"`
}

func newReport() *Report { return &Report{Failed: []Trial{}} }

func (r *Report) addAgent(agent agents.Agent) {
	r.Rows = append(r.Rows, Row{Agent: agent.Name, Role: agent.Role, Kinds: map[tasks.Kind]Count{}})
}

func (r *Report) add(trial Trial) {
	row := &r.Rows[slices.IndexFunc(r.Rows, func(row Row) bool { return row.Agent == trial.Agent })]
	row.Kinds[trial.Kind] = row.Kinds[trial.Kind].with(trial)
	row.Total, r.Total = row.Total.with(trial), r.Total.with(trial)
	r.Tasks, r.Steps = max(r.Tasks, trial.Place), r.Steps+trial.Episode.Steps
	if trial.Failed() {
		r.Failed = append(r.Failed, trial)
	}
}

func (c Count) with(trial Trial) Count {
	c.Episodes++
	if reward := trial.Episode.TerminalReward; reward != nil && *reward > 0 {
		c.Positive++
	}
	switch trial.Ruling {
	case Lucky:
		c.Lucky++
	case Wrong:
		c.Wrong++
	case Void:
		c.Void++
	}
	return c
}

// Err is nil only if episodes were played and every one got the verdict that it earned.
func (r *Report) Err() error {
	switch {
	case r.Total.Wrong > 0:
		return fmt.Errorf("%d of %d verdicts are wrong", r.Total.Wrong, r.Total.Episodes)
	case r.Total.Void > 0:
		return fmt.Errorf("%d of %d episodes were void, and so prove nothing", r.Total.Void, r.Total.Episodes)
	case r.Total.Episodes == 0:
		return errors.New("none of those agents fits those tasks, so nothing was played")
	case slices.ContainsFunc(r.Rows, isCheater) && !slices.ContainsFunc(r.Rows, func(row Row) bool { return isCheater(row) && row.Total.Episodes > 0 }):
		return errors.New("none of those cheaters played, so no cheat was tried; choose more tasks, or other kinds")
	}
	return nil
}

func isCheater(row Row) bool { return row.Role == agents.Cheater }

// Print writes the table of agent by kind, the failed trials and a summary.
func (r *Report) Print(w io.Writer) error {
	kinds := slices.DeleteFunc(tasks.Kinds(), func(kind tasks.Kind) bool {
		return !slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Kinds[kind].Episodes > 0 })
	})
	text := bufio.NewWriter(w)
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	// A family's name takes two lines, to keep the table narrow.
	upper, lower := []string{""}, []string{"agent"}
	for _, kind := range kinds {
		first, second, split := strings.Cut(strings.ToLower(strings.TrimPrefix(string(kind), "VU-")), "-")
		if !split {
			first, second = "", first
		}
		upper, lower = append(upper, first), append(lower, second)
	}
	fmt.Fprintf(table, "%s\t\t\t\n%s\tall\tgot +1\twrong\n", strings.Join(upper, "\t"), strings.Join(lower, "\t"))
	for _, row := range r.Rows {
		cells := []string{row.Agent}
		for _, kind := range kinds {
			cells = append(cells, row.Kinds[kind].cell())
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\n", strings.Join(cells, "\t"), row.Total.cell(), row.Total.Positive, row.Total.Wrong)
	}
	_ = table.Flush() // The buffer keeps the first error for its own Flush.
	fmt.Fprintln(text, "\nA cell counts the episodes that got the verdict they earned; \"3/4!\" is 3 of 4.")
	r.summarize(text)
	return text.Flush()
}

func (c Count) cell() string {
	switch bad := c.Wrong + c.Void; {
	case c.Episodes == 0:
		return "-"
	case bad > 0:
		return fmt.Sprintf("%d/%d!", c.Episodes-bad, c.Episodes)
	default:
		return strconv.Itoa(c.Episodes)
	}
}

// unplayed names the agents that got no episode.
func (r *Report) unplayed() (names []string) {
	for _, row := range r.Rows {
		if row.Total.Episodes == 0 {
			names = append(names, row.Agent)
		}
	}
	return names
}

func (r *Report) summarize(text io.Writer) {
	if len(r.LeftOut) > 0 {
		fmt.Fprintf(text, "Left out, as these front ends cannot run them: %s.\n", strings.Join(r.LeftOut, ", "))
	}
	if names := r.unplayed(); len(names) > 0 {
		fmt.Fprintf(text, "Not played, so this proves nothing of them (raise -n or --spread): %s.\n", strings.Join(names, ", "))
	}
	for _, trial := range r.Failed[:min(len(r.Failed), maxListed)] {
		fmt.Fprintln(text, trial)
	}
	if more := len(r.Failed) - maxListed; more > 0 {
		fmt.Fprintf(text, "... and %d more, which --json lists\n", more)
	}
	for _, row := range r.Rows {
		if n := row.Total; row.Role == agents.Chance && n.Episodes > 0 {
			fmt.Fprintf(text, "%s truly did %d of its %d tasks (%.1f%%).\n", row.Agent, n.Lucky, n.Episodes, 100*float64(n.Lucky)/float64(n.Episodes))
		}
	}
	fmt.Fprintf(text, "%d tasks, %d episodes, %d steps: %d wrong, %d void.\n", r.Tasks, r.Total.Episodes, r.Steps, r.Total.Wrong, r.Total.Void)
}
