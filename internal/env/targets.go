package env

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cartproof/cartproof/backend"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/tempdir"
)

// LedgerFile is our store's ledger, beside the trajectories.
const LedgerFile = "ledger.db"

func (e *Env) startTargets(ctx context.Context) error {
	e.options.Key = cmp.Or(e.options.Key, rand.Text())
	if dir := e.options.Out; dir != "" {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return fmt.Errorf("cannot keep trajectories in %s (%w); choose another folder with --out", dir, err)
		}
	}
	for _, p := range e.options.Profiles {
		if slices.ContainsFunc(e.Targets, func(w rollout.Target) bool { return w.Profile.EnvID == p.EnvID }) {
			return fmt.Errorf("two profiles have the env_id %q; give each its own", p.EnvID)
		}
		client, err := e.connect(ctx, p.Backend)
		if err != nil {
			return err
		}
		e.atClose(func(context.Context) error { client.Close(); return nil })
		e.Clients = append(e.Clients, client)
		e.Targets = append(e.Targets, rollout.Target{Profile: p, Backend: client})
	}
	return nil
}

func (e *Env) connect(ctx context.Context, b profile.Backend) (*api.Client, error) {
	switch {
	case b.URL == profile.Builtin:
		if err := e.startStore(ctx); err != nil {
			return nil, err
		}
		if e.options.WrapBackend != nil { // Its failures are those of a network.
			return api.NewClient(e.Store.PrivateURL(), e.options.Key), nil
		}
		return api.NewLocalClient(e.Store.PrivateHandler(), e.Store.PrivateURL(), e.options.Key), nil
	case b.KeyEnv == "":
		key, _, err := authkey.Load()
		return api.NewClient(b.URL, key), err
	case os.Getenv(b.KeyEnv) == "":
		return nil, fmt.Errorf("%s is not set; the profile's backend.key_env says that it holds the backend's key", b.KeyEnv)
	default:
		return api.NewClient(b.URL, os.Getenv(b.KeyEnv)), nil
	}
}

func (e *Env) startStore(ctx context.Context) (err error) {
	if e.Store != nil {
		return nil
	}
	dir := e.options.Out
	if dir == "" {
		scratch, err := tempdir.New(tempdir.Ledger)
		if err != nil {
			return err
		}
		dir = scratch.Path
		e.atClose(func(context.Context) error { return scratch.Remove() })
	}
	// The store must outlive ctx, for episodes that are being closed.
	e.Store, err = backend.Start(context.WithoutCancel(ctx), backend.Config{
		Ledger: filepath.Join(dir, LedgerFile), Key: e.options.Key, Storefront: e.options.Storefront,
		Tasks: e.options.Tasks, Wrap: e.options.WrapBackend,
	})
	if err == nil {
		e.atClose(func(context.Context) error { return e.Store.Close() })
	}
	return err
}

// UseStore points every profile of the built-in backend at a "cartproof store", if url names one.
func (options *Options) UseStore(url string) error {
	if url == "" {
		return nil
	}
	if err := profile.CheckURL(url); err != nil {
		return fmt.Errorf("--store %w", err)
	}
	if len(options.Profiles) == 0 {
		options.Profiles = []*profile.Profile{profile.Default()}
	}
	unused := errors.New("--store replaces the built-in backend, which no --profile names; set backend.url in the profile")
	for _, p := range options.Profiles {
		if p.Backend.URL == profile.Builtin {
			p.Backend.URL, unused = url, nil
		}
	}
	return unused
}
