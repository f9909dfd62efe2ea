package env

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cartproof/cartproof/backend"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

// LedgerFile is our store's ledger, beside the trajectories.
const LedgerFile = "ledger.db"

func (r *Env) startTargets(ctx context.Context) error {
	r.options.Key = cmp.Or(r.options.Key, rand.Text())
	if dir := r.options.Out; dir != "" {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return fmt.Errorf("cannot keep trajectories in %s (%w); choose another folder with --out", dir, err)
		}
	}
	for _, p := range r.options.Profiles {
		if slices.ContainsFunc(r.Targets, func(w rollout.Target) bool { return w.Profile.EnvID == p.EnvID }) {
			return fmt.Errorf("two profiles have the env_id %q; give each its own", p.EnvID)
		}
		client, err := r.connect(ctx, p.Backend)
		if err != nil {
			return err
		}
		r.atClose(func(context.Context) error { client.Close(); return nil })
		r.Clients = append(r.Clients, client)
		r.Targets = append(r.Targets, rollout.Target{Profile: p, Backend: client})
	}
	return nil
}

func (r *Env) connect(ctx context.Context, b profile.Backend) (*api.Client, error) {
	switch {
	case b.URL == profile.Builtin:
		if err := r.startStore(ctx); err != nil {
			return nil, err
		}
		return api.NewClient(r.Store.PrivateURL(), r.options.Key), nil
	case b.KeyEnv == "":
		key, _, err := authkey.Load()
		return api.NewClient(b.URL, key), err
	case os.Getenv(b.KeyEnv) == "":
		return nil, fmt.Errorf("%s is not set; the profile's backend.key_env says that it holds the backend's key", b.KeyEnv)
	default:
		return api.NewClient(b.URL, os.Getenv(b.KeyEnv)), nil
	}
}

func (r *Env) startStore(ctx context.Context) (err error) {
	if r.Store != nil {
		return nil
	}
	dir := r.options.Out
	if dir == "" {
		if dir, err = os.MkdirTemp("", "cartproof-ledger-"); err != nil {
			return err
		}
		r.atClose(func(context.Context) error { return os.RemoveAll(dir) })
	}
	// The store must outlive ctx, for episodes that are being closed.
	r.Store, err = backend.Start(context.WithoutCancel(ctx), backend.Config{
		Ledger: filepath.Join(dir, LedgerFile), Key: r.options.Key, Storefront: r.options.Storefront,
		Tasks: r.options.Tasks, Wrap: r.options.WrapBackend,
	})
	if err == nil {
		r.atClose(func(context.Context) error { return r.Store.Close() })
	}
	return err
}
