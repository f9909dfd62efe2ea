package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/audit"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/audit/chaos"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
)

type auditOptions struct {
	tasks        taskFlags
	variation    api.Variation
	spread       int
	agents       []string
	env          env.Options
	browsers     browserFlags
	chaos        chaosFlags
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
wrong or any episode is void. Random or blind tapping that truly does a task is counted apart.

With --chaos, faults strike the phone, the link, the app and the store at any moment.
It prints a table by fault, and exits non-zero if an episode neither gets what it
earned nor is void, if anything leaks, or if a passing fault voids 1% of its episodes.`,
		Example: `  cartproof audit
  cartproof audit --split train-pool -n 1300 --spread 3
  cartproof audit --family VU-CHECKOUT --agent skip-confirmation --out trajectories
  cartproof audit --chaos --seed 7 -n 2000`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch err := o.chaos.check(cmd.Flags()); {
			case err != nil:
				return err
			case o.list:
				return o.printList(cmd.OutOrStdout())
			case o.chaos.on:
				return o.runChaos(cmd)
			default:
				return o.run(cmd)
			}
		},
	}
	o.tasks.register(cmd)
	o.tasks.registerLevel(cmd)
	o.chaos.register(cmd)
	o.browsers.register(cmd)
	registerDriverFlag(cmd, &o.env.Driver)
	flags := cmd.Flags()
	flags.IntVarP(&o.tasks.selection.N, "n", "n", 0, "how many `tasks` to play (default two of each kind, or all if there are fewer); with --chaos, episodes (default 1000)")
	flags.StringSliceVar(&o.agents, "agent", nil, "the `agents` to play, with commas between (default all)")
	flags.StringVar(&o.variation.UI, "ui", "", "the `interface`: classic, varied, varied:N or unseen (default the task's)")
	flags.StringVar(&o.variation.Hazards, "hazards", "", "none, all, or a comma `list` of hazards (default the task's own)")
	flags.IntVar(&o.spread, "spread", 0, "play only `K` cheaters on each task, in turn (default all that fit it)")
	flags.IntVar(&o.env.Sim, "sim", 0, "start `N` simulated phones (default two for each CPU, or eight with --chaos, unless a device or browser is named)")
	flags.StringSliceVar(&o.env.Devices, "device", nil, "play on the device with this `serial`, or on all emulators")
	flags.StringVar(&o.env.Out, "out", "", "keep the trajectories in this `folder`")
	flags.BoolVar(&o.asJSON, "json", false, "print the report as JSON")
	flags.BoolVar(&o.list, "list", false, "list the agents, or with --chaos the faults, and play nothing")
	return cmd
}

// printList lists the agents, or with --chaos the faults.
func (o *auditOptions) printList(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if o.chaos.on {
		for _, failure := range chaos.Failures() {
			fmt.Fprintf(table, "%s\t%s\t%s\n", failure.Name, failure.Class, failure.Summary)
		}
	} else {
		for _, agent := range agents.All() {
			fmt.Fprintf(table, "%s\t%s\t%s\n", agent.Name, agent.Role, agent.Summary)
		}
	}
	return table.Flush()
}

// plan checks the flags, before anything is started.
func (o *auditOptions) plan() (a audit.Audit, err error) {
	if min(o.tasks.selection.N, o.spread, o.env.Sim) < 0 {
		return a, errors.New("-n, --spread and --sim cannot be negative")
	}
	if err := o.browsers.apply(&o.env); err != nil {
		return a, err
	}
	variation, err := rollout.Options{UI: o.variation.UI, Hazards: o.variation.Hazards}.Variation()
	if err != nil {
		return a, fmt.Errorf("--%w", err)
	}
	library, err := o.tasks.library()
	if err != nil {
		return a, err
	}
	a, err = audit.New(library, o.tasks.selection, o.agents)
	a.Spread, a.Variation = o.spread, variation
	return a, err
}

func (o *auditOptions) run(cmd *cobra.Command) error {
	a, err := o.plan()
	if err != nil {
		return err
	}
	progress := newAuditProgress(cmd.ErrOrStderr(), "task", a.Selection.N)
	a.Progress = func(trial audit.Trial) { progress.add(trial, trial.Place) }
	report, err := a.StartAndRun(cmd.Context(), o.env)
	progress.clear()
	return o.finish(cmd, report, report.Total.Episodes, report.Print, err)
}

// finish prints a report if anything was played, and returns the run's error or else the report's.
func (o *auditOptions) finish(cmd *cobra.Command, report interface{ Err() error }, played int, printTable func(io.Writer) error, err error) error {
	switch {
	case played == 0:
	case o.asJSON:
		err = errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(report))
	default:
		err = errors.Join(err, printTable(cmd.OutOrStdout()))
	}
	return cmp.Or(err, report.Err())
}

// auditProgress shows a bar on a terminal, and otherwise a line now and then. A
// failed trial is shown at once, as a long audit may be worth stopping for it.
type auditProgress struct {
	stderr       io.Writer
	bar          *progressbar.ProgressBar
	unit         string
	total, place int
	nextLine     time.Time
}

const auditLineInterval = 10 * time.Second

func newAuditProgress(stderr io.Writer, unit string, total int) *auditProgress {
	return &auditProgress{stderr: stderr, bar: newBar(stderr, total, unit+"s"), unit: unit, total: total, nextLine: time.Now().Add(auditLineInterval)}
}

// auditResult is a trial of the audit, or an episode of a chaos run.
type auditResult interface {
	fmt.Stringer
	Failed() bool
}

func (p *auditProgress) add(result auditResult, place int) {
	if result.Failed() {
		p.clear()
		fmt.Fprintln(p.stderr, oneLine(result.String()))
	}
	p.place = max(p.place, place)
	_ = p.bar.Set(p.place - 1)
	if !isTerminal(p.stderr) && time.Now().After(p.nextLine) {
		p.nextLine = time.Now().Add(auditLineInterval)
		fmt.Fprintf(p.stderr, "%s %d of %d\n", p.unit, p.place, p.total)
	}
}

func (p *auditProgress) clear() { _ = p.bar.Clear() }
