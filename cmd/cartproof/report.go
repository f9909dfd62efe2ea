package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/atomicfile"
	"github.com/cartproof/cartproof/internal/eval/report"
)

type reportFlags struct {
	options     report.Options
	groups      []string
	html        string
	json, force bool
}

// reportPage is a report or a comparison.
type reportPage interface {
	WriteText(io.Writer) error
	WriteHTML(io.Writer) error
}

// folderArgs wants one folder, or up to two, and otherwise shows the example's arguments.
func folderArgs(most int, example string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < 1 || len(args) > most {
			wanted := []string{1: "one folder", 2: "one folder or two"}[most]
			return fmt.Errorf("%s takes %s, not %d; for example '%s %s'", cmd.Name(), wanted, len(args), cmd.CommandPath(), example)
		}
		return nil
	}
}

func newReportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report DIR [DIR]",
		Short: "Sum up a run, or compare two",
		Long: `Report gives success by family and tier with 95% intervals, the void rate, false
claims of completion and failure codes. Episodes of different agents, settings,
splits or fingerprints form groups, which are never averaged with each other.

With two folders it compares them task by task, with a paired test, and refuses
runs whose fingerprints differ.`,
		Example: `  cartproof report trajectories
  cartproof report trajectories --html report.html
  cartproof report before after --json
  cartproof report trajectories trajectories --group random,oracle`,
		Args: folderArgs(2, "trajectories"),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.json, "json", false, "print JSON in place of the table")
	flags.StringVar(&f.html, "html", "", "also write a page with plots to `FILE`")
	flags.BoolVar(&f.force, "force", false, "replace the page's file if it exists")
	flags.StringSliceVar(&f.groups, "group", nil, "take only the group with this id or agent; give one `NAME` for each folder, with a comma between")
	flags.StringSliceVar(&f.options.By, "by", nil, "also keep apart episodes that differ in these `LABELS`, such as checkpoint")
	flags.BoolVar(&f.options.ByHand, "by-hand", false, "take episodes that were played by hand on the dashboard too, as a group of their own")
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, dirs []string) error {
	if len(f.groups) > len(dirs) {
		return errors.New("--group takes one name for each folder; to compare two groups of one folder, name it twice")
	}
	var reports []*report.Report
	var incomplete error
	for i, dir := range dirs {
		r, err := report.Read(cmd.Context(), dir, f.options)
		if err == nil && len(f.groups) > 0 {
			err = r.Keep(f.groups[min(i, len(f.groups)-1)])
		}
		if err != nil {
			return err
		}
		reports, incomplete = append(reports, r), errors.Join(incomplete, r.Incomplete())
	}
	if len(reports) == 1 {
		return errors.Join(f.print(cmd, reports[0]), incomplete)
	}
	if incomplete != nil {
		return incomplete
	}
	comparison, err := report.Compare(reports[0], reports[1])
	if err != nil {
		return err
	}
	return f.print(cmd, comparison)
}

func (f *reportFlags) print(cmd *cobra.Command, page reportPage) error {
	if f.html != "" {
		if err := atomicfile.Write(f.html, atomicfile.Options{Replace: f.force}, page.WriteHTML); err != nil {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "Wrote", f.html)
	}
	if !f.json {
		return page.WriteText(cmd.OutOrStdout())
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(page)
}
