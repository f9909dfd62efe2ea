package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/server/retention"
)

const (
	defaultControlAddress = "127.0.0.1:8470"
	// defaultServedPhones is one group of rollouts.
	defaultServedPhones = 8
)

type serveFlags struct {
	env     envFlags
	sources tasks.Options

	listen        string
	keep          int
	maxDisk       string
	grace         time.Duration
	drain         time.Duration
	exitWithStdin bool
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve episodes to trainers, with a live stream, metrics and a dashboard",
		Long: `Serve lends phones to trainers over HTTP, until SIGTERM or Ctrl-C. With no flags it
starts our store and 8 simulated phones, on loopback.

Every call but /health, /ready and /metrics needs the bearer key:
CARTPROOF_VERIFY_KEY, or else the one kept in CARTPROOF_HOME (~/.cartproof).
Once it listens, one line of JSON on stdout gives its URL.`,
		Example: `  cartproof serve
  cartproof serve --device all --listen 0.0.0.0:8470 --max-disk 50GB`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.serve(cmd) },
	}
	f.env.register(cmd)
	registerTaskSources(cmd, &f.sources)
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", defaultControlAddress, "`address` of the control port; port 0 takes a free one")
	flags.StringVar(&f.env.given.Storefront, "storefront", "", "`address` of our store's storefront (default: a free port on loopback)")
	flags.IntVar(&f.keep, "keep", 0, "delete all but the latest `N` served episodes in --out and its ledger (default: keep all)")
	flags.StringVar(&f.maxDisk, "max-disk", "", "delete the oldest served episodes in --out and its ledger past this `size`, such as 50GB (default: no cap)")
	flags.DurationVar(&f.grace, "grace", retention.DefaultGrace, "how long after its end --keep and --max-disk spare an episode")
	flags.DurationVar(&f.drain, "drain", 25*time.Second, "how long live episodes may go on after SIGTERM")
	flags.BoolVar(&f.exitWithStdin, "exit-with-stdin", false, "also stop when stdin closes, so that a parent that is killed leaves no server behind")
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	stderr := cmd.ErrOrStderr()
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	if f.exitWithStdin {
		go func() {
			_, _ = io.Copy(io.Discard, cmd.InOrStdin()) // A broken stdin is a closed one.
			stop()
		}()
	}
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	var keyFile string
	if options.Key, keyFile, err = authkey.Load(); err != nil {
		return err
	}
	s, err := server.Start(ctx, options)
	if err != nil {
		return err
	}
	fmt.Fprintf(stderr, "Serving %d devices.\n  dashboard     %s/\n  key           in %s\n  trajectories  in %s\n  room          %s\n",
		len(s.Fleet.Devices()), s.URL(), cmp.Or(keyFile, authkey.KeyVariable), f.env.given.Out, s.Room())
	if err = json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]string{"url": s.URL()}); err == nil {
		<-ctx.Done()
	}
	if live := len(s.Fleet.Live(nil)); live > 0 {
		fmt.Fprintf(stderr, "Draining: live episodes (%d) have %v to end. A second signal stops at once.\n", live, f.drain)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), f.drain)
	defer cancel()
	return errors.Join(err, s.Shutdown(ctx))
}

func (f *serveFlags) options(cmd *cobra.Command) (options server.Options, err error) {
	options = server.Options{
		Listen: f.listen, Log: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)),
		Retention: retention.Limits{Episodes: f.keep, Grace: f.grace, MinFree: retention.DefaultMinFree},
	}
	if cmd.Flags().Changed("keep") && f.keep < 1 {
		return options, errors.New("--keep must be 1 or more; leave it out to keep every episode")
	}
	if f.grace < time.Second {
		return options, errors.New("--grace must be 1s or more, so that a reply that was lost can be asked for again")
	}
	if f.maxDisk != "" {
		if options.Retention.Bytes, err = retention.ParseSize(f.maxDisk); err != nil {
			return options, fmt.Errorf("--max-disk %w", err)
		}
	}
	if options.Env, err = f.env.options(defaultServedPhones); err != nil {
		return options, err
	}
	options.Env.Tasks, err = tasks.NewLibrary(f.sources)
	return options, err
}
