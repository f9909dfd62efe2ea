package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/backend"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/server/retention"
)

func newStoreCommand() *cobra.Command {
	var config backend.Config
	var sources tasks.Options
	var keep int
	cmd := &cobra.Command{
		Use:   "store",
		Short: "Run the store's backend alone",
		Long: `Run the store's backend alone, until Ctrl-C. Other commands start one of their own,
so this is for sharing a store between them, or for a bridge of your own.

The storefront serves phones, each with a token for its own session. The private
API serves tasks and verdicts, and needs the bearer key: CARTPROOF_VERIFY_KEY, or
else the one kept in CARTPROOF_HOME (~/.cartproof), which is made on first use.

Once both listen, one line of JSON on stdout gives their URLs. Open sessions carry
on after a restart with the same ledger.`,
		Example: `  cartproof store
  cartproof store --listen 127.0.0.1:9000 --heldout fixtures/heldout
  curl -H "Authorization: Bearer $(cat ~/.cartproof/verify.key)" '127.0.0.1:8472/api/tasks?tier=t1&n=3'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return storeServe(cmd, config, sources, keep) },
	}
	flags := cmd.Flags()
	flags.StringVar(&config.Private, "listen", "127.0.0.1:8472", "`address` of the private API; port 0 takes a free one")
	flags.StringVar(&config.Storefront, "storefront", "127.0.0.1:8471", "`address` of the storefront")
	flags.StringVar(&config.Ledger, "ledger", "ledger.db", "SQLite `file` that records every session")
	flags.DurationVar(&config.IdleTimeout, "idle-timeout", ledger.DefaultIdleTimeout, "how long a session lasts with no turn or operation")
	flags.IntVar(&keep, "keep", 0, "delete all but the latest `N` sessions that have ended (default: keep all)")
	registerTaskSources(cmd, &sources)
	return cmd
}

func storeServe(cmd *cobra.Command, config backend.Config, sources tasks.Options, keep int) (err error) {
	if config.IdleTimeout <= 0 {
		return errors.New("--idle-timeout must be above zero, such as 30m")
	}
	if cmd.Flags().Changed("keep") && keep < 1 {
		return errors.New("--keep must be 1 or more; leave it out to keep every session")
	}
	if config.Tasks, err = tasks.NewLibrary(sources); err != nil {
		return err
	}
	var keyFile string
	if config.Key, keyFile, err = authkey.Load(); err != nil {
		return err
	}
	config.CheckSpace = func() error { return retention.CheckDisk(filepath.Dir(config.Ledger), retention.StoreMinFree) }
	server, err := backend.Start(cmd.Context(), config)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "The store is open. Its ledger is %s, and its key is in %s. Ctrl-C stops it.\n",
		config.Ledger, cmp.Or(keyFile, authkey.KeyVariable))
	err = json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]string{"private": server.PrivateURL(), "storefront": server.StorefrontURL()})
	if err == nil {
		if keep > 0 {
			limits := retention.Limits{Episodes: keep, Grace: retention.DefaultGrace}
			retention.BoundLedger(cmd.Context(), config.Ledger, config.IdleTimeout, limits, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
		}
		<-cmd.Context().Done()
	}
	return errors.Join(err, server.Close())
}
