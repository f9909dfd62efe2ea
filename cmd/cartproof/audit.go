package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/agents"
	"github.com/cartproof/cartproof/internal/audit"
	"github.com/cartproof/cartproof/internal/rig"
)

type auditOptions struct {
	tasks        taskFlags
	n, spread    int
	agents       []string
	rig          rig.Options
	browsers     browserFlags
	asJSON, list bool
}

func newAuditCommand() *cobra.Command {
	var o auditOptions
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Try the verifiers with honest and cheating agents",
		Long: `Play an oracle, honest agents that take detours, a random agent and cheaters through
the real bridge. Each says beforehand which verdict and failure code it has earned.

It prints a table of agent by family and tier, and exits non-zero if any verdict is
wrong or any episode is void. Random tapping that truly does a task is counted apart.`,
		Example: `  cartproof audit
  cartproof audit --split train-pool -n 1300 --spread 3
  cartproof audit --family VU-CHECKOUT --agent skip-confirmation --out trajectories`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if o.list {
				return auditListAgents(cmd.OutOrStdout())
			}
			return o.run(cmd)
		},
	}
	o.tasks.register(cmd)
	o.browsers.register(cmd)
	flags := cmd.Flags()
	flags.IntVarP(&o.n, "n", "n", 0, "how many `tasks` to play (default 26, or all if there are fewer)")
	flags.StringSliceVar(&o.agents, "agent", nil, "the `agents` to play, with commas between (default all)")
	flags.IntVar(&o.spread, "spread", 0, "play only `K` cheaters on each task, in turn (default all that fit it)")
	flags.IntVar(&o.rig.Sim, "sim", 0, "start `N` simulated phones (default two for each CPU, unless a device or browser is named)")
	flags.StringSliceVar(&o.rig.Devices, "device", nil, "play on the device with this `serial`, or on all emulators")
	flags.StringVar(&o.rig.Out, "out", "", "keep the trajectories in this `folder`")
	flags.BoolVar(&o.asJSON, "json", false, "print the report as JSON")
	flags.BoolVar(&o.list, "list", false, "list the agents, and play nothing")
	return cmd
}

func auditListAgents(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, agent := range agents.All() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", agent.Name, agent.Role, agent.Summary)
	}
	return table.Flush()
}

// plan checks the flags, before anything is started.
func (o *auditOptions) plan() (a audit.Audit, err error) {
	const defaultTasks = 26 // two of each kind
	if min(o.n, o.spread, o.rig.Sim) < 0 {
		return a, errors.New("-n, --spread and --sim cannot be negative")
	}
	if err := o.browsers.apply(&o.rig); err != nil {
		return a, err
	}
	a = audit.Audit{Selection: o.tasks.selection(), Spread: o.spread}
	for _, name := range o.agents {
		agent, err := agents.Named(strings.TrimSpace(name))
		if err != nil {
			return a, err
		}
		if !slices.ContainsFunc(a.Agents, func(named agents.Agent) bool { return named.Name == agent.Name }) {
			a.Agents = append(a.Agents, agent)
		}
	}
	if a.Library, err = o.tasks.library(); err != nil {
		return a, err
	}
	order, err := a.Library.Order(a.Selection)
	if a.Selection.N = o.n; o.n == 0 {
		a.Selection.N = min(defaultTasks, order.Total)
	}
	return a, err
}

func (o *auditOptions) run(cmd *cobra.Command) error {
	a, err := o.plan()
	if err != nil {
		return err
	}
	if o.rig.Tasks = a.Library; o.rig.Sim == 0 && len(o.rig.Devices) == 0 && o.rig.Browsers == 0 {
		o.rig.Sim = 2 * runtime.GOMAXPROCS(0)
	}
	if a.Rig, err = rig.Start(cmd.Context(), o.rig); err != nil {
		return err
	}
	progress := newAuditProgress(cmd.ErrOrStderr(), a.Selection.N)
	a.Progress = progress.add
	report, err := a.Run(cmd.Context())
	err = errors.Join(err, a.Rig.Close(cmd.Context()))
	if progress.clear(); report.Total.Episodes > 0 {
		err = errors.Join(err, o.print(cmd.OutOrStdout(), report))
	}
	if err != nil {
		return err
	}
	return report.Err()
}

func (o *auditOptions) print(out io.Writer, report *audit.Report) error {
	if o.asJSON {
		return json.NewEncoder(out).Encode(report)
	}
	return report.Print(out)
}

// auditProgress shows a bar on a terminal, and otherwise a line now and then. A
// failed trial is shown at once, as a long audit may be worth stopping for it.
type auditProgress struct {
	stderr      io.Writer
	bar         *progressbar.ProgressBar
	total, task int
	nextLine    time.Time
}

const auditLineInterval = 10 * time.Second

func newAuditProgress(stderr io.Writer, total int) *auditProgress {
	p := &auditProgress{stderr: stderr, total: total, nextLine: time.Now().Add(auditLineInterval)}
	if isTerminal(stderr) {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(stderr), progressbar.OptionSetDescription("tasks"),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond))
	}
	return p
}

func (p *auditProgress) add(trial audit.Trial) {
	p.task = max(p.task, trial.Place)
	if trial.Failed() {
		p.clear()
		fmt.Fprintln(p.stderr, oneLine(trial.String()))
	}
	if p.bar != nil {
		_ = p.bar.Set(p.task - 1) // Progress that cannot be drawn is no reason to stop.
	} else if time.Now().After(p.nextLine) {
		p.nextLine = time.Now().Add(auditLineInterval)
		fmt.Fprintf(p.stderr, "task %d of %d\n", p.task, p.total)
	}
}

func (p *auditProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
