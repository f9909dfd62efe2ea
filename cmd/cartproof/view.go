package main

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
)

func newViewCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "view [DIR]",
		Short: "Open stored trajectories in the dashboard",
		Long: `View serves the dashboard for the episodes in DIR (default: trajectories), or for one
episode's folder, until Ctrl-C. It starts no phone and writes nothing there.

Trajectories hold each task's answer, so the page asks for the key:
CARTPROOF_VERIFY_KEY, or else the one kept in CARTPROOF_HOME (~/.cartproof).
Once it listens, one line of JSON on stdout gives its URL.`,
		Example: `  cartproof run -n 100 --agent random && cartproof view
  cartproof view runs/tuesday --listen 127.0.0.1:9000`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return viewFolder(cmd, append(args, "trajectories")[0], address)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:0", "`address` to serve on; port 0 takes a free one")
	return cmd
}

func viewFolder(cmd *cobra.Command, dir, address string) error {
	episodes, err := trajectory.List(dir)
	if err == nil && len(episodes) == 0 {
		err = fmt.Errorf("there is no episode in %s", dir)
	}
	if err != nil {
		return fmt.Errorf("%w; name the folder that 'run' or 'serve' had as --out", err)
	}
	key, keyFile, err := authkey.Load()
	if err != nil {
		return err
	}
	return server.View(cmd.Context(), dir, address, key, func(url string) error {
		fmt.Fprintf(cmd.ErrOrStderr(), "Showing %s until Ctrl-C.\n  episodes   %d\n  dashboard  %s/\n  key        in %s\n",
			oneLine(dir), len(episodes), url, cmp.Or(keyFile, authkey.KeyVariable))
		return json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]string{"url": url})
	})
}
