package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/eval"
)

func newReplayCommand() *cobra.Command {
	var where envFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "replay DIR",
		Short: "Play stored episodes again, and report the first difference in each",
		Long: `Replay takes the actions of each episode in DIR again, on simulated phones, or on
the devices or browsers that you name, whose screens may have another size. After
each step it compares the screen, the backend's state, the device's rows and the
verdict with the stored ones. DIR is the --out of a run, or one episode's folder.

It exits non-zero if an episode differs, or could not be replayed. It keeps the
new episodes only if --out is given.`,
		Example: "  cartproof replay trajectories\n  cartproof replay trajectories --device emulator-5554\n  cartproof replay trajectories --browser 2 --json",
		Args:    folderArgs(1, "trajectories"),
		RunE:    func(cmd *cobra.Command, args []string) error { return replayFolder(cmd, args[0], &where, asJSON) },
	}
	where.outIsOptional = true
	where.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON line for every episode")
	return cmd
}

func replayFolder(cmd *cobra.Command, folder string, where *envFlags, asJSON bool) error {
	options, err := where.options(1)
	if err != nil {
		return err
	}
	out, total, counts := cmd.OutOrStdout(), 0, map[eval.ReplayStatus]int{}
	err = eval.Replay(cmd.Context(), folder, options, func(r eval.Replayed) error {
		total++
		counts[r.Status]++
		switch {
		case asJSON:
			return json.NewEncoder(out).Encode(r)
		case r.Difference != nil:
			fmt.Fprintln(out, oneLine(fmt.Sprintf("%s differs on %s: %v", r.EpisodeID, r.Device, r.Difference)))
		case r.Status == eval.ReplayFailed:
			fmt.Fprintln(out, oneLine(fmt.Sprintf("%s could not be replayed: %s", r.EpisodeID, r.Error)))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if asJSON {
		out = cmd.ErrOrStderr()
	}
	fmt.Fprintf(out, "%d episodes: %d the same, %d differ, %d could not be replayed, %d never started\n",
		total, counts[eval.ReplaySame], counts[eval.ReplayDiffers], counts[eval.ReplayFailed], counts[eval.ReplayEmpty])
	if n := counts[eval.ReplayDiffers] + counts[eval.ReplayFailed]; n > 0 {
		return fmt.Errorf("%d of %d episodes were not confirmed", n, total)
	}
	if counts[eval.ReplaySame] == 0 {
		return errors.New("no episode had a step to replay")
	}
	return nil
}
