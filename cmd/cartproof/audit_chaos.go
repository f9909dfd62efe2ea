package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/audit/chaos"
)

type chaosFlags struct {
	on, adb, grocer bool
	episode         int
	faults          []string
}

func (f *chaosFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.on, "chaos", false, "play on simulated phones while faults drawn from --seed strike")
	flags.BoolVar(&f.adb, "adb", false, "with --chaos: go through real adb servers, and restart them too")
	flags.BoolVar(&f.grocer, "grocer", false, "with --chaos: play Corner Grocer, an app with no marker and no outbox, in place of the store")
	flags.IntVar(&f.episode, "episode", 0, "with --chaos: play only the episode with this `number`, -n times (default 50)")
	flags.StringSliceVar(&f.faults, "fault", nil, "with --chaos: the `faults` to draw from, with commas between (default all)")
}

// check refuses the flags that belong to the other kind of audit.
func (f *chaosFlags) check(flags *pflag.FlagSet) error {
	foreign, why := []string{"adb", "episode", "fault", "grocer"}, "--%s needs --chaos"
	if f.on {
		foreign, why = []string{"device", "browser", "chromium", "spread"}, "--chaos draws its own agents and plays on simulated phones; leave out --%s"
	}
	if i := slices.IndexFunc(foreign, flags.Changed); i >= 0 {
		return fmt.Errorf(why, foreign[i])
	}
	ofTheStore := []string{"agent", "family", "tier", "split", "level", "ui", "hazards", "heldout", "tasks"}
	if i := slices.IndexFunc(ofTheStore, flags.Changed); i >= 0 && f.grocer {
		return fmt.Errorf("--grocer has tasks and agents of its own; leave out --%s", ofTheStore[i])
	}
	if flags.Changed("episode") && f.episode < 1 {
		return errors.New("--episode counts from 1")
	}
	return nil
}

func (o *auditOptions) runChaos(cmd *cobra.Command) error {
	a, err := o.plan()
	if err != nil {
		return err
	}
	options := chaos.Options{
		Library: a.Library, Selection: a.Selection, Variation: a.Variation, Agents: a.Agents,
		Episodes: cmp.Or(o.tasks.selection.N, chaos.DefaultEpisodes(o.chaos.episode)), Only: o.chaos.episode,
		Phones: o.env.Sim, Driver: o.env.Driver, ADB: o.chaos.adb, Grocer: o.chaos.grocer, Out: o.env.Out, KeepIn: "chaos-failures",
	}
	if options.Failures, err = chaos.Select(o.chaos.faults); err != nil {
		return err
	}
	progress, played := newAuditProgress(cmd.ErrOrStderr(), "episode", options.Episodes), 0
	options.Progress = func(result chaos.Result) {
		played++
		progress.add(result, played)
	}
	report, err := chaos.Run(cmd.Context(), options)
	progress.clear()
	again := func(episode int) string { return chaosCommand(cmd, episode) }
	return o.finish(cmd, report, report.Total.Episodes, func(w io.Writer) error { return report.Print(w, again) }, err)
}

// chaosCommand has every flag that was given and bears on what is drawn.
func chaosCommand(cmd *cobra.Command, episode int) string {
	words := strings.Fields(cmd.CommandPath())
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch list, isList := flag.Value.(pflag.SliceValue); {
		case slices.Contains([]string{"n", "episode", "sim", "out", "json"}, flag.Name):
		case isList:
			words = append(words, "--"+flag.Name, strings.Join(list.GetSlice(), ","))
		case flag.Value.String() == flag.NoOptDefVal && flag.Value.Type() == "bool":
			words = append(words, "--"+flag.Name)
		case flag.Value.Type() != "bool":
			words = append(words, "--"+flag.Name, flag.Value.String())
		}
	})
	return adb.Quote(append(words, "--episode", strconv.Itoa(episode))...)
}
