package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/eval/rescore"
)

func newRescoreCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "rescore DIR",
		Short: "Judge stored episodes again from their evidence",
		Long: `Judge every step of the episodes in DIR again, with this version's verifiers and
gate, from the store's record and the device's rows. It needs no phone or server,
and changes no file. DIR is the --out of a run, or one episode's folder.

It lists what differs from the stored verdicts, and exits non-zero if anything
does or if an episode cannot be read.`,
		Example: "  cartproof rescore trajectories\n  cartproof rescore trajectories --json | jq 'select(.status == \"differs\")'",
		Args:    folderArgs(1, "trajectories"),
		RunE:    func(cmd *cobra.Command, args []string) error { return rescoreFolder(cmd, args[0], asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON line for every episode")
	return cmd
}

func rescoreFolder(cmd *cobra.Command, folder string, asJSON bool) error {
	out, total, counts := cmd.OutOrStdout(), 0, map[rescore.Status]int{}
	err := rescore.Folder(cmd.Context(), folder, func(finding rescore.Finding) error {
		counts[finding.Status]++
		total++
		if asJSON {
			return json.NewEncoder(out).Encode(finding)
		}
		rescorePrint(out, finding)
		return nil
	})
	if total == 0 {
		return fmt.Errorf("%w; name the --out folder of a run", cmp.Or(err, fmt.Errorf("%s holds no episodes", folder)))
	}
	if err != nil {
		return err
	}
	if asJSON {
		out = cmd.ErrOrStderr()
	}
	fmt.Fprintf(out, "%d episodes: %d the same, %d differ, %d unreadable, %d void\n", total,
		counts[rescore.Same]+counts[rescore.GateOnly], counts[rescore.Differs], counts[rescore.Unreadable], counts[rescore.Void])
	if n := counts[rescore.Running]; n > 0 {
		fmt.Fprintf(out, "%d are still running, and have no verdict yet\n", n)
	}
	if n := counts[rescore.GateOnly]; n > 0 {
		fmt.Fprintf(out, "%d are another backend's: its rows were taken as stored, and only the database check and the gate ran again\n", n)
	}
	if n := counts[rescore.Differs] + counts[rescore.Unreadable]; n > 0 {
		return fmt.Errorf("%d of %d stored verdicts were not confirmed; if their files are whole, compare \"versions\" in metadata.json with a new run's", n, total)
	}
	return nil
}

func rescorePrint(out io.Writer, finding rescore.Finding) {
	line := func(format string, args ...any) { fmt.Fprintln(out, oneLine(fmt.Sprintf(format, args...))) }
	if finding.Error != "" {
		line("%s: unreadable: %s", finding.EpisodeID, finding.Error)
	}
	for _, d := range finding.Differences {
		line("%s: step %d: %s was %s, is now %s", finding.EpisodeID, d.Step, d.Field, d.Stored, d.Rescored)
	}
}
