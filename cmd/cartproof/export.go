package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/atomicfile"
	"github.com/cartproof/cartproof/internal/eval/export"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

type exportFlags struct {
	options      export.Options
	output, mode string
	format       string
	history      int
	force        bool
}

func newExportCommand() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Write stored episodes as fine-tuning data",
		Long: `Export writes a JSON line for each action in DIR: the chat messages that
'run --agent model' would have sent, ending with the action, and beside them the
observation, the screenshot from before the action and its target's box.

It takes only +1 episodes, and none of an evaluation task or played by hand,
unless told otherwise.
The file of -o appears whole or not at all.`,
		Example: `  cartproof run --split train-pool -n 200 --mode both --out demos
  cartproof export demos -o train.jsonl --mode cua
  cartproof export demos -o trl.jsonl --mode cua --format trl`,
		Args: folderArgs(1, "trajectories -o train.jsonl"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "-", "the `FILE` to write, or - for standard output")
	flags.StringVar(&f.format, "format", string(export.OpenAI), "the trainer to write for: openai, or trl or llamafactory, which keep screenshots in a folder beside the file")
	flags.BoolVar(&f.force, "force", false, "replace the file if it exists")
	flags.BoolVar(&f.options.AllRewards, "all-rewards", false, "take episodes with 0 and -1 too")
	flags.BoolVar(&f.options.AllowEval, "allow-eval", false, "take episodes of evaluation tasks too")
	flags.BoolVar(&f.options.ByHand, "by-hand", false, "take episodes that were played by hand on the dashboard too")
	flags.StringVar(&f.mode, "mode", "", "write prompts for dom, cua or both, from episodes played in that mode or in both (default: as played)")
	flags.IntVar(&f.history, "history", 0, "how many earlier screens a prompt keeps (default: as played)")
	flags.BoolVar(&f.options.LinkScreenshots, "link-screenshots", false, "name screenshots by file URLs, and do not embed them")
	flags.BoolVar(&f.options.Reasons, "reasons", false, "take only the expert's actions, and put a one-line reason before each")
	return cmd
}

func (f *exportFlags) run(cmd *cobra.Command, dir string) (err error) {
	if f.mode != "" {
		if f.options.Mode, err = action.ParseMode(f.mode); err != nil {
			return fmt.Errorf("--mode: %w", err)
		}
	}
	if f.options.Format, err = export.ParseFormat(f.format); err != nil {
		return fmt.Errorf("--format: %w", err)
	}
	if f.options.LinkScreenshots && f.options.Format != export.OpenAI {
		return errors.New("--link-screenshots is for --format openai; the others always name files")
	}
	if f.history < 0 {
		return errors.New("--history must be 0 or more")
	}
	f.options.History = ifGiven(cmd.Flags(), "history", f.history)
	var counts export.Counts
	write := func(w io.Writer) (err error) {
		counts, err = export.Write(cmd.Context(), w, dir, f.options)
		return err
	}
	if f.output == "-" {
		err = write(cmd.OutOrStdout())
	} else {
		f.options.ImageDir = export.ImagesBeside(f.output)
		err = atomicfile.Write(f.output, atomicfile.Options{Replace: f.force, Private: true}, write)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %d examples from %d episodes\n", counts.Examples, counts.Episodes)
	if reasons := counts.LeftOut(); reasons != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), "Episodes left out:", reasons)
	}
	if settings := f.options.Format.Settings(f.output, counts.Images); settings != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), settings)
	}
	return nil
}
