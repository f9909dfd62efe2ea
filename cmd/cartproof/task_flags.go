package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
)

// taskFlags choose tasks in the same way for every command.
type taskFlags struct {
	selection api.Selection
	sources   tasks.Options
}

func (f *taskFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.selection.Families, "family", nil, "task `families`, such as VU-CHECKOUT, with commas between; or all")
	flags.StringSliceVar(&f.selection.Tiers, "tier", nil, "task `tiers`, t1 to t6, with commas between; or all")
	flags.StringVar(&f.selection.Split, "split", "", "the `split`: train-pool, eval, test or eval-ood (default eval)")
	flags.Int64Var(&f.selection.Seed, "seed", 0, "shuffles the tasks; 0 keeps their order")
	registerTaskSources(cmd, &f.sources)
}

// registerLevel is for the commands that do not have it among the reset options.
func (f *taskFlags) registerLevel(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.selection.Level, "level", 0, "only tasks of this `level`, 1 to 5, in the families that have levels")
}

func registerTaskSources(cmd *cobra.Command, sources *tasks.Options) {
	flags := cmd.Flags()
	flags.StringVar(&sources.Heldout, "heldout", "", "`folder` with the seeds of test and eval-ood: fixtures/heldout")
	flags.StringVar(&sources.File, "tasks", "", "`file` of your own tasks, as JSON Lines, in place of a split")
}

func (f *taskFlags) library() (*tasks.Library, error) {
	if f.sources.File != "" && f.selection.Split != "" && f.selection.Split != tasks.FileSplit {
		return nil, errors.New("--tasks takes the place of a split; leave out one of --tasks and --split")
	}
	return tasks.NewLibrary(f.sources)
}
