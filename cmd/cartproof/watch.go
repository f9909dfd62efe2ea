package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/server/stream"
)

func newWatchCommand() *cobra.Command {
	var reader stream.Reader
	var after uint64
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Show a server's verdicts as they happen",
		Long: `Watch follows the stream of 'cartproof serve', a line for each event, until Ctrl-C.
It resumes by itself when the connection is lost, and says if it missed anything.`,
		Example: `  cartproof watch
  cartproof watch --verifier NO_CRASH,VALID_UI --status FAIL
  cartproof watch --type end --label run=7 --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			reader.Query.After = ifGiven(cmd.Flags(), "after", after)
			return watchStream(cmd, reader, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&reader.URL, "url", "", "the server (default: CARTPROOF_URL, or http://"+defaultControlAddress+")")
	flags.StringSliceVar(&reader.Query.Episodes, "episode", nil, "only these episode `ids`")
	flags.StringSliceVar(&reader.Query.Devices, "device", nil, "only these `devices`")
	flags.StringSliceVar(&reader.Query.Types, "type", nil, "only these `types`: start, step, end, fault")
	flags.StringSliceVar(&reader.Query.Verifiers, "verifier", nil, "only events with a row of these `verifiers`")
	flags.StringSliceVar(&reader.Query.Statuses, "status", nil, "only events with a row of these `statuses`: PASS, FAIL, IN_PROGRESS")
	flags.StringArrayVar(&reader.Query.Labels, "label", nil, "only episodes with the label `KEY=VALUE`; repeat for more")
	flags.Uint64Var(&after, "after", 0, "start after the event `seq`; 0 is all that the server still has")
	flags.BoolVar(&asJSON, "json", false, "print each event as a JSON line")
	return cmd
}

func watchStream(cmd *cobra.Command, reader stream.Reader, asJSON bool) (err error) {
	if err := reader.Query.Validate(); err != nil {
		return err
	}
	if reader.Key, _, err = authkey.Load(); err != nil {
		return err
	}
	reader.URL = cmp.Or(reader.URL, os.Getenv("CARTPROOF_URL"), "http://"+defaultControlAddress)
	reader.OnState = func(lost error) {
		if lost == nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "Watching", reader.URL)
		} else {
			fmt.Fprintln(cmd.ErrOrStderr(), "Reconnecting:", oneLine(lost.Error()))
		}
	}
	err = reader.Follow(cmd.Context(), func(event stream.Event, raw []byte) error {
		line := string(raw)
		if !asJSON {
			line = fmt.Sprintf("%s  %-14s %s  %s", event.Time.Local().Format("15:04:05"), oneLine(event.Device), oneLine(event.EpisodeID), oneLine(describeEvent(event)))
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), line)
		return err
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func describeEvent(event stream.Event) string {
	switch event.Type {
	case stream.Gap:
		return fmt.Sprintf("GAP: some events up to %d were missed", event.Seq)
	case rollout.EventStart:
		return "start " + event.TaskID
	case rollout.EventFault:
		return fmt.Sprintf("VOID %v", event.Fault)
	case rollout.EventEnd:
		return "END " + describeVerdict(*event.Verdict)
	}
	rows := make([]string, len(event.Verifiers))
	for i, row := range event.Verifiers {
		rows[i] = row.VerifierID + "=" + string(row.Status)
	}
	return fmt.Sprintf("step %d %s %s", event.Step, strings.Join(rows, " "), event.Caption)
}
